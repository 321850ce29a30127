"""The argument KIND/NAME, with the short names that kubectl and flux accept."""

from collections.abc import Sequence

from webhook.errors import FluxwardError
from webhook.kinds import spec_of
from webhook.model.findings import quote
from webhook.model.kinds import Kind


def parse_object_name(word: str, kinds: Sequence[Kind], other_kind: str) -> tuple[Kind, str]:
    """`other_kind` says what is wrong with any other kind, such as `cannot be held`."""
    given, _, name = word.partition("/")
    if not name or "/" in name:
        raise FluxwardError(f"{quote(word)} is not KIND/NAME. Write it as in: ks/apps -n flux-system")
    for kind in kinds:
        if given.lower().removesuffix(f".{kind.group}") in (
            spec_of(kind).short_name,
            kind.name.lower(),
            kind.plural,
        ):
            return kind, name
    *others, last = (f"{kind.name.lower()} ({spec_of(kind).short_name})" for kind in kinds)
    raise FluxwardError(f"{quote(given)} {other_kind}. Use {', '.join(others)} or {last}.")
