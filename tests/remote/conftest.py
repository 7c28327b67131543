import pytest

from support.freeharness import hand_off
from support.repo import Repo
from support.sshd import Box


@pytest.fixture
def box(tmp_path, monkeypatch):
    server = Box(tmp_path / "box", monkeypatch)
    yield server
    server.stop()


@pytest.fixture
def there(box, capsys):
    """The repository `box:~/shop`, with one handoff that left its scope."""
    far = Repo.create(box.home / "shop", capsys)
    hand_off(far, files=("src/a.py", "db.py"))
    return far
