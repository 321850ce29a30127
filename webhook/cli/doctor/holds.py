"""Whether anything is held, and whether the hooks protect it."""

from collections.abc import AsyncIterator

from webhook.cli.doctor.diagnosis import Diagnosis, InstallUnderTest, fault, note, ok
from webhook.cluster.holds.release import find_holds
from webhook.model.findings import first_few
from webhook.model.stored.break_glass import BREAK_GLASS, is_switched_off
from webhook.rules.holds.context import Coverage

_MOST_NAMED = 3


async def check_holds(install: InstallUnderTest) -> AsyncIterator[Diagnosis]:
    if not (held := await find_holds(install.client)):
        yield ok("Nothing is held.")
        return
    coverage = Coverage.of(install.configurations.values())
    names = first_few(sorted(str(obj.target) for obj in held), _MOST_NAMED)
    if not coverage.armed or any(map(is_switched_off, coverage.hooks)):
        yield fault(
            f"No hook protects these held objects, so deleting one would orphan its workload: {names}.",
            f"Fix the hooks, or release the holds with `{BREAK_GLASS}`.",
        )
    else:
        yield note(
            f"A window or a freeze holds {names}.",
            "`fluxward windows` shows what is waiting. Breaking the glass would ship it at once.",
        )
