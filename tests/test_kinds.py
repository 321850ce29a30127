"""The manifests repeat what the kinds declare. These tests keep the two together."""

import pytest
import yaml

from scripts.update_manifests import ROOT, wanted_files
from webhook.admission.hooks import all_hooks
from webhook.kinds import APPLIER_KINDS, KINDS_BY_NAME, SPECS
from webhook.kinds.claims import TENANT_KINDS
from webhook.model.objects import OWNER_LABELS


def documents(name):
    return list(yaml.safe_load_all((ROOT / "manifests/base" / name).read_text()))


def covers(rules, kind, subresource="", verb=None):
    return any(
        kind.group in rule["apiGroups"]
        and kind.plural + subresource in rule["resources"]
        and "resourceNames" not in rule
        and (verb is None or verb in rule["verbs"])
        for rule in rules
    )


def test_the_generated_parts_are_fresh():
    stale = [str(path) for path, content in wanted_files().items() if path.read_text() != content]
    assert stale == [], "run `make manifests`"


def test_no_two_kinds_share_a_name():
    assert len(KINDS_BY_NAME) == len(SPECS)


def test_every_applier_has_an_owner_label_and_a_short_name_of_its_own():
    assert set(OWNER_LABELS) == {kind.name for kind in APPLIER_KINDS}
    assert len({SPECS[kind].short_name for kind in APPLIER_KINDS} - {""}) == len(APPLIER_KINDS)


@pytest.mark.parametrize("spec", SPECS.values(), ids=lambda spec: spec.kind.name)
def test_the_hooks_match_what_a_kind_declares(spec):
    hooks = {hook.name: hook.rules() for hook in all_hooks()}
    status = hooks["status.fluxward.io"] + hooks["flux-status.fluxward.io"]
    del hooks["probe.fluxward.io"]  # it matches only our own dry run
    del hooks["migration.fluxward.io"]  # it only takes notes
    del hooks["release.fluxward.io"], hooks["release-guard.fluxward.io"]  # they judge what a record holds
    del hooks["tenant.fluxward.io"], hooks["tenant-warning.fluxward.io"]  # they have their own list of kinds
    every = [rule for rules in hooks.values() for rule in rules]
    assert covers(hooks["mutate.fluxward.io"], spec.kind) or not spec.injections
    assert covers(hooks["graph.fluxward.io"], spec.kind) == bool(spec.flux)
    assert covers(status, spec.kind, "/status") == bool(spec.status_writes)
    assert (covers(every, spec.kind) or covers(every, spec.kind, "/status")) == spec.judged


@pytest.mark.parametrize("spec", SPECS.values(), ids=lambda spec: spec.kind.name)
def test_the_account_has_the_rights_that_a_kind_needs(spec):
    rules = next(obj["rules"] for obj in documents("rbac.yaml") if obj["kind"] == "ClusterRole")
    verbs = (
        ["list", "watch"] * spec.judged
        + ["get", "list", "watch"] * (spec.kind in TENANT_KINDS)
        + ["patch"] * spec.woken
    )
    assert [verb for verb in verbs if not covers(rules, spec.kind, verb=verb)] == []
