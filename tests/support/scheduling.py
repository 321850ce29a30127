"""Which tests one pytest-xdist worker runs together, and which of those groups start first.

A sandbox costs seconds of CPU to start, and some for as long as it runs. So the files that share one
go to a few workers, and not to all of them. Every other file is a group of its own.
"""

import itertools

import pytest

# The fixtures that start a sandbox for several files, and how many workers may start each.
# The first one that a test uses counts.
WORKERS_BY_FIXTURE = {"audit_log": 1, "by_mode": 1, "flux": 3, "fragile": 2, "shared_sandbox": 2}


def assign_groups(items):
    """Mark each test with its group, and sort the long groups first, so that short ones fill the end."""
    turns = {name: itertools.cycle(range(count)) for name, count in WORKERS_BY_FIXTURE.items()}
    ranks = {}
    for path, grouped in itertools.groupby(items, lambda item: item.path):
        tests = list(grouped)
        used = {name for test in tests for name in test.fixturenames}
        if fixture := next((name for name in turns if name in used), None):
            group, ranks[path] = f"{fixture}-{next(turns[fixture])}", 0
        else:
            group, ranks[path] = f"{path.parent.name}-{path.stem}", _rank_alone(tests)
        for test in tests:
            test.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=lambda item: ranks[item.path])


def _rank_alone(tests):
    if any(test.get_closest_marker("slow") for test in tests):
        return 1
    return 2 if hasattr(tests[0].module, "Sandbox") else 3
