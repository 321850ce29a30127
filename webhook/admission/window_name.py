"""The window name hook: a Kustomization or HelmRelease that gets a window label.

Unlike a provider's, such a write escapes no window while we are down, so this hook fails open.
"""

from dataclasses import dataclass

from webhook.admission.hook import FailurePolicy
from webhook.admission.window import WindowHook
from webhook.admission.write import Verdict, Write
from webhook.kinds import FLUX_KINDS
from webhook.model.names import WINDOW_NAME_HOOK


@dataclass
class WindowNameHook(WindowHook):
    name = WINDOW_NAME_HOOK
    paths = ("/validate/window-name",)
    failure_policy = FailurePolicy.IGNORE

    def handles(self, write: Write) -> bool:
        return write.kind in FLUX_KINDS and not write.request.sub_resource

    async def review(self, write: Write) -> Verdict:
        rulings = await self.judge_label(write)
        if any(ruling.deferred for ruling in rulings) and (applier := write.applier):
            self.dry_runs.mark_will_be_denied(applier.scope(write.kind))
        return Verdict(rulings)
