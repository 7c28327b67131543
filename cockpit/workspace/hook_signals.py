"""Reads the hooks' files as values."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from ...models.hooks.kinds import DELIVERED
from ...models.hooks.signals import Message, Signal
from .disk import Stamp
from .hook_files import HookFiles, file_name


def signals_of(files: HookFiles, agent: str) -> tuple[Signal, ...]:
    """A line that is cut or damaged is skipped. Raises `OSError`."""
    found = []
    for line in files.log_lines(agent):
        with suppress(msgspec.MsgspecError, TypeError, UnicodeError):
            found.append(msgspec.convert(list(Signal(**msgspec.json.decode(line))), Signal))
    return tuple(found)


class HookSignals:
    """Reads a log again only when it has changed. For one thread at a time."""

    def __init__(self, state: Path) -> None:
        self._files, self._known = HookFiles(str(state)), dict[str, tuple[Stamp, tuple[Signal, ...]]]()
        self.folders = frozenset(map(Path, (self._files.logs, self._files.outbox)))

    def read(self, agents: Iterable[str]) -> dict[str, tuple[Signal, ...]]:
        known = {}
        with suppress(OSError):
            logged = set(self._files.logged())
            for agent in (each for each in agents if logged and file_name(each) in logged):
                stamp, before = Stamp.of(Path(self._files.logs, file_name(agent)).stat()), self._known.get(agent)
                known[agent] = before if before and before[0] == stamp else (stamp, signals_of(self._files, agent))
        self._known = known
        return {agent: signals for agent, (_, signals) in known.items()}

    def messages(self) -> Iterator[Message]:
        """Those that were delivered to the agents last read, and then all that wait."""
        for agent, (_, signals) in self._known.items():
            yield from (Message(tuple(s.item), agent, s.text, s.at, True) for s in signals if s.kind == DELIVERED)
        with suppress(OSError):
            for each in self._files.pending().values():
                with suppress(msgspec.MsgspecError):
                    yield msgspec.convert([each.get(name) for name in ("item", "agent", "text", "at")], Message)
