"""Calls each subscriber when one of its folders changes. An event only means "read again"."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path

from .files import cause_of

_RETRY_SECONDS = 5
# A batch ends after this long without events, so that a file is seldom read between its truncation and its write.
_QUIET_MS, _LONGEST_BATCH_MS = 12, 50


def _batches(folders: Iterable[Path], until: threading.Event) -> Iterator[set[Path]]:
    """The paths that changed. A batch may be empty, and the first shows that the watch has started."""
    import watchfiles  # not needed for the first frame

    changes = watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=False,
        debounce=_LONGEST_BATCH_MS,
        step=_QUIET_MS,
        rust_timeout=100,
        yield_on_timeout=True,
        stop_event=until,
        # If this were True, watchfiles would also hide the error when the system has no watches left.
        ignore_permission_denied=False,
        raise_interrupt=False,
    )
    for batch in changes:
        yield {Path(path) for _, path in batch}


def _watchable(folder: Path) -> tuple[Path, int]:
    """The folder, or the nearest one above it that exists, with its inode: a folder made anew needs a new watch."""
    for candidate in (folder, *folder.parents):
        try:
            if candidate.is_dir():
                return candidate.resolve(), candidate.stat().st_ino
        except (OSError, ValueError):
            continue
    return Path(folder.anchor), 0


class Watcher:
    """Watches single folders, never trees: a recursive watch would take one for each folder of `node_modules`."""

    def __init__(self, on_health: Callable[[], None]) -> None:
        # Why events are not arriving; None while all is well.
        self.trouble: str | None = None
        self._on_health = on_health
        self._followers: dict[Callable[[], None], dict[Path, int]] = {}
        self._asked: dict[Callable[[], None], Mapping[Path, Path]] = {}
        self._found: dict[Callable[[], None], Mapping[Path, tuple[Path, int]]] = {}
        # The folders that changed since each subscriber last asked. For a missing subscriber they are unknown.
        self._changed_folders: dict[Callable[[], None], set[Path]] = {}
        self._lock = threading.Lock()
        self._restart = threading.Event()
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped = True
        self._restart.set()
        if self._thread.is_alive():
            self._thread.join()

    def follow(
        self, wake: Callable[[], None], folders: Iterable[Path], changed: Collection[Path] | None = None
    ) -> None:
        """Replaces the folders for which `wake` is called. Given `changed`, it looks only at those and at new ones."""
        known = {} if changed is None else self._found.get(wake, {})
        found = self._found[wake] = {
            folder: known[folder] if folder in known and folder not in (changed or ()) else _watchable(folder)
            for folder in folders
        }
        watchable = dict(found.values())
        with self._lock:
            self._asked[wake] = {folder: watched for folder, (watched, _) in found.items()}
            if self._followers.get(wake) != watchable:
                self._followers[wake] = watchable
                self._restart.set()

    def changed_folders(self, wake: Callable[[], None]) -> set[Path] | None:
        """The subscriber's folders that changed since it last asked. None when that is not known."""
        with self._lock:
            changed_folders, self._changed_folders[wake] = self._changed_folders.get(wake), set()
            asked = self._asked.get(wake, {})
        return (
            None
            if changed_folders is None or self.trouble
            else {folder for folder in asked if asked[folder] in changed_folders}
        )

    def forget(self, wake: Callable[[], None]) -> None:
        with self._lock:
            self._asked.pop(wake, None)
            self._found.pop(wake, None)
            self._changed_folders.pop(wake, None)
            if self._followers.pop(wake, None) is not None:
                self._restart.set()

    def _run(self) -> None:
        while True:
            with self._lock:
                self._restart.clear()
                followers = dict(self._followers)
            if self._stopped:
                return
            try:
                self._watch(followers)
            except FileNotFoundError:
                # A folder was removed between the reading and the watch. A new reading gives the current folders.
                self._wake(followers)
                self._restart.wait(0.1)
            except Exception as problem:  # watchfiles raises its own types, for one on a name that is not UTF-8
                self._report(cause_of(problem) if isinstance(problem, OSError) else str(problem))
                self._wake(followers)
                self._restart.wait(_RETRY_SECONDS)

    def _watch(self, followers: Mapping[Callable[[], None], Mapping[Path, int]]) -> None:
        folders = {folder for own in followers.values() for folder in own}
        if not folders:
            self._restart.wait()
            return
        # For a folder that has since been removed, watch its nearest existing parent.
        present = {_watchable(folder)[0] for folder in folders}
        readable = [folder for folder in present if os.access(folder, os.R_OK)]
        holding = folders.union(*(folder.parents for folder in folders))
        for count, paths in enumerate(_batches(readable or [Path("/")], self._restart)):
            if count == 0:
                if any(_watchable(folder)[0] not in present for folder in folders - present):
                    return  # the folder came back before the watch on its parent started
                # The watch is now running. Changes made before it started would otherwise be missed.
                self._report(None)
                self._wake(followers)
            elif paths:
                affected = paths | {path.parent for path in paths}
                for wake, own in followers.items():
                    if hit := affected & own.keys():
                        with self._lock:
                            self._changed_folders.get(wake, set()).update(hit)
                        wake()
            # A watch dies with its folder, and a new folder may be given the old one's inode.
            if not paths.isdisjoint(holding):
                return

    def _wake(self, followers: Iterable[Callable[[], None]]) -> None:
        """Wakes these subscribers to read everything, after a period with no watch."""
        with self._lock:
            self._changed_folders.clear()
        for wake in followers:
            wake()

    def _report(self, trouble: str | None) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self._on_health()
