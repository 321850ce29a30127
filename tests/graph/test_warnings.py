"""What is probably a mistake, but may be a matter of order, is admitted with a warning."""

from tests.support.helpers import chain, events, eventually, warned
from webhook.sandbox.samples import helm_release, kustomization


def test_a_typo_gets_the_near_name(api, ns):
    api.apply(kustomization(f"{ns}/database")).checked()
    shop = kustomization(f"{ns}/shop", "databse")
    eventually(lambda: f"Did you mean {ns}/database?" in "".join(api.apply(shop, dry_run=True).warnings))
    assert warned(api.apply(shop), "missing-dependency")


def test_a_forgotten_namespace_is_suggested_only_if_the_object_names_it(api, ns, new_namespace):
    other = new_namespace()
    for name in ("base", f"only-{other}"):
        api.apply(kustomization(f"{other}/{name}")).checked()
    app = kustomization(f"{ns}/app", f"{other}/base", f"only-{other}")
    eventually(
        lambda: f"Did you mean {other}/only-{other}?" in "".join(api.apply(app, dry_run=True).warnings)
    )
    (warning,) = warned(api.apply(kustomization(f"{ns}/stranger", f"only-{other}")), "missing-dependency")
    assert f"{other}/" not in warning
    reported = eventually(lambda: [event["message"] for event in events(api, ns)])
    assert f"{other}/" not in "".join(reported)


def test_a_name_that_exists_only_as_the_other_kind(api, ns):
    api.apply(kustomization(f"{ns}/prereqs")).checked()
    login = helm_release(f"{ns}/login", "prereqs")
    (warning,) = eventually(lambda: warned(api.apply(login, dry_run=True), "wrong-kind"))
    assert f"{ns}/prereqs, which is a Kustomization" in warning
    assert warned(api.apply(login), "wrong-kind")


def test_a_chain_in_order_is_quiet_until_it_passes_warn_depth(api, ns):
    *quiet, last = chain(ns, 11, helm_release)
    assert [api.apply(obj).warnings for obj in quiet] == [[]] * 10
    (warning,) = warned(api.apply(last), "depth")
    assert "depth 11" in warning


def test_a_long_warning_keeps_its_object_and_its_fix(api, ns):
    (warning,) = api.apply(kustomization(f"{ns}/a", "x" * 250)).warnings
    assert len(warning) == 256
    assert warning.startswith(f"Kustomization {ns}/a:")
    assert warning.endswith("Create it, or remove the entry. [missing-dependency]")
