"""A policy that is deleted, invalid or unknown to a new replica."""

from tests.support.helpers import events, eventually, owned_by, set_policy
from tests.support.holds import NIGHT, freeze, hold_on, install, shut, start_run, wait_held, wait_released
from webhook.cluster.policy import LONGEST_GAP, PolicySource
from webhook.model.objects import Target
from webhook.model.stored.policy import PolicySpec
from webhook.rules.holds.context import PolicyStanding
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox

GOOD = samples.policy(labels=owned_by("n/old"), freezes=[freeze("n")])
BAD = samples.policy(labels=owned_by("n/new"), freezes=[freeze("n") | {"until": "soon"}])


class Timeline:
    def __init__(self):
        self.now = 0
        self.source = PolicySource(None, PolicySpec(), lambda spec: spec, lambda: self.now)
        self.source.watch.synced = True

    def after(self, seconds):
        self.now += seconds
        policy = self.source.for_holds()
        return len(policy.spec.freezes), policy.standing


def test_holds_go_by_a_deleted_policy_for_a_minute_and_for_as_long_as_its_successor_is_invalid():
    line = Timeline()
    line.source._put(GOOD)
    line.source._drop("")
    assert (line.after(LONGEST_GAP - 1), line.source.current.spec.freezes) == ((1, PolicyStanding.STORED), ())
    line.source._put(BAD)
    assert line.after(3600) == (1, PolicyStanding.STORED)
    assert line.source.for_holds().appliers == (
        Target("Kustomization", "n/new"),
        Target("Kustomization", "n/old"),
    )
    line.source._drop("")
    assert line.after(LONGEST_GAP) == (0, PolicyStanding.ABSENT)
    line.source._put(BAD)
    assert line.after(0) == (0, PolicyStanding.UNKNOWN)


def test_a_replica_that_starts_with_no_policy_waits_a_minute_too():
    line = Timeline()
    assert [line.after(seconds)[1] for seconds in (0, LONGEST_GAP - 1, 1)] == [
        PolicyStanding.UNKNOWN,
        PolicyStanding.UNKNOWN,
        PolicyStanding.ABSENT,
    ]


def test_a_gap_releases_nothing_even_across_a_restart_and_a_policy_that_stays_away_releases_all(tmp_path):
    with Sandbox(tmp_path) as sandbox:
        api = sandbox.api
        set_policy(sandbox, {"windows": {"night": shut()}, "freezes": [freeze("default")]})
        api.apply(samples.namespace("other")).checked()
        frozen, labelled = (
            samples.kustomization("default/app"),
            samples.helm_release("other/web", labels=NIGHT),
        )
        wait_held(api, install(api, frozen), install(api, labelled))

        set_policy(sandbox, {"windows": {"late": shut()}, "freezes": [freeze("default")]})
        [event] = eventually(lambda: events(api, "other", "HeldWithoutWindow"))
        assert "no longer has its window" in event["message"]

        set_policy(sandbox, None)
        newcomer = install(api, samples.kustomization("default/newcomer"))
        wait_held(api, newcomer)
        sandbox.live_replicas()[0].process.stop()
        successor = sandbox.start_replica()
        eventually(lambda: successor.metric("fluxward_holds", state="held") == 3)
        assert (hold_on(api, frozen).freeze, start_run(api, frozen).status) == ("holidays", 403)

        eventually(lambda: not hold_on(api, frozen), 2 * LONGEST_GAP)
        wait_released(api, labelled, newcomer)
