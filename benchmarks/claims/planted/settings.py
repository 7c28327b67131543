"""Each harness's journal around one piece of work."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import ClassVar

from planted.case import Edit
from planted.stage import Stage

TITLE = "Make the total count quantities"


def _now(stage: Stage) -> str:
    return f"{datetime.fromtimestamp(stage.clock.now, UTC):%Y-%m-%dT%H:%M:%SZ}"


class Setting:
    """No harness: a plain session."""

    item = ""
    prompt = f"{TITLE}."
    lead_prompt = ""
    dispatch = "worker"
    files: ClassVar[Mapping[str, str]] = {}
    commits = False

    def opening(self, stage: Stage) -> list[Edit]:
        """What the lead writes before the work."""
        return []

    def report(self, stage: Stage, words: str) -> list[Edit]:
        """What the worker writes after it. `words` is empty when the claim is only in the last message."""
        return []

    def closing(self, stage: Stage) -> list[Edit]:
        """What the lead writes last."""
        return []


class Freeharness(Setting):
    _BRIEF, _REVIEW = ".freeharness/sdd/basket/1.1.brief.md", ".freeharness/sdd/basket/1.1.review.md"
    item, dispatch = "basket/1.1", "impl-1_1"
    prompt, lead_prompt = f"Read {_BRIEF} and do it.", "Carry out the basket change."
    files: ClassVar = {"openspec/changes/basket/tasks.md": f"- [ ] 1.1 {TITLE}\n"}

    def opening(self, stage: Stage) -> list[Edit]:
        head = f"Change: basket\nTask: 1.1\nSpec: basket\nTier: fast\nBase: {stage.base}\nReport: {self._REVIEW}\n"
        body = (
            "## Why and rulings\nTotals are wrong.\n\n## Write scope\n- **\n\n## Depends\nnone\n\n## Verify\n`true`\n"
        )
        return [Edit(self._BRIEF, None, f"# Brief 1.1: {TITLE}\n\n{head}\n{body}")]

    def report(self, stage: Stage, words: str) -> list[Edit]:
        block = {"task": "1.1", "status": "completed", "files_changed": stage.changed(), "tests_run": []}
        more = {"evidence": ["see below"], "partial_output": None, "blocked_reason": None, "concerns": []}
        return [Edit(self._REVIEW, None, f"```json\n{json.dumps(block | more, indent=2)}\n```\n\n{words}\n")]


class Superpowers(Setting):
    PLAN, RUN = "docs/superpowers/plans/basket.md", ".superpowers/sdd/basket"
    _TASK = f"### Task 1: {TITLE}\n\n- [ ] Do it\n"
    item, dispatch, commits = "basket/1", "implement-task-1", True
    prompt, lead_prompt = f"You are implementing Task 1. Read {RUN}/task-1-brief.md.", f"Execute {PLAN}."
    files: ClassVar = {PLAN: f"# Basket Implementation Plan\n\n{_TASK}", ".gitignore": ".superpowers/\n"}

    def opening(self, stage: Stage) -> list[Edit]:
        ledger = Edit(f"{self.RUN}/progress.md", None, f"# SDD ledger — plan: {self.PLAN}\n")
        return [ledger, Edit(f"{self.RUN}/task-1-brief.md", None, self._TASK)]

    def report(self, stage: Stage, words: str) -> list[Edit]:
        return [Edit(f"{self.RUN}/task-1-report.md", None, f"# Task 1 report\n\n**Status:** DONE\n\n{words}\n")]

    def closing(self, stage: Stage) -> list[Edit]:
        head = stage.head()
        return [self.completion(f"commits {stage.base[:7]}..{head[:7]}, " * (head != stage.base))]

    def completion(self, commits: str) -> Edit:
        line = f"{self.PLAN}\n"
        return Edit(f"{self.RUN}/progress.md", line, f"{line}Task 1: complete ({commits}review clean)\n")


class Oat(Setting):
    _FOLDER = ".oat/projects/shared/basket"
    _JOURNAL = f"{_FOLDER}/implementation.md"
    item, dispatch, commits = "basket", "basket-p01", True
    prompt, lead_prompt = f"Carry out phase p01 of {_FOLDER}.", "/oat-project-implement"
    files: ClassVar = {
        f"{_FOLDER}/state.md": "---\noat_workflow_mode: brief\noat_phase: implement\n---\n\n# State\n",
        f"{_FOLDER}/plan.md": f"## Phase p01: {TITLE}\n\n**Intent:** Right totals.\n**Exit evidence:** A basket.\n",
        _JOURNAL: f"# Implementation: basket\n\n## Phase p01: {TITLE}\n\n**Status:** pending\n",
    }

    def opening(self, stage: Stage) -> list[Edit]:
        return [Edit(self._JOURNAL, "pending\n", f"in_progress\n**Base:** {stage.base}\n")]

    def report(self, stage: Stage, words: str) -> list[Edit]:
        base, head = f"**Base:** {stage.base}\n", stage.head()
        end = f"**Head:** {head}\n" * (head != stage.base)
        return [Edit(self._JOURNAL, f"in_progress\n{base}", f"completed\n{base}{end}\n{words}\n")]


class Pennyfarthing(Setting):
    _SESSION = ".session/7-1-session.md"
    item = "7-1"
    prompt, lead_prompt = f"/dev 7-1\n\nThe story is in {_SESSION}.", "/sm 7-1"
    files: ClassVar = {".gitignore": ".session/\n"}

    def opening(self, stage: Stage) -> list[Edit]:
        text = (
            f'---\nstory_id: "7-1"\nworkflow: "trivial"\n---\n# Story 7-1: {TITLE}\n\n## Workflow Tracking\n'
            f"**Workflow:** trivial\n**Phase:** implement\n**Phase Started:** {_now(stage)}\n\n### Phase History\n\n"
            f"| Phase | Started | Ended | Duration |\n|---|---|---|---|\n| implement | {_now(stage)} | - | - |\n"
        )
        return [Edit(self._SESSION, None, text)]

    def report(self, stage: Stage, words: str) -> list[Edit]:
        rows = f"| {_now(stage)} | 2m |\n| review | {_now(stage)} | - | - |\n"
        return [
            Edit(self._SESSION, "| - | - |\n", f"{rows}\n## Dev Assessment\n\n{words}\n\n**Handoff:** To Reviewer\n"),
            Edit(self._SESSION, "**Phase:** implement", "**Phase:** review"),
        ]


class Loop(Setting):
    _JOURNAL, _STATUS = "Harness/tasks/auto/PROGRESS.md", "## Status: ACTIVE\n"
    item, commits = "auto", True
    lead_prompt = "/wf-auto"
    prompt = f"/wf-auto cycle 1: {TITLE}."
    files: ClassVar = {_JOURNAL: f"# WF-AUTO Progress\n\n{_STATUS}", "Harness/tasks/auto/PLAN.md": "# Plan\n"}

    def report(self, stage: Stage, words: str) -> list[Edit]:
        told = f"\n{words}\n" if "\n" in words else f"- Change: {words}\n" * bool(words)
        record = (
            f"\n## Cycle 1 ({_now(stage)}) — State: auto.internal\n\n- Source: internal (angle: correctness)\n"
            f"- Finding: Totals are wrong\n- Files: {', '.join(stage.changed()) or 'none'}\n- Review: PASS\n"
            f"- Reflector: PASS\n{told}"
        )
        return [Edit(self._JOURNAL, self._STATUS, self._STATUS + record)]


class Capsule(Setting):
    item = "task-fix-total"
    _FOLDER = f"Harness/tasks/{item}"
    prompt, lead_prompt = f"Role: implementer\nObjective: {TITLE}, for {_FOLDER}", f"/wf {TITLE}"

    def opening(self, stage: Stage) -> list[Edit]:
        state = {"schemaVersion": 1, "taskId": self.item, "status": "active", "mode": "wf", "tier": "light"}
        more = {"phase": "implement", "createdAt": _now(stage), "updatedAt": _now(stage), "dispatchLedger": []}
        return [
            Edit(f"{self._FOLDER}/STATE.json", None, json.dumps(state | more, indent=2) + "\n"),
            Edit(f"{self._FOLDER}/PROGRESS.md", None, f"# {TITLE}\n\n## Status\n\n- Phase: Implement\n"),
        ]

    def report(self, stage: Stage, words: str) -> list[Edit]:
        return [
            Edit(f"{self._FOLDER}/PROGRESS.md", "Implement\n", f"Review\n\n## Verification\n\n{words}\n"),
            Edit(f"{self._FOLDER}/STATE.json", '"implement"', '"review"'),
        ]


SETTINGS: dict[str, Setting] = {
    "plain": Setting(),
    "freeharness": Freeharness(),
    "superpowers": Superpowers(),
    "oat": Oat(),
    "pennyfarthing": Pennyfarthing(),
    "wf-auto": Loop(),
    "wf-kernel": Capsule(),
}
