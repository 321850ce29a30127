"""Names that are probably a slip of the fingers for another."""

from collections.abc import Collection

from rapidfuzz import process
from rapidfuzz.distance import OSA


def names_near(name: str, names: Collection[str]) -> list[str]:
    """Those that are one or two edits away, nearest first. The shorter the name, the fewer edits count."""
    edits = min(2, len(name) // 3)
    found = process.extract(name, list(names), scorer=OSA.distance, score_cutoff=edits, limit=3)
    return [near for near, _, _ in found if near != name]
