"""Prints the public names of the `webhook` package on the path, each with its arguments, as JSON.

In the arguments, `*` marks one that is keyword-only and `?` one that is optional.
"""

import importlib
import inspect
import json
import pkgutil
from enum import Enum


def arguments(thing):
    if inspect.isclass(thing) and issubclass(thing, Enum | BaseException):
        return None
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    return " ".join(
        "*" * (item.kind is item.KEYWORD_ONLY) + item.name + "?" * (item.default is not item.empty)
        for item in parameters
        if item.kind not in (item.VAR_POSITIONAL, item.VAR_KEYWORD)
    )


def public_names():
    found = {}
    for info in pkgutil.walk_packages(importlib.import_module("webhook").__path__, "webhook."):
        if info.name.endswith("__main__"):
            continue
        for name, thing in vars(importlib.import_module(info.name)).items():
            if name.isupper() and not name.startswith("_"):
                if f"\n{name} = " in inspect.getsource(importlib.import_module(info.name)):
                    found[f"{info.name}:{name}"] = None
            elif (
                not name.startswith("_") and callable(thing) and getattr(thing, "__module__", "") == info.name
            ):
                found[f"{info.name}:{name}"] = arguments(thing)
                for member in vars(thing) if inspect.isclass(thing) else ():
                    if not member.startswith("_") and inspect.isroutine(
                        method := getattr(thing, member, None)
                    ):
                        found[f"{info.name}:{name}.{member}"] = arguments(method)
    return found


if __name__ == "__main__":
    print(json.dumps(public_names()))
