"""The window name hook: a Kustomization or HelmRelease that gets a window label."""

from typing import ClassVar

from webhook.admission.hook import CREATE_OR_UPDATE, FailurePolicy, Match
from webhook.admission.hooks.window import WindowHook
from webhook.admission.write import Verdict, Write
from webhook.kinds import FLUX_KINDS


class WindowNameHook(WindowHook):
    """Denies a label that names no window. It fails open, since such a write escapes no window."""

    name = "window-name.fluxward.io"
    path = "/validate/window-name"
    failure_policy = FailurePolicy.IGNORE
    timeout = 10
    is_essential = False
    matches = (Match(FLUX_KINDS, CREATE_OR_UPDATE),)
    conditions: ClassVar = {
        "new-label": """
            [[oldObject, object].map(o, o != null && has(o.metadata.labels)
            && 'fluxward.io/window' in o.metadata.labels ? o.metadata.labels['fluxward.io/window'] : '')]
            .exists(names, names[1] != '' && names[1] != names[0])
        """,
    }

    async def review(self, write: Write) -> Verdict:
        rulings = await self.judge_label(write)
        if any(ruling.deferred for ruling in rulings) and (applier := write.applier):
            self.services.dry_runs.mark_will_be_denied(applier.scope(write.kind))
        return Verdict(await self.judge_in_batch(write, rulings))
