"""Keeps the Python names of earlier releases importable. `table.py` lists them.

The product never uses an old name. Nothing here runs for a module that the table does not mention.
"""

import importlib
import sys
from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from webhook.compat.table import METHODS, MODULES, NAMES

_AMENDED = {name.partition(":")[0] for name in (*NAMES, *METHODS)}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname not in MODULES and fullname not in _AMENDED:
            return None
        spec = PathFinder.find_spec(fullname, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(fullname, _RemovedModuleLoader(fullname, __file__))
        spec.loader = _AmendingLoader(fullname, spec.origin)
        return spec


class _RemovedModuleLoader(SourceFileLoader):
    """Makes an empty module that fetches each name from its new place."""

    def exec_module(self, module: ModuleType) -> None:
        _forward_names(module, MODULES.get(module.__name__))


class _AmendingLoader(SourceFileLoader):
    """Loads a module as usual, and then adds the names that it and its classes used to have."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _forward_names(module, None)
        for old, new in METHODS.items():
            home, _, path = old.partition(":")
            if home == module.__name__:
                name, _, method = path.partition(".")
                owner = getattr(module, name)
                setattr(owner, method, getattr(owner, new))


def _forward_names(module: ModuleType, moved_to: str | None) -> None:
    def find(name: str) -> Any:
        place = NAMES.get(f"{module.__name__}:{name}")
        if place is None and moved_to and not name.startswith("__"):
            place = f"{moved_to}:{name}"
        if place is None:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        home, _, new_name = place.partition(":")
        return getattr(importlib.import_module(home), new_name)

    vars(module)["__getattr__"] = find
