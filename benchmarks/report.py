"""What a benchmark reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One line of the table in benchmarks/README.md. Figures are text with their unit, such as `1.2 s`."""

    measure: str
    ours: str
    beside: str = ""
    target: str = ""
    met: bool | None = None
    """None where the row has no target."""
    bars: tuple[tuple[str, float], ...] = ()
    """(label, value) pairs to draw in the chart, with ours labelled "fluxward...". Most rows have none."""
    unit: str = ""
    """The unit of the bars."""
