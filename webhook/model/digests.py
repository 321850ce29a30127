"""Short hashes that are the same on every replica and in every release."""

import hashlib
import json
from typing import Any


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def spread(ref: str) -> float:
    """A number from 0 to 1 that is always the same for an object, and even across objects."""
    return int(digest(ref), 16) / 16**10
