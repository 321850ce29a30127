"""One copy of the labels, revisions and messages that thousands of cached objects have in common.

`sys.intern` takes only strings, and on Python 3.12 it never frees one, while revisions never stop coming.
"""

from typing import Any, TypeVar

from cachetools import FIFOCache

_MOST_VALUES = 2048
# Reviews pass through here too, and what they carry must not stay in memory.
_LONGEST_VALUE = 1500

Value = TypeVar("Value")

_recent: FIFOCache[str, Any] = FIFOCache(_MOST_VALUES)


def shared(value: Value) -> Value:
    """An equal value that was seen lately, or else this one. Never change what this returns."""
    key = repr(value)
    if len(key) > _LONGEST_VALUE:
        return value
    found: Value = _recent.setdefault(key, value)
    return found
