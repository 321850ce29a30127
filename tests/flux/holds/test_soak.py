"""A hundred commits, among freezes and a window that flip, people who suspend, and replicas that fail.

The verdict comes from what Flux stored and delivered, and from this test's own record of when each object was
shut. FLUXWARD_SOAK_SEEDS says how many seeds to run.
"""

import math
import os
import random
import signal
import time

import pytest

from tests.flux.site import Site
from tests.support import flux_samples
from tests.support.flux_history import History
from tests.support.helpers import annotations, eventually, set_policy
from tests.support.holds import NIGHT, OPEN, marked_time, shut
from webhook.model.kube.duration import format_time, parse_time
from webhook.model.kube.raw import dig, entries
from webhook.model.names import HELD, SHUTS_AT
from webhook.sandbox import samples
from webhook.sandbox.cluster import Sandbox
from webhook.sandbox.flux import Flux

COMMITS = 100
LAYERS = ["infra", "db", "app", "batch"]
HAS_WINDOW = {"app", "batch", "web"}


class Soak:
    def __init__(self, site, chance):
        self.site, self.chance, self.sandbox = site, chance, site.flux.sandbox
        self.freezes, self.nights, self.committed = [], [], {}
        self.suspensions = {}
        """For each object, the periods in which a person had suspended it."""
        self.failed, self.mend_at, self.faults = None, 0, 0
        self.objects = {obj["metadata"]["name"]: obj for obj in self.children(0)}

    def children(self, version):
        site = self.site
        return [
            site.kustomization("infra"),
            site.kustomization("db", "infra"),
            site.kustomization("app", "db", labels=NIGHT),
            site.kustomization("batch", labels=NIGHT),
            site.release("web", labels=NIGHT, values={"greeting": str(version)}),
            site.release("api", values={"greeting": str(version)}),
        ]

    def commit(self, version):
        self.committed[version] = time.time()
        return self.site.commit(
            self.site.layers(LAYERS, version) | {"parent/all.yaml": self.children(version)}
        )

    def delivered(self):
        releases = [self.site.delivered(f"{name}-release", "greeting") for name in ("web", "api")]
        return {*map(self.site.delivered, LAYERS), *releases}

    def plan_freezes(self):
        moment = int(time.time())
        for _ in range(40):
            begins = moment + self.chance.randint(6, 14)
            moment = begins + self.chance.randint(3, 9)
            self.freezes.append((begins, moment))

    def store_policy(self, window):
        freezes = [
            {"name": f"f{begins}", "from": format_time(begins), "until": format_time(ends)}
            for begins, ends in self.freezes
        ]
        set_policy(self.sandbox, {"windows": {"night": window}, "freezes": freezes})

    def is_marked(self, name, by):
        live = self.site.live(self.objects[name])
        return HELD in annotations(live) or marked_time(live) <= by

    def flip_window(self):
        """A policy that shuts at once needs a replica until the leader has marked the objects."""
        if self.nights and self.nights[-1][1] == math.inf:
            self.nights[-1][1] = time.time()
            self.store_policy(OPEN)
        elif self.sandbox.metric("fluxward_leader"):
            self.store_policy(shut())
            self.nights.append([time.time(), math.inf])
            eventually(lambda: all(self.is_marked(name, time.time()) for name in HAS_WINDOW), 90)

    def suspend_or_resume(self, name):
        periods = self.suspensions.setdefault(name, [])
        resumes, began = is_open_ended(periods), time.time()
        patch = {"spec": {"suspend": None if resumes else True}}
        if self.site.api.patch(self.objects[name], patch, manager="").ok:
            if resumes:
                periods[-1][1] = began
            else:
                periods.append([time.time(), math.inf])

    def fail_a_replica(self):
        replicas = self.sandbox.live_replicas()
        leaders = [replica for replica in replicas if replica.metric("fluxward_leader")]
        self.failed = self.chance.choice(
            [leaders or replicas[:1], leaders or replicas[1:], replicas[:1], replicas]
        )
        for replica in self.failed:
            replica.process.send_signal(self.chance.choice([signal.SIGKILL, signal.SIGSTOP]))
        self.mend_at, self.faults = time.time() + self.chance.randint(3, 12), self.faults + 1

    def mend(self):
        for replica in self.failed or ():
            replica.process.send_signal(signal.SIGCONT)
        while len(self.sandbox.live_replicas()) < 2:
            self.sandbox.start_replica()
        self.failed = None

    def step(self):
        luck = self.chance.random()
        if luck < 0.15:
            self.suspend_or_resume(self.chance.choice(["batch", "web", "api", "app"]))
        elif self.failed:
            if time.time() > self.mend_at:
                self.mend()
        elif luck < 0.25:
            self.flip_window()
        elif luck < 0.31:
            self.fail_a_replica()

    def shut_periods(self, name):
        """A run that Flux had read just before a person's write may still start, as on stock Flux."""
        suspended = [(begins + 5, ends) for begins, ends in self.suspensions.get(name, ())]
        return [*self.freezes, *(self.nights if name in HAS_WINDOW else ()), *suspended]


