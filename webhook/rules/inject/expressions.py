"""The CEL that `once` and `settled` compile to, by kind. Each kind's file has the expressions."""

from webhook.kinds import FLUX_KINDS, flux_kind
from webhook.model.kinds import Kind
from webhook.model.names import Mode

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
