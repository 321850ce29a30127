"""Dependency modes: the value `settled,db=strict,infra/crds=once`, and the CEL that each compiles to."""

from typing import NamedTuple

from webhook.kinds import FLUX_KINDS, flux_kind
from webhook.model.findings import quote
from webhook.model.kinds import Kind
from webhook.model.names import Mode


class Modes(NamedTuple):
    default: Mode | None
    """None where the value names only edges."""
    edges: dict[str, Mode]

    def chosen(self) -> set[Mode]:
        return {*self.edges.values(), *filter(None, [self.default])}


def parse_modes(value: str, namespace: str) -> Modes:
    """Raises ValueError, saying what is wrong."""
    default: Mode | None = None
    edges: dict[str, Mode] = {}
    for part in filter(None, map(str.strip, value.split(","))):
        name, named, word = (piece.strip() for piece in part.rpartition("="))
        try:
            mode = Mode(word)
        except ValueError:
            raise ValueError(f"{quote(word)} is not a mode") from None
        ref = name if "/" in name else f"{namespace}/{name}"
        if not named:
            if default not in (None, mode):
                raise ValueError(f"it has two modes for the whole object, {default} and {mode}")
            default = mode
        elif ref.count("/") != 1 or "=" in name or "" in name.split("/"):
            raise ValueError(f"{quote(part)} does not name one dependency")
        elif edges.setdefault(ref, mode) is not mode:
            raise ValueError(f"it has two modes for {quote(name)}")
    if default is None and not edges:
        raise ValueError("it is empty")
    return Modes(default, edges)


READY_EXPRS: dict[tuple[Kind, Mode], str] = {
    (kind, mode): expression
    for kind in FLUX_KINDS
    for mode, expression in flux_kind(kind).ready_exprs.items()
}

MODE_OF: dict[tuple[Kind, str], Mode] = {
    (kind, expression): mode
    for kind in FLUX_KINDS
    for mode, expression in (*flux_kind(kind).ready_exprs.items(), *flux_kind(kind).former_ready_exprs)
}
"""The mode of each expression that this release, or an earlier one, injects."""
