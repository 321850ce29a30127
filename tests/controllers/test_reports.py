"""When the audit and the report on deliveries speak, on a fake clock."""

from tests.support.controllers import BEGINNING
from tests.waits.states import stored, unready, waiting
from webhook.controllers.audit import Audit
from webhook.controllers.delivery import DeliveryReporter
from webhook.model.kube.duration import format_time
from webhook.sandbox.samples import kustomization


def test_a_wait_is_news_once_it_has_lasted_half_a_minute(rig):
    fresh = unready("BuildFailed")
    for item in fresh["conditions"]:
        item["lastTransitionTime"] = format_time(BEGINNING + 600)
    for name, status in (("new", fresh), ("old", unready("BuildFailed"))):
        rig.put(stored(kustomization(f"n/{name}"), status))
        rig.put(stored(kustomization(f"n/behind-{name}", name), waiting()))
    rig.lead()
    rig.start(DeliveryReporter)
    assert rig.parts.events.told == {}
    rig.wait(29)
    assert rig.parts.events.told == {"n/behind-old": "Blocked"}
    rig.wait(1)
    assert rig.parts.events.told == {"n/behind-old": "Blocked", "n/behind-new": "Blocked"}


def test_the_audit_reports_a_cycle_that_stays_and_not_one_in_the_middle_of_a_commit(rig):
    def cycles():
        return sorted(ref for ref, reason in rig.parts.events.told.items() if reason == "Cycle")

    rig.start(Audit)
    rig.wait(100)
    for name, dependency in ("ab", "ba", "xy", "yx"):
        rig.put(stored(kustomization(f"n/{name}", dependency)))
    rig.wait(0.5)
    assert cycles() == []
    rig.put(stored(kustomization("n/y"), generation=2))
    rig.wait(0.5)
    assert cycles() == ["n/a"]
    rig.wait(100)
    assert cycles() == ["n/a"]
