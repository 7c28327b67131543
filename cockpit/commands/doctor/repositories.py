"""What the cockpit finds in the repositories, and watches there."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ....models.board import Board
from ....models.remote.address import Address
from ....models.remote.rows import MACHINE
from ....models.wording import clock_time, counted, listed
from ...core.backend import Backend
from ...core.reading.checkouts import Checkouts
from ...core.reading.reader import Reader
from .check import Health, HealthCheck
from .machine import watch_check

NO_WORK = "no journals or sessions"
_FIXES = {
    "git": "open a git repository that has a commit",
    "folders": "make the folder readable",
}


def _checkout_checks(backend: Backend, reader: Reader, board: Board, topic: str) -> Iterator[HealthCheck]:
    root = reader.workspace.root
    items = [item for item in board.items if item.key.root == str(root)]
    counts = Counter(backend.harness_of(item.key).label for item in items)
    found = ", ".join(f"{label} {counted(count, 'item')}" for label, count in counts.items())
    where = f"{root} on {reader.branch}" if reader.branch else str(root)
    if found or topic == "worktree":
        yield HealthCheck(topic, f"{where}: {found or 'no work of its own'}")
    else:
        fix = "start an agent here, or name a repository where one has worked; `cockpit status` says where it looked"
        yield HealthCheck(topic, f"{where}: {NO_WORK}", Health.MISSING, fix)
    for note in reader.unread(items) if topic != "worktree" else ():
        yield HealthCheck("not read", note, Health.MISSING)
    for item in items:
        for finding in (each for each in item.findings if each.code == "unreadable"):
            text = f"{finding.place or item.path}: {finding.message}"
            yield HealthCheck("unreadable", text, Health.PROBLEM, "correct the file, or restore it from git")
    for about, limit in reader.limits_by_topic.items():
        if about not in ("transcripts", "store"):
            fix = _FIXES.get(about, "this is a fault of the cockpit: please report it")
            yield HealthCheck("limit", limit, Health.MISSING if about == "git" else Health.PROBLEM, fix)


def _transcript_check(checkouts: Checkouts) -> HealthCheck:
    ledger, locations = checkouts.ledger, checkouts.first.workspace.locations
    if ledger and ledger.found:
        text = f"{counted(len(ledger.sessions), 'session')}, {counted(len(ledger.dispatches), 'subagent')}"
        return HealthCheck(
            "transcripts", text + f", {ledger.unreadable_lines} unreadable lines" * bool(ledger.unreadable_lines)
        )
    places = listed([str(folder) for folder in (*locations.claude, locations.codex)], 5)
    fix = "if the agents keep them elsewhere, set CLAUDE_CONFIG_DIR or CODEX_HOME"
    return HealthCheck("transcripts", f"none of this repository in {places}, so burn is unknown", Health.MISSING, fix)


def machine_check(address: Address, board: Board) -> HealthCheck:
    if failed := next((item.need for item in board.items if item.key.kind == MACHINE), None):
        fix = f"`ssh {address.host} cockpit --version` must work with no prompt"
        return HealthCheck("machine", f"{address}: {failed.reason}", Health.PROBLEM, fix)
    health, fix = Health.OK if board.items else Health.MISSING, f"`cockpit on {address} doctor` says more"
    return HealthCheck("machine", f"{address}: {board.headline}", health, fix)


def repository_checks(backend: Backend) -> Iterator[HealthCheck]:
    board, watched = backend.read_board(), set[Path]()
    for checkouts in backend.opened:
        for reader in checkouts.readers:
            yield from _checkout_checks(
                backend, reader, board, "repository" if reader is checkouts.first else "worktree"
            )
            watched |= reader.journal_folders | reader.code_folders
        yield _transcript_check(checkouts)
        for entry in checkouts.dismissals.entries:
            text = f"{entry.summary}, by {entry.who} at {clock_time(entry.at, backend.clock())}"
            yield HealthCheck("dismissed", text)
        watched |= checkouts.worktree_folders | checkouts.transcript_folders
    yield watch_check(sum(folder.is_dir() for folder in watched))
