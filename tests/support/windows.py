"""What the tests of a provider's window share."""

from datetime import UTC, datetime, timedelta

from tests.support.recordings import recorded
from webhook.model.kube.raw import name_of, namespace_of


def opening_in(hours):
    """A daily window of three hours."""
    hour = (datetime.now(UTC) + timedelta(hours=hours)).hour
    return [{"cron": f"0 {hour} * * *", "timeZone": "UTC", "window": "3h"}]


def guard(provider):
    return {
        "apiVersion": "fluxcd.controlplane.io/v1",
        "kind": "ResourceSetInputProvider",
        "name": name_of(provider),
        "namespace": namespace_of(provider),
        "ready": True,
        "readyExpr": "has(status.lastExportedRevision)",
    }


def apply_and_export(api, provider, manager="sandbox"):
    """Replay Flux Operator's first export, and then apply the provider again, which gives it its window."""
    api.apply(provider, manager=manager).checked()
    api.patch(provider, {"status": recorded("provider/exported")}, subresource="status").checked()
    return api.apply(provider, manager=manager)
