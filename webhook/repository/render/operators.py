"""What the operators of Flux's envsubst do to a value, as in `${NAME^^}`. Several differ from a shell's."""

import re

# Flux gives `:?` and `:+` no meaning of their own.
DEFAULTS = (":-", ":=", ":?", ":+", "=")

_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_RANGE = r"(\\.|[^-\]\\])(?:-(\\.|[^-\]\\]))?"
_GLOB_PART = re.compile(rf"(\*+)|(\?)|\[(\^?+)((?:{_RANGE})+)\]|\\(.)|([^\[\\])", re.DOTALL)


def apply_operator(operator: str, value: str, arguments: list[str]) -> str:
    """Raises ValueError where Flux crashes."""
    if operator in DEFAULTS:
        return value or "".join(arguments)
    if operator in ("^", "^^", ",", ",,"):
        count = len(value) if len(operator) == 2 else 1
        return "".join(_recase(char, upper=operator[0] == "^") for char in value[:count]) + value[count:]
    if operator in ("#", "##"):
        return _trim_start(value, arguments[0], longest=operator == "##")
    if operator in ("%", "%%"):
        # Flux reverses the pattern too, so a [class] in it does not work.
        return _trim_start(value[::-1], arguments[0][::-1], longest=operator == "%%")[::-1]
    if operator == ":":
        return _slice(value, arguments)
    return _replace(operator, value, *arguments) if arguments else value


def _recase(char: str, *, upper: bool) -> str:
    changed = char.upper() if upper else char.lower()
    return changed if len(changed) == 1 else char


def _trim_start(value: str, pattern: str, *, longest: bool) -> str:
    lengths = range(1, len(value) + 1)
    if glob := _compile_glob(pattern):
        for length in reversed(lengths) if longest else lengths:
            if glob.fullmatch(value, 0, length):
                return value[length:]
    return value


def _compile_glob(pattern: str) -> re.Pattern[str] | None:
    """None for a malformed pattern, which matches nothing."""
    chunks, position = [""], 0
    while position < len(pattern):
        if not (part := _GLOB_PART.match(pattern, position)):
            return None
        position = part.end()
        if part[1]:
            chunks.append("")
        elif part[4]:
            ends = [(low[-1], (high or low)[-1]) for low, high in re.findall(_RANGE, part[4], re.DOTALL)]
            ranges = "|".join(f"[{re.escape(low)}-{re.escape(high)}]" for low, high in ends if low <= high)
            chunks[-1] += f"(?{'!' if part[3] else '='}{ranges or '(?!)'})."
        else:
            chunks[-1] += "." if part[2] else re.escape(part[7] or part[8])
    # Atomic groups keep the time linear in the number of stars.
    middle = "".join(f"(?>.*?{chunk})" for chunk in chunks[1:-1])
    return re.compile(chunks[0] + middle + (f".*{chunks[-1]}" if len(chunks) > 1 else ""), re.DOTALL)


def _slice(value: str, arguments: list[str]) -> str:
    if not all(map(_INTEGER.fullmatch, arguments)):
        return value
    data, (start, *length) = value.encode(), map(int, arguments)
    start = max(0, len(data) + start) if start < 0 else start
    end = start + length[0] if length else len(data)
    if end < min(start, len(data)):
        raise ValueError("a negative length")
    return data[start:end].decode(errors="replace")


def _replace(operator: str, value: str, old: str, new: str | None = None) -> str:
    if operator == "/#":
        return new + value.removeprefix(old) if new is not None and value.startswith(old) else value
    if operator == "/%":
        return value.removesuffix(old) + new if new is not None and value.endswith(old) else value
    return value.replace(old, new or "", -1 if operator == "//" else 1)
