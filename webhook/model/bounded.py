"""A dictionary that cannot grow past a limit."""

from collections import OrderedDict
from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class BoundedDict(OrderedDict[Key, Value]):
    """When it is full, a new key takes the place of the one that was set longest ago."""

    def __init__(self, limit: int, on_evict: Callable[[Key, Value], None] | None = None) -> None:
        super().__init__()
        self._limit, self._on_evict = limit, on_evict

    def __setitem__(self, key: Key, value: Value) -> None:
        super().__setitem__(key, value)
        self.move_to_end(key)
        if len(self) > self._limit:
            evicted = self.popitem(last=False)
            if self._on_evict:
                self._on_evict(*evicted)
