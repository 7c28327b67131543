import gc
import os
import re
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings

from support.demo import StillDemo
from support.repo import Repo
from support.terminal import Terminal

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# The snapshots show times of day.
os.environ["TZ"] = "UTC"
time.tzset()
# Pytest rewrites each test module's assertions, and every worker of every run would do so again.
sys.dont_write_bytecode = False
# As `cockpit` itself sets it.
gc.set_threshold(50_000, 10, 50)

_MEMORY, _ROOM = Path("/dev/shm"), 2**30
_numbers = count()
_NOT_PURE = {"tmp_path", "shop", "still_demo"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that asks for no folder, itself or through a fixture, is of pure functions."""
    for item in items:
        if _NOT_PURE.isdisjoint(item.fixturenames):
            item.add_marker("quick")


def pytest_collection_finish():
    """The modules and the tests stay to the end, so the collector need not walk them."""
    gc.freeze()


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    """A folder in memory, where git and SQLite cost less, if the machine has one that can also hold programs."""
    if not (
        os.access(_MEMORY, os.W_OK)
        and not os.statvfs(_MEMORY).f_flag & os.ST_NOEXEC
        and shutil.disk_usage(_MEMORY).free > _ROOM
    ):
        yield tmp_path_factory.getbasetemp()
        return
    folder = Path(tempfile.mkdtemp(prefix="pytest-", dir=_MEMORY)).resolve()
    yield folder
    with suppress(OSError):  # a failed test's files are in it
        folder.rmdir()


@pytest.fixture
def own_folder(request, scratch, tmp_path_factory):
    """Kept if the test fails. Pytest's own numbering lists all earlier tests' folders each time."""
    parent = tmp_path_factory.getbasetemp() if request.node.get_closest_marker("on_disk") else scratch
    name, failed = re.sub(r"\W", "_", request.node.name)[:24], request.session.testsfailed
    folder = parent / f"{name}-{next(_numbers)}"
    folder.mkdir()
    yield folder
    if request.session.testsfailed == failed:
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def tmp_path(own_folder):
    (own_folder / "tmp").mkdir()
    return own_folder / "tmp"


@pytest.fixture(autouse=True)
def empty_home(own_folder, monkeypatch):
    """No test sees the machine's own transcripts, state or git settings."""
    home = own_folder / "home"
    home.mkdir()
    for name in list(os.environ):
        if name.startswith(("GIT_", "OAT_", "COCKPIT_")) or name in (
            "NO_COLOR",
            "VISUAL",
            "EDITOR",
            "COLUMNS",
            "LINES",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    folders = {
        "CLAUDE_CONFIG_DIR": "claude",
        "CODEX_HOME": "codex",
        "XDG_CONFIG_HOME": "config",
        "XDG_STATE_HOME": "state",
        "XDG_CACHE_HOME": "cache",
    }
    for name, folder in folders.items():
        monkeypatch.setenv(name, str(home / folder))
    return home


@pytest.fixture
def repo(tmp_path, monkeypatch, capsys):
    """A real git repository with one commit, which is also the current folder."""
    made = Repo.create(tmp_path.resolve() / "shop", capsys)
    monkeypatch.chdir(made.root)
    return made


@pytest.fixture(scope="session")
def _built_demo(scratch):
    """Built by the first test that asks, so with that test's empty home."""
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        yield cache(lambda: StillDemo(Path(folder)))


@pytest.fixture
def still_demo(_built_demo):
    """The whole demo at `support.demo.NOW`, with no agent at work. The test may change it."""
    demo = _built_demo()
    demo.renew()
    return demo


@pytest.fixture
def terminal():
    # A socket's path must be short, and pytest's folders are not.
    with tempfile.TemporaryDirectory() as folder:
        made = Terminal(f"{folder}/socket")
        yield made
        made.tmux("kill-server")
