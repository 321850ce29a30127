"""What a hook declares. `make manifests` writes its entry in the webhook configuration from that."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, NamedTuple

from webhook.admission.batches import Batches
from webhook.admission.write import Verdict, Write
from webhook.cluster.cache import Cache
from webhook.cluster.client import Client
from webhook.cluster.holds.context import LiveHolds
from webhook.cluster.leader_conditions import LeaderConditions
from webhook.cluster.ledger.dry_runs import DryRunStore
from webhook.cluster.ledger.reservations import Reservations
from webhook.cluster.ledger.store import Ledger
from webhook.cluster.policy import PolicySource
from webhook.cluster.prunes.context import LivePrunes
from webhook.cluster.resyncs import Resyncs
from webhook.model.kinds import Kind
from webhook.model.kube.raw import Json
from webhook.model.names import NAMESPACE

MUTATE_PATH = "/mutate"
STATUS_PATH = "/mutate/status"
VALIDATE_PATH = "/validate"
PROBE_PATH = "/probe"

ANY_KIND = Kind("*", "*", "*")
CREATE_OR_UPDATE, UPDATE = ("CREATE", "UPDATE"), ("UPDATE",)
NOT_BY_US = f"request.userInfo.username != 'system:serviceaccount:{NAMESPACE}:fluxward'"


class FailurePolicy(StrEnum):
    """What happens to a write that the hook could not judge, because it was down or because it crashed."""

    IGNORE = "Ignore"
    FAIL = "Fail"


class Match(NamedTuple):
    kinds: Sequence[Kind]
    operations: Sequence[str]
    subresource: str = ""
    scope: str = "Namespaced"

    def rules(self) -> list[Json]:
        suffix = f"/{self.subresource}" if self.subresource else ""
        return [
            {
                "apiGroups": [group],
                "apiVersions": ["*"],
                "resources": sorted(kind.plural + suffix for kind in self.kinds if kind.group == group),
                "operations": list(self.operations),
                "scope": self.scope,
            }
            for group in dict.fromkeys(kind.group for kind in self.kinds)
        ]


@dataclass
class Services:
    """The parts of a replica that a hook may use."""

    client: Client
    cache: Cache
    policies: PolicySource
    ledger: Ledger
    reservations: Reservations
    dry_runs: DryRunStore
    batches: Batches
    resyncs: Resyncs
    holds: LiveHolds
    conditions: LeaderConditions
    prunes: LivePrunes


class AdmissionHook(ABC):
    """A subclass's docstring becomes its comment in the manifests."""

    name: ClassVar[str]
    path: ClassVar[str]
    """Its route. Hooks that match different kinds can share one. A mutating hook's begins with /mutate."""
    other_paths: ClassVar[tuple[str, ...]] = ()
    failure_policy: ClassVar[FailurePolicy]
    """As the manifests ship it. If the cluster's configuration has another, that one counts."""
    timeout: ClassVar[int]
    matches: ClassVar[tuple[Match, ...]]
    conditions: ClassVar[Mapping[str, str]] = {}
    """CEL, by name. The API server calls the hook only if all of it is true."""
    selectors: ClassVar[Json] = {
        "namespaceSelector": {
            "matchExpressions": [
                {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": [NAMESPACE]}
            ]
        }
    }
    sees_secrets: ClassVar[bool] = False
    """The text of its denials is not logged."""
    has_side_effects: ClassVar[bool] = False
    """A real write may cause an Event or another write. A dry run never does."""
    is_first: ClassVar[bool] = False
    is_optional: ClassVar[bool] = False
    """It has rules only while `is_wanted`."""
    is_essential: ClassVar[bool] = False
    """The metric `fluxward_hook_active` reports it."""

    def __init__(self, services: Services) -> None:
        self.services = services

    @classmethod
    def rules(cls) -> list[Json]:
        return [rule for match in cls.matches for rule in match.rules()]

    @classmethod
    def is_mutating(cls) -> bool:
        return cls.path.startswith(MUTATE_PATH)

    @classmethod
    def ships_with_rules(cls) -> bool:
        """If not, a replica fills them in."""
        return cls.failure_policy is FailurePolicy.IGNORE and not cls.is_optional

    @classmethod
    def can_refuse_writes(cls) -> bool:
        """While no replica answers. Such a hook gets its rules only once the API server has reached one."""
        return cls.failure_policy is FailurePolicy.FAIL

    def is_wanted(self) -> bool | None:
        """None leaves its rules as they are."""
        return True

    @abstractmethod
    async def review(self, write: Write) -> Verdict:
        """Raises CannotJudge to have the writer retry."""

    def may_spare(self, write: Write) -> bool:
        """Whether to admit this write after all, if a denial would uninstall the release that makes it."""
        return True

    def is_enforcing(self, write: Write) -> bool:
        """Whether the policy lets this hook deny this write. If not, a crash does not deny it either."""
        return not write.policy.spec.audit_only
