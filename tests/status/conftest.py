import pytest

from tests.install import wire
from tests.support.native import wait_for_mode
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.control_plane import WITHOUT_NATIVE_POLICIES

MUTATING = wire.CONFIGURATIONS[0]


@pytest.fixture(scope="package")
def by_mode(tmp_path_factory):
    """The default install, on a cluster that serves MutatingAdmissionPolicy and on one that does not."""
    with (
        Sandbox(tmp_path_factory.mktemp("native")) as native,
        Sandbox(tmp_path_factory.mktemp("webhook"), api_server_flags=WITHOUT_NATIVE_POLICIES) as webhook,
    ):
        boxes = {"native": native, "webhook": webhook}
        for mode, box in boxes.items():
            # On a busy machine, a review that timed out would make the two differ.
            hooks = range(len(box.api.get(MUTATING).checked()["webhooks"]))
            patient = [{"op": "add", "path": f"/webhooks/{n}/timeoutSeconds", "value": 30} for n in hooks]
            box.api.patch(MUTATING, patient).checked()
            wait_for_mode(box.api, mode)
        yield boxes
        assert [box.metric("fluxward_internal_errors_total") for box in boxes.values()] == [0, 0]
