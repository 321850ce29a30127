"""Names that are probably a slip of the fingers for another."""

from collections.abc import Collection

from rapidfuzz import process
from rapidfuzz.distance import OSA


def names_near(name: str, names: Collection[str]) -> list[str]:
    """Those that are one or two edits away, nearest first. The shorter the name, the fewer edits count."""
    edits = 2 if len(name) > 5 else 1
    # Between two names of one or two letters, one edit makes another name altogether.
    others = list(names) if len(name) > 2 else [other for other in names if len(other) > 2]
    found = process.extract(name, others, scorer=OSA.distance, score_cutoff=edits, limit=3)
    return [near for near, _, _ in found if near != name]
