"""Under API Priority and Fairness, our requests do not queue behind the writes that wait for them."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.helpers import flux
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.samples import kustomization

WRITERS = 40


def test_writes_that_take_every_seat_of_the_service_accounts_are_still_judged(tmp_path):
    few_seats = ["--max-requests-inflight=10", "--max-mutating-requests-inflight=5"]
    with Sandbox(tmp_path, api_server_flags=few_seats) as sandbox, ThreadPoolExecutor(WRITERS) as pool:
        controller = flux(sandbox.api)
        objects = [kustomization(f"default/a-{number}", "b") for number in range(WRITERS)]
        replies = list(pool.map(controller.apply, objects))
    # The API server itself may turn some away, and client-go would send those again.
    assert [reply.message for reply in replies if not reply.ok and reply.status != 429] == []
    assert any(reply.ok for reply in replies)
