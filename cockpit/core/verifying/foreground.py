"""A run that an action makes while the lead watches. Its result counts like one from the queue."""

from collections.abc import Sequence
from contextlib import suppress

from ....models.board import Item
from ....models.errors import BadInput
from ....models.runs import Run
from ....models.verifying.items import place_of
from ....models.verifying.review import CodeState
from ..backend import Backend
from .running import keep_runs


class ForegroundRun:
    """Make it just before the commands start. Without git or a store it keeps nothing."""

    def __init__(self, backend: Backend, item: Item) -> None:
        self._backend, self._item, self.repository = backend, item, backend.repository_of(item.key)
        self._before: CodeState | None = None
        with suppress(BadInput):
            self._before = self.repository.state_of(place_of(item))

    def keep(self, runs: Sequence[Run]) -> None:
        commands, now = [run.command for run in runs], self._backend.clock()
        with suppress(BadInput):
            if runs and self._before:
                keep_runs(self.repository, self._item, self._before, runs, now)
                self.repository.records().keep_asked(self._item.key, commands, now)
