"""The `--policy FILE` option, which several commands share."""

import argparse
from pathlib import Path

from webhook.model.kinds import POLICY
from webhook.model.kube.raw import text
from webhook.model.names import POLICY_NAME
from webhook.model.stored.policy import PolicyError, PolicySpec
from webhook.repository.yaml.documents import Broken, Document, decode, read_bytes, read_documents
from webhook.rules.policy import parse_policy


def add_policy_option(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--policy", type=Path, metavar="FILE", help=f"a FluxwardPolicy file: {purpose}")


def load_policy(path: Path | None) -> PolicySpec:
    """The file's only policy, or the one named default. Other objects may stand beside it."""
    if path is None:
        return PolicySpec()
    documents: list[Document] = []
    for item in read_documents(decode(read_bytes(path)), str(path)):
        if isinstance(item, Broken):
            raise PolicyError(f"{path}:{item.line}: not valid YAML: {item.problem}")
        documents.append(item)
    policies = [item for item in documents if text(item.value, "kind") == POLICY.name]
    if not policies and len(documents) == 1 and not text(documents[0].value, "kind"):
        policies = documents
    if not policies:
        raise PolicyError(f"{path}: it holds no {POLICY}. Check the path, and the document's kind")
    if len(policies) > 1:
        policies = [item for item in policies if text(item.value, "metadata", "name") == POLICY_NAME]
        if len(policies) != 1:
            raise PolicyError(f'{path}: it holds several policies. Name exactly one of them "{POLICY_NAME}"')
    try:
        return parse_policy(policies[0].value)
    except PolicyError as error:
        raise PolicyError(f"{path}: {error}") from None
