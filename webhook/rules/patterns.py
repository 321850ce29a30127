"""The policy's patterns with *, as a regular expression that is safe in a raw string of CEL."""

import re
import string
from fnmatch import fnmatchcase

_TOKEN = re.compile(r"\[!?+\]?+[^\]]*\]|.", re.DOTALL)
_NOTHING = r"[^\s\S]"


def regex_of(patterns: tuple[str, ...]) -> str:
    """It matches the ASCII text that `fnmatchcase` does."""

    def escaped(letter: str) -> str:
        return letter if letter.isascii() and letter.isalnum() else f"\\x{{{ord(letter):x}}}"

    def translated(token: str) -> str:
        if len(token) == 1:
            return {"*": ".*", "?": ".", "-": "-"}.get(token) or escaped(token)
        letters = "".join(escaped(letter) for letter in string.printable if fnmatchcase(letter, token))
        return f"[{letters}]" if letters else _NOTHING

    choices = "|".join("".join(map(translated, _TOKEN.findall(pattern))) for pattern in patterns)
    return f"^({choices})$" if patterns else _NOTHING
