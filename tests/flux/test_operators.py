"""The sandbox runs Flux Operator and grafana-operator."""

from webhook.model.kube.raw import text
from webhook.sandbox import samples


def test_a_resource_set_applies_what_its_provider_fetched(flux_operator, site, ns):
    flux_operator.inputs[f"{ns}/versions"] = [{"id": "1", "version": "1.0.0"}]
    site.apply(flux_operator.provider(f"{ns}/versions"))
    template = samples.config_map(f"{ns}/app", {"version": "<< inputs.version >>"})
    site.apply(samples.resource_set(f"{ns}/app", inputsFrom=[{"name": "versions"}], resources=[template]))
    site.until(lambda: site.delivered("app") == "1.0.0")


def test_a_dashboard_reaches_the_stand_in_for_grafana(grafana_operator, site, ns):
    grafana_operator.add_instance(f"{ns}/grafana")
    dashboard = site.apply(samples.dashboard(f"{ns}/traffic"))
    uid = site.until(lambda: text(site.live(dashboard), "status", "uid"))
    site.until(lambda: uid in grafana_operator.grafana.dashboards)
    assert grafana_operator.grafana.dashboards[uid]["dashboard"]["title"] == "traffic"
