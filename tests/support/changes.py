"""Seeded changes to a graph, and the real programs that dry-run them."""

import re
import subprocess

import networkx as nx
import yaml

from webhook.sandbox import tools

LIMIT = 4
POLICY = {"graph": {"maxDepth": LIMIT, "warnDepth": LIMIT - 1}}
_NAMES = "abcdef"


def is_valid(graph):
    whole = nx.DiGraph(graph)
    return nx.is_directed_acyclic_graph(whole) and nx.dag_longest_path_length(whole) < LIMIT


def valid_graph(rng, names):
    """Usually with a chain right at the limit."""
    while True:
        order = rng.sample(names, len(names))
        graph = {name: [other for other in order[:i] if rng.random() < 0.4] for i, name in enumerate(order)}
        if is_valid(graph) and nx.dag_longest_path_length(nx.DiGraph(graph)) + 1 >= LIMIT - (
            rng.random() < 0.3
        ):
            return graph


def seeded_change(rng):
    """The stored graph, and what one to three edits make of it, in any order."""
    before = valid_graph(rng, rng.sample(_NAMES, rng.randint(4, 5)))
    after = {name: list(below) for name, below in before.items()}
    for edit in rng.choices(
        (_close_cycle, _lengthen, _reverse, _reverse, _rename, _remove), k=rng.randint(1, 3)
    ):
        edit(rng, after)
    return before, {name: list(dict.fromkeys(after[name])) for name in rng.sample(list(after), len(after))}


def _edges(graph):
    return [(name, below) for name in graph for below in graph[name]]


def _new_name(rng, graph):
    return next(name for _ in range(99) if (name := f"{rng.choice(_NAMES)}{rng.randint(1, 9)}") not in graph)


def _close_cycle(rng, graph):
    if rng.random() < 0.5:
        graph |= {_new_name(rng, graph): [] for _ in range(2)}
    cycle = rng.sample(list(graph), 2)
    for name, below in zip(cycle, reversed(cycle), strict=True):
        graph[name].append(below)


def _lengthen(rng, graph):
    new, old = _new_name(rng, graph), rng.choice(list(graph))
    graph[new] = []
    graph[new if (is_above := rng.random() < 0.5) else old].append(old if is_above else new)


def _reverse(rng, graph):
    if edges := _edges(graph):
        name, below = rng.choice(edges)
        graph[name] = [other for other in graph[name] if other != below]
        graph[below].append(name)


def _rename(rng, graph):
    old, new = rng.choice(list(graph)), _new_name(rng, graph)
    graph[new] = graph.pop(old)
    for name, below in graph.items():
        graph[name] = [new if other == old else other for other in below]


def _remove(rng, graph):
    del graph[gone := rng.choice(list(graph))]
    for name, below in graph.items():
        graph[name] = [other for other in below if other != gone]


def as_person(name):
    """Flags for a user of its own, whose batch is nobody else's."""
    return [f"--as={name}", "--as-group=system:masters"]


def flux_diff(sandbox, owner, folder, objects):
    """`flux diff kustomization` on these objects. It exits with 1 for a difference, and 2 for an error."""
    folder.mkdir(exist_ok=True)
    (folder / "all.yaml").write_text(yaml.safe_dump_all(objects))
    namespace, name = owner.split("/")
    command = [tools.fetch("flux"), f"--kubeconfig={sandbox.plane.kubeconfig}", *as_person(namespace)]
    command += [
        "diff",
        "kustomization",
        name,
        f"--namespace={namespace}",
        f"--path={folder}",
        "--progress-bar=false",
    ]
    result = subprocess.run(
        command, capture_output=True, text=True, env={"HOME": str(sandbox.state)}, timeout=120, check=False
    )
    assert result.returncode < 2 or "denied the request" in result.stderr, result.stderr
    return result


def findings(output):
    """The warnings and the denials that a program printed, each as its object and its rule."""
    warnings = re.findall(r"^Warning: Kustomization (\S+): .*\[([a-z-]+)\]$", output, re.MULTILINE)
    return warnings, re.findall(r"denied the request: Kustomization (\S+): .*\[([a-z-]+)\]", output)
