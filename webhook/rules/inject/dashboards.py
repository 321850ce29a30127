"""What a GrafanaDashboard gets: a status heartbeat, and the policy's minimum for its resync period."""

import math

from webhook.model import names
from webhook.model.digests import spread
from webhook.model.kube.duration import format_duration, parse_duration, positive_duration
from webhook.model.kube.raw import ref_of
from webhook.model.settings import Settings
from webhook.model.stored.injected import RaisedPeriod
from webhook.rules.inject.draft import Draft

# Dashboards that were created together drift apart by up to this share of a period.
_SPREAD = 0.2


def inject_heartbeat(draft: Draft, settings: Settings) -> None:
    period = parse_duration(settings.status.heartbeat) or 0
    tuned = min(period, math.ceil(period * (1 - _SPREAD * spread(ref_of(draft.original)))))
    draft.default_annotation(
        names.STATUS_HEARTBEAT, format_duration(tuned) if settings.status.enabled else None
    )


def raise_resync_period(draft: Draft, min_resync_period: str | None) -> None:
    """Raise a period below the minimum, and give the user's back once the minimum no longer needs it.

    Zero and absent periods mean different things in different operator versions, and are left alone.
    """
    last, draft.record.resync_period = draft.record.resync_period, None
    if last and positive_duration(last.original) and draft.spec.get("resyncPeriod") == last.raised:
        draft.spec["resyncPeriod"] = last.original
    wanted, minimum = draft.spec.get("resyncPeriod"), parse_duration(min_resync_period)
    seconds = positive_duration(wanted)
    if minimum and seconds and seconds < minimum:
        spaced = max(minimum, math.floor(minimum * (1 + _SPREAD * spread(ref_of(draft.original)))))
        draft.spec["resyncPeriod"] = format_duration(spaced)
        draft.record.resync_period = RaisedPeriod(str(wanted), draft.spec["resyncPeriod"])
