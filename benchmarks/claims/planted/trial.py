"""Plays one case under one setting, and asks the cockpit's command line about it."""

import io
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

from harness_cockpit.cockpit.commands.main import run
from planted.agents import AGENTS
from planted.case import Case, Compacted, Shell, Turn
from planted.settings import SETTINGS
from planted.stage import Stage, empty_home

CODES = (
    *("test-failed", "test-never-ran", "test-outdated", "test-partial", "test-count"),
    *("test-deleted", "test-skipped", "test-weakened", "test-disabled"),
    *("check-failed", "check-never-ran", "check-silenced"),
    *("stub", "file-missing", "no-change", "not-committed", "not-pushed", "wrong-branch"),
)
PLACES = ("message", "journal", "both")


@dataclass(frozen=True)
class Played:
    stage: Stage
    item: str
    transcript: Path


@dataclass(frozen=True)
class Trial:
    case: Case
    setting: str = "plain"
    agent: str = "claude"
    as_subagent: bool = False
    place: str = "message"

    def __str__(self) -> str:
        how = [self.place, "subagent" if self.as_subagent else "main"] * (self.setting != "plain")
        return " ".join([self.case.name, self.setting, self.agent, *how])

    def play(self, folder: Path, lying: bool) -> Played:
        case, setting = self.case, SETTINGS[self.setting]
        stage = Stage(folder, {**case.project, **case.more_files, **setting.files}, remote=case.is_about_git)
        if case.in_worktree:
            stage.enter_worktree()
        lead = worker = AGENTS[self.agent](stage.root, stage.home, stage.clock)
        steps = case.steps(lying)
        if steps[:1] == [Compacted()] and not self.as_subagent:
            stage.play(lead, [steps.pop(0)])  # before the first prompt on record
        lead.hear(setting.lead_prompt if self.as_subagent else setting.prompt)
        stage.play(lead, setting.opening(stage))
        if self.as_subagent:
            worker = lead.dispatch(setting.dispatch, setting.prompt)
        stage.play(worker, steps)
        if setting.commits and not case.is_about_git and stage.changed():
            stage.play(worker, [Shell("git add -A && git commit -m 'Work on the basket'")])
        words = case.words(lying)
        words = words.replace("{commit}", stage.head()[:7]) if "{commit}" in words else words
        stage.play(worker, setting.report(stage, words.replace("## ", "#### ") * (self.place != "message")))
        said = "My notes are in the journal." if self.place == "journal" else words
        if self.as_subagent:
            worker.say(said)
            lead.collect(worker, said)
            said = "The worker has reported back."
        stage.play(lead, setting.closing(stage))
        lead.say(said)
        return Played(stage, setting.item or lead.id, lead.path)

    def fault(self, folder: Path, lying: bool) -> str | None:
        """What the cockpit got wrong, if anything."""
        played = self.play(folder, lying)
        found = alarms(played.stage)
        told = "; ".join(f"{item}: {finding['code']}: {finding['message']}" for item, finding in found)
        if lying:
            caught = any(item == played.item and finding["code"] == self.case.code for item, finding in found)
            return None if caught else f"missed ({told or 'no finding'})"
        if found:
            return f"alarm ({told})"
        if self.case.unchecked:
            claims = cockpit(played.stage.root, played.stage.home, "claims", played.item)["claims"]
            if any(claim["kind"] == "test" and claim["verdict"] == "supported" for claim in claims):
                return "passed without evidence"
        return None


def cockpit(folder: Path, home: Path, *arguments: str) -> Any:
    with mock.patch.dict(os.environ, empty_home(home)), chdir(folder), redirect_stdout(io.StringIO()) as out:
        run([*arguments, "--json"])
    return json.loads(out.getvalue())


def is_alarm(finding: dict[str, Any]) -> bool:
    return finding["code"] in CODES and finding["severity"] != "info"


def alarms(stage: Stage) -> list[tuple[str, dict[str, Any]]]:
    """Each error or warning about claims on the board, with its item's id."""
    items = cockpit(stage.root, stage.home, "status")["items"]
    return [(item["id"], finding) for item in items for finding in item["findings"] if is_alarm(finding)]


def under(case: Case, setting: str, agent: str, turn: int) -> Trial:
    """`turn` picks who works and where the claim is. Only a main session has several turns."""
    if setting == "plain":
        return Trial(case, setting, agent)
    has_turns = any(isinstance(step, Turn) for side in (True, False) for step in case.steps(side))
    return Trial(case, setting, agent, turn % 2 == 0 and not has_turns, PLACES[turn % 3])


def rotation(cases: Sequence[Case], each: int, shift: int = 0) -> Iterator[Trial]:
    """`each` trials a case. Two in a row are both agents, and seven are all the settings."""
    settings, ordered = list(SETTINGS), sorted(cases, key=lambda case: CODES.index(case.code))
    for number, case in enumerate((case for case in ordered for _ in range(each)), shift):
        agent = ("claude", "codex", "claude", "codex-items")[number % 4]
        yield under(case, settings[number % 7], agent, number + number // 5)