def is_open_ended(periods):
    return bool(periods) and periods[-1][1] == math.inf


def run_starts(history):
    """When each run was first seen stored, by its name and the second that its controller asked in.

    A hung replica can keep that write waiting until the window has opened, and the run starts only then.
    """
    return {
        (seen.name, parse_time(item["lastTransitionTime"])): seen.time
        for seen in reversed(history.seen)
        for item in entries(seen.obj, "status", "conditions")
        if item["reason"] == "Progressing" and item["message"].startswith(("Fetching", "Fulfilling"))
    }


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("FLUXWARD_SOAK_SEEDS", 1))))
def test_no_run_starts_while_it_is_shut_and_every_suspension_is_accounted_for(tmp_path, seed, flux_bin):
    with Sandbox(tmp_path, replica_count=2) as sandbox, Flux(sandbox) as flux:
        sandbox.api.create(samples.namespace("soak")).checked()
        soak = Soak(site := Site(flux, "soak"), random.Random(seed))
        set_policy(sandbox, {"windows": {"night": OPEN}})
        site.commit(flux_samples.chart())
        soak.commit(0)
        soak.objects["parent"] = site.apply(site.kustomization("parent"))
        site.until(lambda: soak.delivered() == {"0"})
        runs = [History(site.api, like) for like in (site.kustomization(""), site.release(""))]
        deliveries = History(site.api, samples.config_map("soak/"))
        clock = time.time() - time.monotonic()
        soak.plan_freezes()
        soak.store_policy(OPEN)
        site.until(lambda: all(soak.is_marked(name, soak.freezes[0][0]) for name in soak.objects))

        for version in range(1, COMMITS + 1):
            soak.step()
            soak.commit(version)
            time.sleep(0.5)

        soak.mend()
        ended = time.time()
        soak.freezes = [(begins, min(ends, ended)) for begins, ends in soak.freezes if begins < ended]
        soak.nights = [(begins, min(ends, ended)) for begins, ends in soak.nights]
        set_policy(sandbox, {"windows": {"night": OPEN}})

        def live():
            return {name: site.live(obj) for name, obj in soak.objects.items()}

        site.until(lambda: not any({HELD, SHUTS_AT} & annotations(obj).keys() for obj in live().values()))
        wanted = {name for name, periods in soak.suspensions.items() if is_open_ended(periods)}
        assert {name for name, obj in live().items() if dig(obj, "spec", "suspend")} == wanted
        for name in wanted:
            soak.suspend_or_resume(name)
        site.until(lambda: soak.delivered() == {str(COMMITS)})

        starts = run_starts(runs[0]) | run_starts(runs[1])
        assert [
            (name, format_time(second), begins, ends)
            for (name, second), stored_at in starts.items()
            for begins, ends in soak.shut_periods(name)
            if begins <= second and stored_at + clock < ends
        ] == []
        shipped = [
            (seen.name.removesuffix("-release"), int(value), seen.time + clock)
            for seen in deliveries.seen
            for value in seen.obj["data"].values()
        ]
        assert [
            (name, version)
            for name, version, at in shipped
            for begins, ends in soak.shut_periods(name)
            if begins + 1 <= soak.committed[version] and at < ends
        ] == []
        assert len(starts) > 20 and soak.faults and len(soak.freezes) > 2
        assert sandbox.metric("fluxward_internal_errors_total") == 0
        print(f"{len(starts)} runs, {len(soak.freezes)} freezes, {soak.faults} faults")
