"""Reading a namespace or a whole cluster with what its objects wait for, for `why` and `graph`."""

import time
from typing import TYPE_CHECKING, NamedTuple

from webhook.kinds import APPLIER_KINDS, FLUX_KINDS
from webhook.model.objects import Target
from webhook.rules.explain.root_causes import WaitDiagnosis
from webhook.rules.waits.deadlocks import named

if TYPE_CHECKING:
    from webhook.cluster.client import Client
    from webhook.cluster.wait_context import WaitReader


class LiveWaits(NamedTuple):
    diagnosis: WaitDiagnosis
    namespace: str
    """Empty for the whole cluster."""
    unseen: list[str]
    """What could not be read, in words."""


async def read_waits(client: "Client", namespace: str | None, *, met_needs: bool = False) -> LiveWaits:
    """None stands for the whole cluster if the user may list it, and else for the context's namespace."""
    from webhook.cluster.wait_context import WaitReader  # the Kubernetes client is slow to load

    reader, unseen, scope = WaitReader(client, met_needs=met_needs), [], namespace or ""
    objects = await reader.read_namespace(scope)
    if namespace is None and _is_shut_out(reader, scope):
        scope, unseen = client.default_namespace, ["other namespaces"]
        objects = await reader.read_namespace(scope)
    if _is_shut_out(reader, scope):
        raise reader.refused[FLUX_KINDS[0], scope]
    unseen += [f"the list of {kind}s" for kind in APPLIER_KINDS if (kind, scope) in reader.refused]
    diagnosis = await reader.diagnose(objects, time.time())
    return LiveWaits(diagnosis, scope, unseen + unread_by(reader))


def unread_by(reader: "WaitReader") -> list[str]:
    objects = sorted(named(item) for item in reader.context.hidden if isinstance(item, Target))
    return objects if reader.sees_controllers else [*objects, "the Deployments of Flux's controllers"]


def _is_shut_out(reader: "WaitReader", namespace: str) -> bool:
    return all((kind, namespace) in reader.refused for kind in FLUX_KINDS)
