"""What the store keeps of a repository's test runs, for all of its worktrees. Every method raises `StoreError`."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from ....models.board import Key
from ....models.findings import Finding
from ....models.runs import Run
from ....models.verifying.findings import status_of
from ....models.verifying.review import RunStatus, Verification
from ....models.wording import digest
from ...workspace.store import Store

_RESULTS, _ASKED, _RUN_FILES = "verify.results", "verify.asked", "verify.run-files"
_APPROVED, _TYPED, _LEFT_OUT = "verify.approved", "verify.typed", "land.left-out"
_MOST_KEPT = 500


def _name(key: Key) -> str:
    """A session moves to the main checkout's root when its worktree is removed."""
    return json.dumps(key[1:] if key.kind == "session" else key)


def _pair(tree: str, command: str) -> str:
    return digest(f"{tree} {command}")


class VerifyRecords:
    """It reads each topic once, so make a new one to see what has been written since."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def _results(self) -> dict[str, Any]:
        return self._store.recall(_RESULTS)

    @cached_property
    def _asked(self) -> dict[str, Any]:
        return self._store.recall(_ASKED)

    @cached_property
    def _run_files(self) -> dict[str, Any]:
        return self._store.recall(_RUN_FILES)

    @property
    def is_empty(self) -> bool:
        return not (self._results or self._asked)

    def _keep(self, topic: str, known: Mapping[str, Any], name: str, value: Mapping[str, object]) -> None:
        oldest = sorted(known, key=lambda each: known[each]["at"])[:-_MOST_KEPT]
        self._store.remember(topic, {**dict.fromkeys(oldest), name: value})

    def result(self, tree: str, command: str) -> Run | None:
        found = self._results.get(_pair(tree, command))
        return Run(**found["run"]) if found else None

    def keep_result(self, tree: str, run: Run, now: float) -> None:
        self._keep(_RESULTS, self._results, _pair(tree, run.command), {"run": run.model_dump(), "at": now})

    def keep_asked(self, key: Key, commands: Sequence[str], now: float) -> None:
        """The commands by which the item is judged from now on."""
        asked = {**self._asked.get(_name(key), {}), "commands": list(commands), "at": now}
        self._keep(_ASKED, self._asked, _name(key), asked)

    def keep_cross(self, key: Key, tree: str, findings: Iterable[Finding]) -> None:
        asked = self._asked[_name(key)]
        cross = {"of": [tree, asked["commands"]], "findings": [each.model_dump() for each in findings]}
        self._store.remember(_ASKED, {_name(key): {**asked, "cross": cross}})

    def asked(self, key: Key) -> list[str]:
        return list(self._asked.get(_name(key), {}).get("commands", ()))

    def verification(self, key: Key, tree: str, usual: Sequence[str]) -> Verification:
        """`usual` are its brief's or the settings' commands. One of them that has failed counts, whatever was asked."""
        asked = self.asked(key)
        wanted = asked or usual
        runs = {command: run for command in (*wanted, *usual) if tree and (run := self.result(tree, command))}
        runs = {command: run for command, run in runs.items() if command in wanted or run.failed}
        if not runs:
            return Verification(RunStatus.EXPIRED if asked else RunStatus.NOT_RUN)
        status = status_of(list(runs.values()), complete=all(command in runs for command in wanted))
        cross = self._asked.get(_name(key), {}).get("cross")
        return Verification(
            RunStatus.NOT_RUN if status is RunStatus.EXPIRED else status,
            tuple(runs.values()),
            max(self._results[_pair(tree, command)]["at"] for command in runs),
            tuple(Finding(**each) for each in cross["findings"]) if cross and cross["of"] == [tree, asked] else None,
        )

    def run_files_in(self, folder: str) -> dict[str, str]:
        """The digest of each untracked file that a run left in a checkout."""
        return dict(self._run_files.get(folder, {}).get("files", {}))

    def keep_run_files(self, folder: str, files: Mapping[str, str], now: float) -> None:
        if files != self.run_files_in(folder):
            self._keep(_RUN_FILES, self._run_files, folder, {"files": files, "at": now})

    def left_out(self) -> dict[int, str]:
        """Why a landing left work out, by the id of the verdict that accepted it."""
        return {int(verdict): reason for verdict, reason in self._store.recall(_LEFT_OUT).items()}

    def keep_left_out(self, reasons: Mapping[int, str | None]) -> None:
        self._store.remember(_LEFT_OUT, {str(verdict): reason for verdict, reason in reasons.items()})

    def approved(self) -> list[str]:
        return list(self._store.recall(_APPROVED))

    def unapproved(self, commands: Iterable[str]) -> list[str]:
        approved = set(self.approved())
        return [command for command in dict.fromkeys(commands) if command not in approved]

    def approve(self, commands: Iterable[str]) -> None:
        self._store.remember(_APPROVED, dict.fromkeys(commands, True))

    def withdraw(self, commands: Iterable[str]) -> None:
        self._store.remember(_APPROVED, dict.fromkeys(commands))

    def typed(self) -> list[str]:
        """The commands that the lead last gave for work that names none."""
        return list(self._store.recall(_TYPED).get("", ()))

    def keep_typed(self, commands: Sequence[str]) -> None:
        self._store.remember(_TYPED, {"": list(commands)})
