"""A temporary folder that is removed even if the cockpit is killed: a watcher then runs this module."""

import fcntl
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from .after_a_kill import after_a_kill

_PREFIX = "cockpit-scratch-"


def _remove(folder: Path) -> None:
    for parent, folders, _ in os.walk(folder):
        for inner in (Path(parent, name) for name in folders):
            with suppress(OSError):  # a build may leave read-only folders
                if not inner.is_symlink():
                    inner.chmod(0o700)
    shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned(folder: Path) -> None:
    """With the tests that still run in it."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if Path(process.cwd()).is_relative_to(folder) and "COCKPIT_RUN" in process.environ():
                process.kill()
    _remove(folder)


def remove_leftovers() -> None:
    """Those whose cockpit died together with its watcher. One that is in use is locked."""
    for folder in Path(tempfile.gettempdir()).resolve().glob(f"{_PREFIX}*"):
        with suppress(OSError), (folder / "in-use").open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not folder.is_symlink() and folder.stat().st_uid == os.getuid():
                _remove_abandoned(folder)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    remove_leftovers()
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    with after_a_kill(__name__, str(folder)):
        try:
            with (folder / "lock").open("wb") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                # Only now does it get the name that others look for.
                (folder / "lock").rename(folder / "in-use")
                yield folder
        finally:
            _remove(folder)


if __name__ == "__main__":
    _remove_abandoned(Path(sys.argv[1]))
