"""Keeps a board current: workers for journals, git and transcripts, and a watcher that wakes them."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ....models.board import Board
from ...workspace.git import GitError
from ...workspace.glance import glance_at_code
from ...workspace.watcher import Watcher
from ..backend import Backend
from ..reading.boards import board_of, merged
from ..reading.checkouts import Checkouts
from ..reading.reader import Reader
from .job import IDLE_SHARE, Job, affordable_pause

# Minimum seconds between readings when no event comes. Polling catches what a watch misses, as on a network drive.
JOURNAL_CHECK, EVIDENCE_CHECK, TRANSCRIPT_CHECK, WORKTREE_CHECK = 10.0, 30.0, 15.0, 30.0
# An edit outside every watched folder should show within 30 s, so the look for one may take more of a core.
CODE_CHECK, _CODE_SHARE = 24.0, 0.01
# Seconds of rest after a reading, so that busy agents cannot keep git or the transcripts running without pause.
JOURNAL_REST, EVIDENCE_REST, TRANSCRIPT_REST = 0.0, 0.25, 0.02
_FIRST_FRAME_SECONDS, _FRAME_SECONDS = 1.0, 0.03
# After this many writes within this many seconds, updates are batched so that keys stay responsive.
_STREAM_WRITES, _STREAM_SECONDS, _BATCH_SECONDS = 3, 1.0, 0.25
_FILES_IN_A_PASS, _PROGRESS_SECONDS = 100, 0.5


class _LiveRoot:
    """The journal worker and the git worker of one checkout."""

    def __init__(
        self,
        checkouts: Checkouts,
        reader: Reader,
        watcher: Watcher,
        publish: Callable[[], None],
        shown: threading.Event,
        checked: Callable[[], None],
        edited: Callable[[], None],
    ) -> None:
        """`checked` is called after each reading of git, and `edited` when the slow check finds changed code."""
        self._checkouts, self._reader, self._watcher, self._publish = checkouts, reader, watcher, publish
        self._shown, self._checked, self._edited = shown, checked, edited
        self._glance: int | None = None
        self.has_read = threading.Event()
        self._stop = threading.Event()
        self._all_due = self._published = 0.0
        self._changes = deque([0.0], maxlen=_STREAM_WRITES)
        self.journals = Job(reader, self._read_journals, JOURNAL_CHECK, JOURNAL_REST, self._stop)
        self.evidence = Job(reader, self._read_evidence, EVIDENCE_CHECK, EVIDENCE_REST, self._stop)
        # A job of its own, so that a journal write never waits for it.
        self._summaries = Job(reader, self._check_summaries, JOURNAL_CHECK, EVIDENCE_REST, self._stop)
        share = _CODE_SHARE if reader is checkouts.first else IDLE_SHARE
        code = Job(reader, self._check_code, CODE_CHECK, EVIDENCE_REST, self._stop, share=share)
        self.workers = (self.journals, self.evidence, self._summaries, code)

    def start(self) -> None:
        self.journals.wake()
        for worker in self.workers:
            worker.thread.start()

    def stop(self) -> None:
        self._stop.set()
        self.has_read.set()  # release any thread that waits for the first reading
        for worker in self.workers:
            worker.wake()
            self._watcher.forget(worker.wake)

    def reread(self) -> None:
        self._all_due = 0.0

    def read_wanted(self) -> None:
        if self._reader.summaries.outdated:
            self.journals.wake()

    def _read_journals(self) -> None:
        """Reads the folders that changed, and everything at long intervals. Finished work is read in small passes."""
        reader, changed_folders, started = (
            self._reader,
            self._watcher.changed_folders(self.journals.wake),
            time.monotonic(),
        )
        first, catching_up = not self.has_read.is_set(), reader.share_read is not None
        due, limits = started >= self._all_due, reader.limits
        everything = not catching_up and (changed_folders is None or due)
        changed = (
            self._read_everything() if everything else reader.read_journals(changed_folders or (), _FILES_IN_A_PASS)
        )
        if changed_folders is None and not everything:
            self.reread()
        caught_up = reader.share_read is None
        self.has_read.set()
        # Each restart of the watch wakes every checkout, most often for nothing.
        in_vain = changed_folders is None and not (first or due or catching_up or changed) and limits == reader.limits
        if not in_vain and (caught_up or changed_folders or started - self._published > _PROGRESS_SECONDS):
            self._publish()
            self._published = time.monotonic()
        if first:  # all other work would slow the first frame down
            self._shown.wait(_FIRST_FRAME_SECONDS)
        elif changed and not catching_up:  # and git would slow this one down
            self._stop.wait(_FRAME_SECONDS)
        if everything or (caught_up and (catching_up or changed_folders)):
            looked_at = None if everything or catching_up else changed_folders
            self._watcher.follow(self.journals.wake, reader.journal_folders, looked_at)
        if changed_folders is None and not first:
            self._summaries.wake()
        if not caught_up or not self._all_due:
            self.journals.wake()
        elif first or changed or self._watcher.trouble or not reader.settled:
            self.evidence.wake()
        if (first or changed) and not catching_up:
            self._rest_in_a_stream(started)

    def _read_everything(self) -> bool:
        started, cpu = time.monotonic(), time.thread_time()
        changed = self._reader.read_journals(None, _FILES_IN_A_PASS)
        self._all_due = started + affordable_pause(time.thread_time() - cpu, JOURNAL_CHECK - 1)
        return changed

    def _rest_in_a_stream(self, changed_at: float) -> None:
        self._changes.append(changed_at)
        if changed_at - self._changes[0] < _STREAM_SECONDS:
            self._stop.wait(_BATCH_SECONDS)

    def _check_summaries(self) -> None:
        if self._reader.summaries.check():
            self.journals.wake()

    def _check_code(self) -> None:
        with suppress(GitError):  # the reading of git reports it
            markers = [marker for harness, _ in self._reader.in_use() for marker in harness.markers]
            before, self._glance = self._glance, glance_at_code(self._reader.workspace.git(), markers)
            if self._glance != before:
                self.evidence.wake()
                self._edited()

    def _read_evidence(self) -> None:
        # Finished tasks can explain changes, so git is checked only once they are all read.
        if self.has_read.is_set() and self._reader.share_read is None:
            self._checkouts.read_evidence(self._reader)
            self._publish()
            self._checked()
            self._watcher.follow(self.evidence.wake, self._reader.code_folders)


class _LiveRepository:
    """Follows a repository's worktrees as they come and go, and its transcripts."""

    def __init__(
        self,
        checkouts: Checkouts,
        watcher: Watcher,
        publish: Callable[[], None],
        stop: threading.Event,
        shown: threading.Event,
    ) -> None:
        self._checkouts, self._watcher, self._show, self._stop = checkouts, watcher, publish, stop
        self._shown = shown
        self._claims = Job(checkouts.first, self._read_claims, EVIDENCE_CHECK, TRANSCRIPT_REST, stop)
        self._reviews = Job(checkouts.first, self._read_reviews, EVIDENCE_CHECK, TRANSCRIPT_REST, stop)
        self.first = self._root(checkouts.first)
        self._linked: dict[Reader, _LiveRoot] = {}
        self._changing, self._told = threading.Lock(), 0.0
        self._worktrees = Job(checkouts.first, self._read_worktrees, WORKTREE_CHECK, JOURNAL_REST, stop)
        # Rates are of whole minutes, so they change when the minute does.
        self._transcripts = Job(
            checkouts.first, self._read_transcripts, TRANSCRIPT_CHECK, TRANSCRIPT_REST, stop, each_minute=True
        )

    def _read_wanted(self) -> None:
        for root in self._roots:
            root.read_wanted()

    def _root(self, reader: Reader) -> _LiveRoot:
        def edited() -> None:
            self.first.evidence.wake()  # its tasks' code may be in any checkout

        return _LiveRoot(self._checkouts, reader, self._watcher, self._publish, self._shown, self._claims.wake, edited)

    def _publish(self) -> None:
        self._show()
        self._read_wanted()
        if self._checkouts.claims and self._checkouts.claims.pending:
            self._claims.wake()
        elif self._checkouts.pending:
            self._reviews.wake()

    @property
    def _roots(self) -> list[_LiveRoot]:
        return [self.first, *self._linked.copy().values()]

    @property
    def workers(self) -> list[Job]:
        own = (self._worktrees, self._transcripts, self._claims, self._reviews)
        return [*own, *(worker for root in self._roots for worker in root.workers)]

    def start(self) -> None:
        self._checkouts.wanted.on_added = self._read_wanted
        self.first.start()
        for worker in (self._worktrees, self._transcripts, self._claims, self._reviews):
            worker.wake()
            worker.thread.start()

    def reread(self) -> None:
        for root in self._roots:
            root.reread()

    def stop(self) -> None:
        with self._changing:
            for root in (self.first, *self._linked.values()):
                root.stop()

    def _after_the_first_board(self) -> None:
        self.first.has_read.wait()
        self._shown.wait(_FIRST_FRAME_SECONDS)

    def _read_worktrees(self) -> None:
        self._after_the_first_board()
        self._checkouts.read_worktrees()
        with self._changing:
            present = set(self._checkouts.linked)
            came, went = present - self._linked.keys(), self._linked.keys() - present
            for reader in went:
                self._linked.pop(reader).stop()
            for reader in () if self._stop.is_set() else came:
                self._linked[reader] = self._root(reader)
                self._linked[reader].start()
        self._watcher.follow(self._worktrees.wake, self._checkouts.worktree_folders)
        if came or went:
            self._transcripts.wake()
            self.first.evidence.wake()
            self._publish()

    def _scanned(self, share: float) -> None:
        if self._checkouts.ledger is None and time.monotonic() - self._told > _PROGRESS_SECONDS:
            self._checkouts.scanned, self._told = share, time.monotonic()
            self._publish()

    def _read_transcripts(self) -> None:
        self._after_the_first_board()
        before = self._checkouts.edited
        self._checkouts.read_transcripts(self._stop, self._scanned)
        for root in self._roots if self._checkouts.edited != before else ():
            root.evidence.wake()  # the new edits may show who made a change
        self._publish()
        self._watcher.follow(self._transcripts.wake, self._checkouts.transcript_folders)

    def _read_claims(self) -> None:
        if claims := self._checkouts.claims:
            claims.read()
            self._publish()
            self._watcher.follow(self._claims.wake, claims.folders)
        self._reviews.wake()

    def _read_reviews(self) -> None:
        self._after_the_first_board()
        self._checkouts.read_reviews()
        self._publish()

    def reread_reviews(self) -> None:
        self._reviews.wake()

    def reread_log(self) -> None:
        for root in self._roots:
            root.evidence.wake()


