"""Files that are read as they are: telling a manifest from a template or other YAML, and what breaks one."""

import re
from typing import NamedTuple

from webhook.kinds import JUDGED_KINDS, kind_of
from webhook.kinds.claims import tenant_kind_of
from webhook.model.kube.raw import Json, dig, entries, mapping, text
from webhook.repository.contents import Cluster, Fault, FileRule, Skip
from webhook.repository.yaml.documents import Broken, Document, read_documents
from webhook.repository.yaml.places import Manifest, Place, SourceFile

_ACTION = re.compile(r"\{\{|\{%|<%")
_ACTION_ON_ITS_OWN_LINE = re.compile(r"^(\{\{|\{%|<%|#@)", re.MULTILINE)
_OBJECT = re.compile(r"""^[\s{-]*["']?apiVersion["']?\s*:""", re.MULTILINE)
_JUDGED_GROUP = re.compile("|".join(re.escape(f"{kind.group}/") for kind in JUDGED_KINDS))
_SOPS = re.compile(r"""^\s*["']?sops["']?:""", re.MULTILINE)
_ENCRYPTED = "ENC[AES256_GCM,"

# These look like a space and are none to YAML. They come with text pasted from a web page.
_NAMES = {"\t": "a tab", "\u00a0": "a no-break space", "\u202f": "a no-break space"}
_LOOKALIKES = "\u00a0\u2000-\u200d\u202f\u2060\u3000"
_ANY = re.compile(f"[\t{_LOOKALIKES}]")
# Where YAML needs a real space: in the indentation, after a list's dash, and around a key's colon.
_IN_SYNTAX = re.compile(
    rf"^[ -]*([\t{_LOOKALIKES}])(?=.*\S)|^[ -]*[\w./-]+(?::([{_LOOKALIKES}])|([{_LOOKALIKES}]):)",
    re.MULTILINE,
)
# The parser may notice such a line only at the next one, and may put the blame on the one before.
_LINES_AWAY = 2


def read_loose(file: SourceFile, content: str, cluster: Cluster, *, named: bool) -> Skip | None:
    """Add the file's objects to the cluster, or say why there were none. `named`: the user chose it."""
    items = list(read_documents(content, file.name))
    if _is_template(file, content, items):
        return Skip.TEMPLATE
    cluster.flux.learn_crds(content)
    used = False
    for item in items:
        if isinstance(item, Broken):
            if named or _JUDGED_GROUP.search(item.text):
                cluster.faults.append(broken_fault(file, item))
                used = True
        elif (kind := kind_of(item.value)) and not _identity_has(item.value, _ENCRYPTED):
            cluster.add(Manifest(kind, item.value, file, item))
            used = True
        elif (kind := tenant_kind_of(item.value)) and not _identity_has(item.value, _ENCRYPTED):
            cluster.others.append(manifest := Manifest(kind, item.value, file, item))
            manifest.move_to(text(item.value, "metadata", "namespace") or cluster.namespace)
    return None if used else Skip.SOPS if is_sops(content) else Skip.OTHER


def skip_reason(file: SourceFile) -> Skip | None:
    return read_loose(file, file.text, Cluster(file.name), named=False)


def glance(file: SourceFile) -> Skip:
    """What a file that no cluster applies looks like, without parsing it."""
    if _in_chart(file) or _ACTION_ON_ITS_OWN_LINE.search(file.text):
        return Skip.TEMPLATE
    if is_sops(file.text):
        return Skip.SOPS
    return Skip.NOT_APPLIED if _OBJECT.search(file.text) else Skip.OTHER


def faults_if_applied(file: SourceFile) -> list[Fault]:
    """What stops kustomize from reading the file as resources."""
    for item in read_documents(file.text, file.name, unique_keys=True):
        if isinstance(item, Broken):
            return [broken_fault(file, item)]
        if item.value and not (text(item.value, "kind") and dig(item.value, "metadata", "name")):
            if text(item.value, "kind").endswith("List"):
                continue
            if odd := find_odd_space(item.source.text):
                place = Place(file.name, item.source.first_line + odd.line - 1)
                return [Fault(FileRule.INVALID_FILE, f"it has no kind or no name: {odd.cause}.", place)]
            message = (
                "Flux would apply this, but it is not an object with a kind and a metadata.name. "
                "Move it, list the folder's files in a kustomization.yaml, or add it to .sourceignore."
            )
            return [Fault(FileRule.INVALID_FILE, message, Place(file.name, item.line()))]
    return []


def is_sops(content: str) -> bool:
    return _ENCRYPTED in content and bool(_SOPS.search(content))


def has_template_name(obj: Json) -> bool:
    return _identity_has(obj, "{{")


def broken_fault(file: SourceFile, item: Broken) -> Fault:
    odd = find_odd_space(item.text, near=item.line - item.first_line + 1)
    if odd:
        place = Place(file.name, item.first_line + odd.line - 1)
        return Fault(FileRule.INVALID_FILE, f"not valid YAML: {odd.cause}.", place)
    return Fault(FileRule.INVALID_FILE, f"not valid YAML: {item.problem}.", Place(file.name, item.line))


def _in_chart(file: SourceFile) -> bool:
    above = file.path.parents if file.path else ()
    return any(folder.name == "templates" and (folder.parent / "Chart.yaml").is_file() for folder in above)


def _is_template(file: SourceFile, content: str, items: list[Document | Broken]) -> bool:
    """Helm values and alert rules hold `{{` too, so it counts only where it breaks the YAML or is a name."""
    if not _ACTION.search(content):
        return False
    lines = content.split("\n")
    for item in items:
        if isinstance(item, Broken):
            near = "\n".join(lines[max(0, item.line - 3) : item.line + 1])
            if _ACTION.search(near) or _ACTION_ON_ITS_OWN_LINE.search(item.text):
                return True
        elif has_template_name(item.value):
            return True
    return _in_chart(file)


def _identity_has(obj: Json, mark: str) -> bool:
    names = (mapping(obj, "metadata"), *entries(obj, "spec", "dependsOn"))
    return any(mark in text(entry, key) for entry in names for key in ("name", "namespace"))


class OddSpace(NamedTuple):
    line: int
    cause: str


def find_odd_space(text: str, near: int | None = None) -> OddSpace | None:
    for match in _IN_SYNTAX.finditer(text):
        line = text.count("\n", 0, match.start()) + 1
        if near is None or abs(line - near) <= _LINES_AWAY:
            name = _name(match[1] or match[2] or match[3])
            return OddSpace(line, f"this line has {name} where YAML needs a space. Replace it")
    return None


def odd_space_in(word: str) -> str:
    """For a name or a key. Empty if it has none."""
    match = _ANY.search(word)
    return f"it holds {_name(match[0])}. Remove that, or type a plain space in its place" if match else ""


def _name(char: str) -> str:
    return _NAMES.get(char, f"the invisible character U+{ord(char):04X}")
