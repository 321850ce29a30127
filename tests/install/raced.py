"""The main job, in brief: of writes that together make a cycle, sent at once, exactly one is denied."""

import itertools
from concurrent.futures import ThreadPoolExecutor

from tests.support.racing import Witness, cycle_of, race
from webhook.sandbox import samples

_numbers = itertools.count()


def assert_no_raced_cycle_is_stored(api, rounds=8):
    ns = f"raced-{next(_numbers)}"
    api.create(samples.namespace(ns)).checked()
    witness = Witness(api, ns)
    with ThreadPoolExecutor(5) as pool:
        for number in range(rounds):
            replies = race(api, pool, cycle_of(f"{ns}/r{number}", 2 + number % 4))
            denied = [reply for reply in replies if not reply.ok]
            assert [(reply.status, "dependency cycle" in reply.message) for reply in denied] == [
                (403, True)
            ], denied
    assert witness.finish() == []
