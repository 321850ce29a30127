"""One JSON object a line. Pass fields as `extra={"fields": {...}}`, and never an object's content."""

import json
import logging
import traceback
from datetime import UTC, datetime

_MOST_TRACEBACKS = 5


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            # An exception's text can quote what it choked on, such as Helm values. Its place cannot.
            errors = _leaves(record.exc_info[1])
            line["error"] = ", ".join(dict.fromkeys(type(error).__name__ for error in errors))
            line["traceback"] = "\n".join(
                "".join(traceback.format_tb(error.__traceback__)) for error in errors[:_MOST_TRACEBACKS]
            )
        return json.dumps(line, default=str)


def _leaves(error: BaseException) -> list[BaseException]:
    """The exceptions that were really raised. A task group wraps them in one that says nothing."""
    if isinstance(error, BaseExceptionGroup):
        return [leaf for inner in error.exceptions for leaf in _leaves(inner)]
    return [error]


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("webhook").setLevel(level.upper())