class LiveBoard:
    """Calls `deliver`, from a worker's thread, with each board that differs from the last."""

    def __init__(self, backend: Backend, deliver: Callable[[Board], object]) -> None:
        self._backend, self._deliver = backend, deliver
        self._last: Board | None = None
        self._publishing = threading.Lock()
        self._stop = threading.Event()
        # Whoever draws the boards may clear this before the start, and set it once the first is on the screen.
        self.shown = threading.Event()
        self.shown.set()
        self._watcher = Watcher(self._publish)
        self._repositories = [
            _LiveRepository(each, self._watcher, partial(self._publish, each), self._stop, self.shown)
            for each in backend.opened
        ]
        self._parts: dict[Checkouts, Board] = {}
        self._outdated: set[Checkouts] = set()

    @property
    def _workers(self) -> list[Job]:
        return [worker for repository in self._repositories for worker in repository.workers]

    @property
    def watcher(self) -> Watcher:
        return self._watcher

    def start(self) -> None:
        self._backend.use_summaries()
        self._watcher.start()
        for repository in self._repositories:
            repository.start()

    def refresh(self) -> None:
        for repository in self._repositories:
            repository.reread()
        for worker in self._workers:
            worker.wake()

    def reread_reviews(self) -> None:
        """After a test run has ended, or another cockpit has written to the store."""
        for repository in self._repositories:
            repository.reread_reviews()

    def reread_log(self) -> None:
        """After another process has logged a decision or a snooze."""
        for repository in self._repositories:
            repository.reread_log()

    def stop(self) -> None:
        self._stop.set()
        self.shown.set()
        for repository in self._repositories:
            repository.stop()
        self.refresh()
        self._watcher.stop()
        for worker in self._workers:
            # A slow git must not hold up quitting; the threads are daemons and write to no repository.
            if worker.thread.is_alive():
                worker.thread.join(1.0)

    def _publish(self, changed: Checkouts | None = None) -> None:
        """Rebuilds the changed repository's part, once for all callers that waited, and delivers a new board."""
        if changed:
            self._outdated.add(changed)
        with self._publishing:
            if self._stop.is_set() or not any(each.first.has_read.is_set() for each in self._repositories):
                return
            for checkouts in self._backend.opened:
                if checkouts in self._outdated or checkouts not in self._parts:
                    self._outdated.discard(checkouts)
                    self._parts[checkouts] = board_of(checkouts, self._backend.clock())
            board = merged(list(self._parts.values()), self._watcher.trouble)
            if board != self._last:
                self._last = board
                self._deliver(board)
