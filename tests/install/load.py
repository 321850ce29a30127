"""Steady writes through the API server, each of which needs both of our configurations to answer."""

import itertools
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field

from tests.install import wire
from tests.support.helpers import annotations, eventually
from webhook.model import names
from webhook.sandbox import samples

# The mutating hook's own two seconds would make these tests fail whenever the machine stalls.
PATIENCE = 10

_numbers = itertools.count()


@dataclass
class Load:
    seconds: float
    passed: int = 0
    failures: list = field(default_factory=list)

    def let_pass(self, count=20):
        goal = self.passed + count
        eventually(lambda: self.passed >= goal or self.failures, self.seconds)


def attempt(api, *, dry_run=True, namespace="default"):
    """An empty string if the graph hook, which fails closed, and the mutating one both answered."""
    obj = samples.kustomization(f"{namespace}/load-{next(_numbers)}", "base")
    reply = api.create(obj, dry_run=dry_run)
    if not reply.ok:
        return reply.message
    return "" if names.INJECTED in annotations(reply.body) else "the mutating hook was skipped"


def load(sandbox, **options):
    """`steady_writes`, with more time for the mutating hook."""
    hooks = sandbox.api.get(wire.CONFIGURATIONS[0]).checked()["webhooks"]
    index = [hook["name"] for hook in hooks].index("mutate.fluxward.io")
    patch = [{"op": "replace", "path": f"/webhooks/{index}/timeoutSeconds", "value": PATIENCE}]
    sandbox.api.patch(wire.CONFIGURATIONS[0], patch).checked()
    return steady_writes(sandbox.api, **options)


@contextmanager
def steady_writes(api, *, writers=3, pause=0.02, dry_run=True, namespace="default", seconds=30):
    """Fails the test if any write in the block failed."""
    result, done = Load(seconds), threading.Event()

    def write():
        while not done.wait(pause):
            try:
                failure = attempt(api, dry_run=dry_run, namespace=namespace)
            except OSError as error:
                failure = str(error)
            if failure:
                result.failures.append(failure)
            else:
                result.passed += 1

    threads = [threading.Thread(target=write) for _ in range(writers)]
    for thread in threads:
        thread.start()
    try:
        result.let_pass()
        yield result
        result.let_pass()
    finally:
        done.set()
        for thread in threads:
            thread.join()
    assert not result.failures, f"{len(result.failures)} failed, {result.passed} passed: {result.failures[0]}"
