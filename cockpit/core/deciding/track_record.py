"""The workers' track record, over everything that is open."""

from ....models.board import Board
from ....models.track_record import Group, Trial, track_record
from ..backend import Backend


def workers_record(backend: Backend, board: Board) -> list[Group]:
    """The track record of all open roots. Raises `StoreError`: without the log, failures would go uncounted."""
    trials: list[Trial] = []
    board = backend.whole(board)
    for reader in backend.readers:
        items = [item for item in board.items if item.key.root == str(reader.workspace.root)]
        for harness, _ in reader.in_use():
            trials += harness.adapter.trials(items, reader.workspace)
    return track_record(trials)
