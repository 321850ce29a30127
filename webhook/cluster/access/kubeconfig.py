"""Merging kubeconfig files and choosing a context, by kubectl's rules.

The merger in `kubernetes` takes `current-context` from the last file, where kubectl takes the first. It also
refuses an empty file, and expands a ~ that kubectl leaves alone.
"""

import os
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from webhook.errors import FluxwardError
from webhook.model.kube.raw import Json, entries, mapping

_SECTIONS = {"clusters": "cluster", "users": "user", "contexts": "context"}
_PATH_FIELDS = ("certificate-authority", "client-certificate", "client-key", "tokenFile")


class KubeconfigError(FluxwardError):
    """The message never quotes a file, which may hold a token."""

    def __init__(self, source: str, reason: str) -> None:
        super().__init__(f"cannot use the kubeconfig {source}: {reason}.")


@dataclass
class KubeContext:
    name: str
    namespace: str
    cluster: Json
    user: Json = field(repr=False)


@dataclass
class Kubeconfig:
    source: str
    """The paths, for messages."""
    current_context: str = ""
    sections: dict[str, dict[str, Json]] = field(default_factory=dict, repr=False)

    def choose(self, context: str | None = None, user: str | None = None) -> KubeContext | None:
        """The named context, else the current one. None if neither is set."""
        if not (name := context or self.current_context):
            return None
        chosen = self._named("contexts", name)
        cluster = self._named("clusters", _name(chosen.get("cluster")))
        if not isinstance(cluster.get("server"), str) or not cluster["server"]:
            raise KubeconfigError(self.source, f"the cluster of the context {name!r} has no server")
        # kubectl would go on without credentials if the user is missing. That only hides the mistake.
        user = user or _name(chosen.get("user"))
        namespace = _name(chosen.get("namespace")) or "default"
        return KubeContext(name, namespace, cluster, self._named("users", user) if user else {})

    def _named(self, section: str, name: str) -> Json:
        known = self.sections.get(section, {})
        if name not in known:
            others = f"Its {section} are: {', '.join(sorted(known))}" if known else f"It has no {section}"
            raise KubeconfigError(self.source, f"there is no {_SECTIONS[section]} {name!r}. {others}")
        return known[name]


def read_kubeconfig(named: str | None = None) -> Kubeconfig:
    """The named file, else the files in $KUBECONFIG, else ~/.kube/config. The first to set a thing wins."""
    listed = "" if named else os.environ.get("KUBECONFIG", "")
    merged = Kubeconfig(named or listed or "~/.kube/config")
    # kubectl leaves a ~ in $KUBECONFIG as it is, and so goes on to the next file.
    names = listed.split(os.pathsep) if listed else [os.path.expanduser(merged.source)]  # noqa: PTH111 (pathlib raises with no home)
    for name in filter(None, names):
        path = Path(name).absolute()
        document = _read(path, must_exist=bool(named))
        merged.current_context = merged.current_context or _name(document.get("current-context"))
        for section, key in _SECTIONS.items():
            found: dict[str, Json] = {}
            for entry in entries(document, section):
                if (entry_name := _name(entry.get("name"))) in found:
                    raise KubeconfigError(str(path), f"two {section} are named {entry_name!r}")
                found[entry_name] = _with_absolute_paths(mapping(entry, key), path.parent)
            merged.sections[section] = found | merged.sections.get(section, {})
    return merged


def _read(path: Path, *, must_exist: bool) -> Json:
    try:
        document = yaml.safe_load(path.read_bytes())
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not must_exist:
            return {}
        raise KubeconfigError(str(path), error.strerror or "it cannot be read") from None
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"line {mark.line + 1}" if mark else "it"
        raise KubeconfigError(str(path), f"{where} is not valid YAML") from None
    if not isinstance(document, dict | None):
        raise KubeconfigError(str(path), "it is not a mapping of clusters, users and contexts")
    return document or {}


def _with_absolute_paths(entry: Json, folder: Path) -> Json:
    """A relative path starts at the file that has it. An empty field counts as absent, as it does in Go."""
    result = {key: value for key, value in entry.items() if value not in (None, "")}
    for key in result.keys() & _PATH_FIELDS:
        result[key] = str(folder / str(result[key]))
    command = str(mapping(result, "exec").get("command", ""))
    if os.sep in command:  # a bare name is looked up on PATH
        result["exec"] = result["exec"] | {"command": str(folder / command)}
    return result


def _name(value: object) -> str:
    return "" if value is None else str(value)
