import ast
from pathlib import Path

import pytest

from harness_cockpit.cockpit import api

HARNESSES = Path(__file__).parents[2] / "cockpit/harnesses"


@pytest.mark.parametrize("name", ["spec_kit", "kiro", "gsd", "beads"])
def test_it_uses_only_the_public_interface(name):
    nodes = [node for file in (HARNESSES / name).glob("*.py") for node in ast.walk(ast.parse(file.read_text()))]
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "api"}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert "harness_cockpit" not in ast.unparse(node)
        if isinstance(node, ast.ImportFrom) and node.level > 1:
            assert ast.unparse(node) == "from ... import api" or (node.level, node.module) == (3, "api")
            used |= {alias.name for alias in node.names if node.module}
    assert "Harness" in used
    assert used <= set(api.__all__)
