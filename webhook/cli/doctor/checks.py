"""Every check, in the order in which one fault causes the next."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable

from webhook.cli.doctor import admission, certificate, holds, replicas, versions
from webhook.cli.doctor.diagnosis import Diagnosis, InstallUnderTest, unchecked
from webhook.cluster.break_glass import read_configurations
from webhook.cluster.client import ApiError, Client
from webhook.cluster.installation import namespace_of_install

Check = Callable[[InstallUnderTest], AsyncIterator[Diagnosis]]

CHECKS: dict[str, Check] = {
    "kubernetes": versions.check_kubernetes,
    "replicas": replicas.check_replicas,
    "certificate": certificate.check_certificate,
    "connection": admission.check_connection,
    "hooks": admission.check_hooks,
    "namespace": admission.check_namespace,
    "admission": admission.check_admission,
    "leader": replicas.check_leader,
    "policy": replicas.check_policy,
    "holds": holds.check_holds,
    "flux": versions.check_flux,
    "operators": versions.check_operators,
}


async def diagnose(client: Client, namespace: str | None = None) -> list[tuple[str, Diagnosis]]:
    """Each diagnosis with the name of its check. Raises an ApiError if not even the hooks can be read."""
    configurations = await read_configurations(client)
    namespace = namespace or namespace_of_install(configurations.values())
    install = InstallUnderTest(client, namespace, configurations)
    # Several may each wait for a hook to time out.
    results = await asyncio.gather(*(_run(check, install) for check in CHECKS.values()))
    return [(name, diagnosis) for name, found in zip(CHECKS, results, strict=True) for diagnosis in found]


async def _run(check: Check, install: InstallUnderTest) -> list[Diagnosis]:
    found = []
    try:
        async for diagnosis in check(install):
            found.append(diagnosis)
    except ApiError as error:
        found.append(diagnose_error(error))
    return found


def diagnose_error(error: ApiError) -> Diagnosis:
    """A 403 also comes from a quota, or from a namespace that is being deleted."""
    if error.status != 403:
        fix = "Run this again."
    elif re.search(r'User ".*" cannot ', str(error)):
        fix = "Run this as a user who may do that."
    else:
        fix = "Lift what refuses the request, and run this again."
    return unchecked(f"This could not be checked: {error}.", fix)
