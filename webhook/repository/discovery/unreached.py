"""The Flux objects in files that no cluster applies."""

import re
from collections.abc import Iterator

from webhook.kinds import APPLIER_KINDS, kind_of, spec_of
from webhook.model.kube.raw import ref_of
from webhook.repository.contents import Unreached
from webhook.repository.render.kustomization import is_kustomization
from webhook.repository.yaml.documents import Broken, read_documents
from webhook.repository.yaml.places import Place, SourceFile

_GROUPS = "|".join(re.escape(kind.group) for kind in APPLIER_KINDS)
_APPLIER = re.compile(rf"""apiVersion["']?: *["']?(?:{_GROUPS})/""")


def unreached_in(file: SourceFile) -> Iterator[Unreached]:
    if not _APPLIER.search(file.text) or is_kustomization(file):
        return
    for item in read_documents(file.text, file.name):
        if isinstance(item, Broken):
            if _APPLIER.search(item.text):
                yield Unreached("", "", Place(file.name, item.line))
        elif (kind := kind_of(item.value)) and spec_of(kind).reconciler:
            yield Unreached(kind.name, ref_of(item.value).removeprefix("/"), Place(file.name, item.line()))
