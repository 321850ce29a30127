"""A repository for the tests of prunes, and what they wait for."""

import json

from tests.support import flux_samples
from tests.support.helpers import annotations
from tests.support.prunes import uid
from webhook.model.names import HELD
from webhook.sandbox import samples


class Tree:
    """A root Kustomization, and folders that each hold one file."""

    def __init__(self, site, **folders):
        self.site, self.root = site, site.kustomization("root")
        revision = self.commit(**folders)
        site.apply(self.root)
        self.until_applied(revision, folders)

    def commit(self, **folders):
        files = {f"{name}/all.yaml": objects if objects != [] else "" for name, objects in folders.items()}
        return self.site.commit(files | flux_samples.chart())

    def until_applied(self, revision, names):
        self.site.flux.wait_applied(revision, *(f"{self.site.ns}/{name}" for name in names))

    def until_quiet(self):
        def is_quiet():
            objects = self.site.api.items(self.root) + self.site.api.items(self.site.release(""))
            marks = {key for obj in objects for key in annotations(obj)}
            return not marks & {HELD, "fluxward.io/deferred"} and not any(
                "deletionTimestamp" in obj["metadata"] for obj in objects
            )

        self.site.until(is_quiet)


def config(site, name, **marks):
    return samples.config_map(f"{site.ns}/{name}", **marks)


def uids(site, *objects):
    site.until(lambda: all(uid(site.api, obj) for obj in objects))
    return [uid(site.api, obj) for obj in objects]


def until_gone(site, *objects):
    site.until(lambda: all(site.api.get(obj).status == 404 for obj in objects))


def until_held(site, *objects):
    site.until(lambda: all(HELD in annotations(site.live(obj)) for obj in objects))


def waits(fluxward, site):
    listed = json.loads(fluxward("prunes", "-n", site.ns, "-o", "json"))["prunes"]
    return {item["object"].rpartition("/")[2]: [wait["reason"] for wait in item["waits"]] for item in listed}
