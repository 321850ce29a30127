"""Parsing the JSON that the API server sends, however deeply it nests."""

import hashlib
import json
import re
from typing import Any

from pydantic_core import from_json

# The API server refuses objects nested deeper than 10,000; a review wraps them in a few levels more.
MAX_NESTING = 10_010
# No rule reads below this level, and every supported Python parses it.
_KEPT_NESTING = 200
# Bounds the slow path at about a second. A stored object is at most 1.5 MiB, and a review holds two.
_MAX_BRACKETS = 2_000_000
_SEPARATORS = b"[{,:"
_SLICE = 256 * 1024

_TO_NEXT_BRACKET = re.compile(rb'(?:[^\[\]{}"]++|"(?:[^"\\]++|\\.)*+")*+([\[\]{}])', re.DOTALL)


def parse_json(data: bytes | bytearray) -> Any:
    """Parse JSON, keeping huge integers exact. Raises ValueError for anything else.

    What lies below 200 levels is replaced by a digest, so it still compares. No rule reads or patches it.
    """
    try:
        return from_json(data)  # twice as fast as `json` on dashboards, but it stops at 200 levels
    except ValueError:
        return json.loads(_without_depths(data))


def parse_json_object(value: str) -> dict[str, Any]:
    """The JSON object in an annotation, or an empty one if it holds anything else."""
    try:
        parsed = parse_json(value.encode(errors="replace")) if value else None
    except ValueError:
        return {}
    return parsed if isinstance(parsed, dict) else {}


def has_more_values(data: bytes | bytearray, limit: int) -> bool:
    """Counts keys and values, roughly, without parsing: each takes up to 100 bytes, however short it is."""
    if len(data) <= limit or sum(map(data.count, _SEPARATORS)) <= limit:
        return False
    plain = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    count, in_string = 0, False
    for start in range(0, len(plain), _SLICE):
        pieces = plain[start : start + _SLICE].split(b'"')
        count += sum(map(b"".join(pieces[in_string::2]).count, _SEPARATORS))
        in_string ^= len(pieces) % 2 == 0
    return count > limit


def _without_depths(data: bytes | bytearray) -> bytes:
    kept: list[bytes | bytearray] = []
    depth = start = position = 0
    for _ in range(_MAX_BRACKETS):
        match = _TO_NEXT_BRACKET.match(data, position)
        if match is None:
            if depth:
                raise ValueError("it ends inside an object or a list")
            return b"".join([*kept, data[start:]])
        position = match.end()
        if match[1] in b"[{":
            depth += 1
            if depth > MAX_NESTING:
                break
            if depth == _KEPT_NESTING:
                kept.append(data[start : position - 1])
                start = position - 1
        else:
            if depth == _KEPT_NESTING:
                # In this form it is also valid in managedFields, which nest as deep and may be sent back.
                kept.append(b'{"f:%s":{}}' % hashlib.sha256(data[start:position]).hexdigest()[:16].encode())
                start = position
            depth -= 1
    raise ValueError(f"it nests more than {MAX_NESTING} levels, or has more than {_MAX_BRACKETS} brackets")
