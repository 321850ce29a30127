"""A name in the source means one thing."""

import ast
from collections import Counter
from pathlib import Path


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name.lstrip("_")
        for file in (Path(__file__).parents[1] / "webhook").rglob("*.py")
        for node in ast.parse(file.read_text()).body
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []
