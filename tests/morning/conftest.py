import tempfile

import pytest

from support.morning import Morning


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The folder in which scratch checkouts are made."""
    folder = tmp_path.resolve() / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return folder


@pytest.fixture
def morning(repo, temporary):
    return Morning(repo)
