"""A status to replay for any kind that resyncs."""

from webhook.kinds.grafana import DASHBOARD
from webhook.sandbox.recordings import read_states
from webhook.sandbox.storm import recorded_at


def status_of(kind, minute):
    """The kind's recorded status, or a dashboard's while a new kind has no recording."""
    return recorded_at(kind if kind.name in read_states("grafana") else DASHBOARD, minute)
