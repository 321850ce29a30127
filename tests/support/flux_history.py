"""Every stored version of some objects, in order, with the time that it was seen."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json, text
from webhook.sandbox.api import Api, collection_of


class Seen(NamedTuple):
    time: float
    """By `time.monotonic`."""
    name: str
    obj: Json


class History:
    """Watches one kind in one namespace, from now until the sandbox stops. It makes no request after that."""

    def __init__(self, api: Api, like: Json) -> None:
        self.seen: list[Seen] = []
        self._grown = threading.Condition()
        version = text(api.request("GET", collection_of(like)).checked(), "metadata", "resourceVersion")
        threading.Thread(target=self._follow, args=(api.watch(like, version, 3600),), daemon=True).start()

    def first(
        self, what: str, matches: Callable[[Seen], object], seconds: float = 90, start: int = 0
    ) -> Seen:
        """The first version that matches, past or to come. `start` skips that many."""
        deadline = time.monotonic() + seconds
        with self._grown:
            while True:
                for seen in self.seen[start:]:
                    if matches(seen):
                        return seen
                start = len(self.seen)
                if not self._grown.wait(deadline - time.monotonic()):
                    raise FluxwardError(f"gave up waiting for {what} after {seconds:g} s")

    def _follow(self, lines: Iterator[bytes]) -> None:
        for line in lines:
            now, obj = time.monotonic(), json.loads(line)["object"]
            with self._grown:
                self.seen.append(Seen(now, text(obj, "metadata", "name"), obj))
                self._grown.notify_all()
