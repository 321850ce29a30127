"""What every hook declares. Each is one file here, and one entry in manifests/base/webhooks.yaml."""

from abc import ABC, abstractmethod
from enum import StrEnum
from typing import ClassVar

from webhook.admission.write import Verdict, Write
from webhook.kinds import judged_kind
from webhook.model.kinds import Kind

MUTATE_PATH = "/mutate"
STATUS_PATH = "/mutate/status"
VALIDATE_PATH = "/validate"


class FailurePolicy(StrEnum):
    """What happens to a write that the hook could not judge, because it was down or because it crashed."""

    IGNORE = "Ignore"
    FAIL = "Fail"


class AdmissionHook(ABC):
    name: ClassVar[str]
    """Its name in the webhook configuration."""
    paths: ClassVar[tuple[str, ...]]
    """The routes on which it answers. The manifests name the first."""
    failure_policy: ClassVar[FailurePolicy]
    """As the manifests ship it. If the cluster's configuration has another, that one counts."""

    @staticmethod
    def kind_of(group: str, name: str) -> Kind | None:
        """None for a kind that it admits unread. The first hook of a route answers for them all."""
        return judged_kind(group, name)

    @abstractmethod
    def handles(self, write: Write) -> bool:
        """Hooks can share a route. The first that handles a write reviews it."""

    @abstractmethod
    async def review(self, write: Write) -> Verdict:
        """Raises CannotJudge to have the writer retry."""

    def is_enforcing(self, write: Write) -> bool:
        """Whether the policy lets this hook deny this write. If not, a crash does not deny it either."""
        return not write.policy.spec.audit_only
