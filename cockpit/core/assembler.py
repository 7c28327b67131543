"""Builds the one `Board` that the screen and the commands consume."""

from collections.abc import Sequence

from harness_cockpit.cockpit.core.reader import Reader
from harness_cockpit.cockpit.core.recovery import interruption_finding
from harness_cockpit.models.board import Board, Item, Repository
from harness_cockpit.models.burn import spending_of
from harness_cockpit.models.triage import triaged


def items_of(reader: Reader, now: float) -> list[Item]:
    interrupted = {entry.key: entry for entry in reader.interrupted}
    items = []
    for item in reader.items(now):
        if entry := interrupted.get(item.key):
            findings = (interruption_finding(entry, item), *item.findings)
            item = item.model_copy(update={"findings": findings, "finished": False})
        items.append(triaged(item))
    return items


def assemble(readers: Sequence[Reader], now: float, watch_trouble: str | None = None) -> Board:
    repositories, items = [], []
    for reader in readers:
        own, ledger = items_of(reader, now), reader.ledger
        burns = (item.burn for item in own if item.burn)
        spending = spending_of(ledger, burns, now) if ledger and ledger.found else None
        root = str(reader.workspace.root)
        repositories.append(
            Repository(
                root=root,
                branch=reader.branch,
                limits=reader.limits,
                faulty=reader.faulty,
                spending=spending,
                scanned=None if ledger else reader.scanned,
            )
        )
        items += own
    return Board(repositories=tuple(repositories), items=tuple(items), watch_trouble=watch_trouble)
