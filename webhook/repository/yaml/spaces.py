"""Characters that look like a space and are none to YAML. They come with text pasted from a web page."""

import re
from typing import NamedTuple

_NAMES = {"\t": "a tab", "\u00a0": "a no-break space", "\u202f": "a no-break space"}
_LOOKALIKES = "\u00a0\u2000-\u200d\u202f\u2060\u3000"
_ANY = re.compile(f"[\t{_LOOKALIKES}]")
# Where YAML needs a real space: in the indentation, after a list's dash, and around a key's colon.
_IN_SYNTAX = re.compile(
    rf"^[ -]*([\t{_LOOKALIKES}])(?=.*\S)|^[ -]*[\w./-]+(?::([{_LOOKALIKES}])|([{_LOOKALIKES}]):)",
    re.MULTILINE,
)
# The parser may notice such a line only at the next one, and may put the blame on the one before.
_LINES_AWAY = 2


class OddSpace(NamedTuple):
    line: int
    cause: str


def find_odd_space(text: str, near: int | None = None) -> OddSpace | None:
    for match in _IN_SYNTAX.finditer(text):
        line = text.count("\n", 0, match.start()) + 1
        if near is None or abs(line - near) <= _LINES_AWAY:
            name = _name(match[1] or match[2] or match[3])
            return OddSpace(line, f"this line has {name} where YAML needs a space. Replace it")
    return None


def odd_space_in(word: str) -> str:
    """For a name or a key. Empty if it has none."""
    match = _ANY.search(word)
    return f"it holds {_name(match[0])}. Remove that, or type a plain space in its place" if match else ""


def _name(char: str) -> str:
    return _NAMES.get(char, f"the invisible character U+{ord(char):04X}")
