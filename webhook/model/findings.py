"""What a rule says about an object."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from webhook.model.kinds import Kind
from webhook.model.rule import Field, Rule

# The API server drops a warning that has a control character, and may cut one that is longer than this.
WARNING_LIMIT = 256
_QUOTE_LIMIT = 80

# Under `force: true`, Flux deletes the live object when an error holds one of these phrases.
_DELETES_UNDER_FORCE = re.compile(r"(?<=is) (?=immutable)|(?<=immutable) (?=field)")


@dataclass(frozen=True, slots=True)
class Finding:
    """Make one with `Finding.of`. Code reads its parts, and never searches its text."""

    declared: Rule
    kind: Kind
    ref: str
    detail: str
    """The problem, the fix and any notes, as they are shown."""
    advisory: bool = False
    """Never denies, whatever action the rule has."""
    path: tuple[str, ...] = ()
    """The objects that the finding is about, dependent first: a cycle, a chain or one edge."""
    problem: str = ""
    fix: str = ""
    field: Field = ()
    key: str = ""
    """Tells it from the rule's other findings on the object, and survives the reordering of a list.

    A write is denied only for a key that the stored object lacks. So with no key, an object that broke the
    rule before may go on breaking it, which lets a partial repair through.
    """
    dependency_kind: Kind | None = None
    """For a `path` of one edge that may lead to another kind."""

    @classmethod
    def of(
        cls,
        rule: Rule,
        kind: Kind,
        ref: str,
        problem: str,
        fix: str = "",
        *,
        field: Field = (),
        key: str = "",
        advisory: bool = False,
        path: tuple[str, ...] = (),
    ) -> "Finding":
        detail = f"{problem} {fix}" if fix else problem
        return cls(rule, kind, ref, detail, advisory, path, problem, fix, field or rule.field, key)

    def with_note(self, note: str) -> "Finding":
        """The same finding, with a sentence after its fix."""
        return replace(self, detail=f"{self.detail} {note}") if note else self

    @property
    def rule(self) -> str:
        return self.declared.name

    @property
    def message(self) -> str:
        return plain(f"{self.kind} {self.ref.removeprefix('/')}: {self.detail} [{self.rule}]")

    @property
    def warning(self) -> str:
        """The message, with its middle cut out if need be, so that the object and the fix both show."""
        return shorten(self.message, WARNING_LIMIT)


def plain(message: str) -> str:
    """Make text that holds users' words safe to echo: one printable line that Flux will not act on."""
    message = printable(message)
    return _DELETES_UNDER_FORCE.sub("-", message) if "immutable" in message else message


def shorten(message: str, limit: int) -> str:
    if len(message) <= limit:
        return message
    tail = (limit - 3) // 2
    return plain(f"{message[: limit - 3 - tail]}...{message[-tail:]}")


def quote(value: object) -> str:
    return f'"{shorten(str(value), _QUOTE_LIMIT)}"'


def arrows(path: tuple[str, ...] | list[str]) -> str:
    return " -> ".join(path)


def printable(text: str) -> str:
    """One line with no control characters, whatever a name or a path holds."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def first_few(items: Sequence[str], most: int) -> str:
    """`a, b and 3 more`."""
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")
