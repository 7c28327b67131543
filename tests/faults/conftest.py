import pytest

from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.demo.player import build_demo
from support.repo import Repo


@pytest.fixture
def demo(tmp_path, monkeypatch, capsys):
    """A repository with every harness in it, which is also the current folder."""
    root = build_demo(tmp_path.resolve() / "demo", harnesses()).stage.root
    monkeypatch.chdir(root)
    return Repo(root, capsys)
