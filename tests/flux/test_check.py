"""`check` beside the real controllers: the same builds fail, and a ResourceSet yields the same objects."""

import os

import pytest
import yaml

from tests.check import conftest as check_fixtures
from tests.check.test_schemas import OBJECTS
from tests.support import resource_sets
from tests.support.builds import CASES, BuildCase, errors_of, generated_case, objects_of, write_case
from tests.support.flux_version import needs_flux
from webhook.model.kube.raw import dig
from webhook.sandbox import samples
from webhook.sandbox.flux import ready_condition

repo, fluxward, check = check_fixtures.repo, check_fixtures.fluxward, check_fixtures.check

GENERATED = int(os.environ.get("FLUXWARD_GENERATED", "20"))


def failures_in_flux(site, cases):
    """Flux's error for each case, or nothing where it applied it. Each case has a namespace of its own."""
    flux, applied = site.flux, []
    for index, case in enumerate(cases):
        ref, name = f"{site.ns}-{index}/shop", f"{site.ns}-{index}.shop"
        site.apply(samples.namespace(f"{site.ns}-{index}"))
        flux.push(ref, {})
        write_case(flux.sandbox.state / "flux" / "git" / name, case)
        flux.push(ref, {})
        applied.append([site.apply(obj) for obj in objects_of(case, ref, flux.git.url(name))])

    def outcome(source, kustomization):
        fetched, built = (ready_condition(site.live(obj)) for obj in (source, kustomization))
        if fetched.get("status") == "False":
            return [fetched["message"]]
        is_over = (
            built.get("status") in ("True", "False") and "Source artifact not found" not in built["message"]
        )
        return is_over and ["" if built["status"] == "True" else built["message"]]

    failures = [site.until(lambda pair=pair: outcome(*pair))[0] for pair in applied]
    for obj in (obj for pair in applied for obj in pair):
        site.api.patch(obj, {"spec": {"suspend": True}})
    return failures


@needs_flux("2.9", "builds that fail on an unset variable")
def test_flux_gives_the_verdicts_that_check_is_held_to(site):
    failures = failures_in_flux(site, CASES.values())
    pairs = zip(CASES.items(), failures, strict=True)
    assert [(name, failure) for (name, case), failure in pairs if bool(case.error) != bool(failure)] == []


@needs_flux("2.9", "builds that fail on an unset variable")
def test_check_agrees_with_flux_on_generated_repositories(site, repo, check):
    cases = [generated_case(seed) for seed in range(GENERATED)]
    theirs = failures_in_flux(site, cases)
    ours = [errors_of(check, repo, case, f"apps/case-{seed}") for seed, case in enumerate(cases)]
    assert [item for item in zip(cases, theirs, ours, strict=True) if bool(item[1]) != bool(item[2])] == []
    assert 0 < sum(map(bool, theirs)) < len(cases)


def test_flux_fails_on_the_objects_that_do_not_fit_its_crds(site):
    suspended = (obj | {"spec": obj["spec"] | {"suspend": True}} for obj, _ in OBJECTS)
    failures = failures_in_flux(site, [BuildCase({"app/a.yaml": obj}) for obj in suspended])
    assert list(map(bool, failures)) == [bool(words) for _, words in OBJECTS], failures


def finished(live):
    """The operator writes the conditions before the rest of the status, and an inventory after each step."""
    status = ready_condition(live).get("status")
    return (status == "False" or (status == "True" and dig(live, "status", "lastAppliedRevision"))) and live


@pytest.mark.usefixtures("flux_operator")
def test_flux_operator_makes_what_was_recorded(site, ns):
    made = {}
    for obj in resource_sets.providers(ns):
        site.apply(obj)
        site.until(lambda obj=obj: dig(site.live(obj), "status", "exportedInputs"))
    sets = {name: site.apply(resource_sets.resource_set(name, ns)) for name in resource_sets.SPECS}
    for name, obj in sets.items():
        live = site.until(lambda obj=obj: finished(site.live(obj)))
        names = [entry["id"].split("_")[1] for entry in dig(live, "status", "inventory", "entries") or ()]
        children = [site.live(samples.sample("v1", "ConfigMap", f"{ns}/{child}")) for child in names]
        is_ready = ready_condition(live)["status"] == "True"
        made[name] = resource_sets.summary(children) if is_ready else ready_condition(live)["reason"]
    if os.environ.get("FLUXWARD_RECORD"):
        header = "# What the real Flux Operator made of the sets in resource_sets.py.\n"
        resource_sets.RECORDING.write_text(header + yaml.safe_dump(made, width=110))
    assert made == resource_sets.recorded()
