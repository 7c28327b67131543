"""Keeps a board current: three workers for each root, a watcher that wakes them, and a slow check behind it."""

import threading
from collections.abc import Callable
from functools import partial

from harness_cockpit.cockpit.core.assembler import assemble
from harness_cockpit.cockpit.core.desk import Desk
from harness_cockpit.cockpit.core.reader import Reader
from harness_cockpit.cockpit.workspace.watcher import Watcher
from harness_cockpit.models.board import Board

# Seconds between readings when no event comes. They catch what a watch cannot see, such as a network drive.
JOURNAL_CHECK, EVIDENCE_CHECK, TRANSCRIPT_CHECK = 3.0, 30.0, 10.0
# Seconds of rest after a reading, so that busy agents cannot keep git or the transcripts running without pause.
JOURNAL_REST, EVIDENCE_REST, TRANSCRIPT_REST = 0.0, 0.25, 0.5


class _Worker:
    """Does one job on its own thread whenever it is woken. Many wakes collapse into one run."""

    def __init__(self, name: str, job: Callable[[], None], check: float, rest: float, stop: threading.Event) -> None:
        self._job, self._check, self._rest, self._stop = job, check, rest, stop
        self._woken = threading.Event()
        self.thread = threading.Thread(target=self._run, name=name, daemon=True)

    def wake(self) -> None:
        self._woken.set()

    def _run(self) -> None:
        while True:
            self._woken.wait(self._check)
            self._woken.clear()
            if self._stop.is_set():
                return
            self._job()
            self._stop.wait(self._rest)


class _LiveRoot:
    def __init__(self, reader: Reader, watcher: Watcher, publish: Callable[[], None], stop: threading.Event) -> None:
        self._reader, self._watcher, self._publish, self._stop = reader, watcher, publish, stop
        self.has_read = False

        def guarded(job: Callable[[], None]) -> Callable[[], None]:
            """A worker that died would leave a board that looks live."""
            return partial(reader.guarded, f"keep up ({job.__name__.lstrip('_')})", job)

        self.journals = _Worker("journals", guarded(self._read_journals), JOURNAL_CHECK, JOURNAL_REST, stop)
        self.evidence = _Worker("evidence", guarded(self._read_evidence), EVIDENCE_CHECK, EVIDENCE_REST, stop)
        self.transcripts = _Worker(
            "transcripts", guarded(self._read_transcripts), TRANSCRIPT_CHECK, TRANSCRIPT_REST, stop
        )
        self.workers = (self.journals, self.evidence, self.transcripts)

    def _read_journals(self) -> None:
        changed, first = self._reader.read_journals(), not self.has_read
        self.has_read = True
        self._publish()
        self._watcher.follow(self.journals.wake, self._reader.journal_folders)
        if changed or self._watcher.trouble:
            self.evidence.wake()
        if first:
            self.transcripts.wake()

    def _read_evidence(self) -> None:
        if self.has_read:
            self._reader.read_evidence()
            self._publish()
            self._watcher.follow(self.evidence.wake, self._reader.code_folders)

    def _scanned(self, share: float) -> None:
        # In steps of a twentieth, since each step builds a board.
        if self._reader.ledger is None and (step := int(share * 20) / 20) != self._reader.scanned:
            self._reader.scanned = step
            self._publish()

    def _read_transcripts(self) -> None:
        self._reader.read_transcripts(self._stop, self._scanned)
        self._publish()
        self._watcher.follow(self.transcripts.wake, self._reader.transcript_folders)


class LiveBoard:
    """Calls `deliver`, from a worker's thread, with each board that differs from the last."""

    def __init__(self, desk: Desk, deliver: Callable[[Board], object]) -> None:
        self._desk, self._deliver = desk, deliver
        self._last: Board | None = None
        self._publishing = threading.Lock()
        self._stop = threading.Event()
        self._watcher = Watcher(self._publish)
        self._roots = [_LiveRoot(reader, self._watcher, self._publish, self._stop) for reader in desk.readers]
        self._workers = [worker for root in self._roots for worker in root.workers]

    def start(self) -> None:
        self._watcher.start()
        for root in self._roots:
            root.journals.wake()
        for worker in self._workers:
            worker.thread.start()

    def refresh(self) -> None:
        for worker in self._workers:
            worker.wake()

    def stop(self) -> None:
        self._stop.set()
        self.refresh()
        self._watcher.stop()
        for worker in self._workers:
            # A slow git must not hold up quitting; the threads are daemons and write to no repository.
            worker.thread.join(1.0)

    def _publish(self) -> None:
        with self._publishing:
            if self._stop.is_set() or not any(root.has_read for root in self._roots):
                return
            board = assemble(self._desk.readers, self._desk.clock(), self._watcher.trouble)
            if board != self._last:
                self._last = board
                self._deliver(board)
