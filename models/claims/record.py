"""What some agents did up to a moment: the evidence that a transcript gives."""

import math
import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from ..activity import FileEdit, TranscriptGap
from ..burn import Dispatch
from ..runners.commands import Role
from ..runners.output import EXIT_LINE
from ..runners.pasted import PASTED
from ..transcripts.records import EditKind
from ..transcripts.shell import git_call
from .locator import Locator
from .runs import StepRun, runs_in
from .work import CommandOutput, DiffLine

_SCRATCH = re.compile(r"(?:/private)?(?:/tmp|/var/tmp|/var/folders)(?:/|$)")
_BRINGING = ("merge", "cherry-pick", "pull", "rebase", "am")


def family(agent: Dispatch, agents: Sequence[Dispatch]) -> list[Dispatch]:
    """The agent, and all that it started, directly or not."""
    found = [agent]
    for each in found:
        found += [a for a in agents if (a.parent or a.started_in) == each.id != a.id and all(a is not b for b in found)]
    return found


class AgentRecord:
    def __init__(self, agents: Sequence[Dispatch], locator: Locator, until: float = math.inf) -> None:
        self.agents, self.locator, self.until = agents, locator, until

    @cached_property
    def steps(self) -> list[StepRun]:
        commands = (each for agent in self.agents for each in agent.activity.commands if each.at <= self.until)
        return sorted((run for command in commands for run in runs_in(command)), key=lambda run: run.at)

    @cached_property
    def runs(self) -> list[StepRun]:
        """The steps that may have checked the work."""
        return [run for run in self._unstashed if not self._is_astray(run)] if self.astray else self._unstashed

    @cached_property
    def astray(self) -> list[StepRun]:
        """The runs that do not count because they ran in a checkout that does not hold the work."""
        places = {self._checkout_at(folder) for folder in {run.step.folder for run in self._unstashed}} - {None}
        if all(self._holders.get(place) == -math.inf for place in places):
            return []
        return [run for run in self._unstashed if self._is_astray(run)]

    def _checkout_at(self, path: str | None) -> str | None:
        found = self.locator.locate(posixpath.normpath(path or ""))
        return found.checkout if found else None

    @cached_property
    def _holders(self) -> dict[str | None, float]:
        """Each checkout that has the work, and since when: it was edited there, or git brought it there."""
        found = {self._checkout_at(edit.path): -math.inf for edit in self.code_edits}
        for run in self.steps if found else ():
            if run.git_verb in _BRINGING and run.at > self.code_edits[0].at:
                found.setdefault(self._checkout_at(git_call(run.step).folder), run.at)
        return found

    def _is_astray(self, run: StepRun) -> bool:
        folder = run.step.folder or ""
        if not self._holders or run.purpose.role is Role.REMOTE or not (own := self._checkout_at(folder)):
            return False
        if self._holders.get(own, math.inf) < run.at:
            return False
        # It may be pointed at the work: `make -C ../retry test`.
        named = (self._checkout_at(posixpath.join(folder, word.rpartition("=")[2])) for word in run.step.words[1:])
        return not any(each and self._holders.get(each, math.inf) < run.at for each in named)

    @cached_property
    def _unstashed(self) -> list[StepRun]:
        """The runs, without those made while the work was stashed to see a test fail."""
        found, stashed = list[StepRun](), None
        for run in self.steps:
            if run.git_verb == "stash" and {"pop", "apply"} & set(run.step.words):
                found, stashed = found[:stashed], None
            elif run.git_verb == "stash" and not {"list", "show", "drop"} & set(run.step.words):
                stashed = len(found)
            elif run.purpose.role is not Role.NONE or run.summaries:
                found.append(self._with_log(run))
        return found

    def _with_log(self, run: StepRun) -> StepRun:
        """The run with the summaries from its log file, if its output was redirected and later read back."""
        logs = {*run.step.writes, *(word for each in run.filters if each.program == "tee" for word in each.words[1:])}
        for later in self.steps if logs and not run.summaries else ():
            if later.at > run.at and logs & set(later.step.writes):
                break
            told = tuple(each for each in later.command.result.summaries if each.tool != EXIT_LINE)
            if later.at > run.at and logs & set(later.step.words) and told:
                return run._replace(summaries=told, command=later.command)
        return run

    def is_scratch(self, path: str | None) -> bool:
        return bool(path and _SCRATCH.match(path) and not self.locator.locate(path))

    @cached_property
    def edits(self) -> list[FileEdit]:
        own = (edit for agent in self.agents for edit in agent.activity.all_edits if edit.at <= self.until)
        return sorted(own, key=lambda edit: edit.at)

    @cached_property
    def code_edits(self) -> list[FileEdit]:
        """The edits that can affect tests. A file that was created and then deleted is left out."""
        first, last = {e.path: e.kind for e in reversed(self.edits)}, {e.path: e.kind for e in self.edits}
        made = (EditKind.WRITTEN, EditKind.CREATED)
        return [
            edit
            for edit in self.edits
            if edit.kind is not EditKind.COMMENTS
            and not (first[edit.path] in made and last[edit.path] is EditKind.DELETED)
            and self.locator.code_file(edit.path)
        ]

    def edits_between(self, start: float, end: float = math.inf) -> list[FileEdit]:
        return [edit for edit in self.code_edits if start < edit.at < end]

    def name_of(self, edit: FileEdit) -> str:
        found = self.locator.locate(edit.path)
        return found.path if found else edit.path

    def diff_of(self, edit: FileEdit) -> DiffLine:
        return DiffLine(self.name_of(edit))

    @cached_property
    def gaps(self) -> list[TranscriptGap]:
        if not self.agents:
            return [TranscriptGap("no transcript of this work was found")]
        own = (gap for agent in self.agents for gap in agent.activity.gaps)
        found = [gap for gap in own if gap.at <= self.until and gap.reason != PASTED]
        for agent in self.agents:
            spawns = [at for at in agent.activity.spawns if at <= self.until]
            children = [each for each in self.agents if (each.parent or each.started_in) == agent.id != each.id]
            if len(spawns) > sum(bool(each.transcripts) for each in children):
                found.append(TranscriptGap("the transcript of a subagent is missing", spawns[-1]))
        return found

    def gap_after(self, moment: float = -1.0) -> str:
        """The reason for a gap in the record after `moment`; empty if the record is complete."""
        return next((gap.reason for gap in reversed(self.gaps) if gap.at > moment), "")

    def is_vouched_for(self, moment: float) -> bool:
        """Whether a person pasted a passing run after `moment` and after the last edit."""
        since = max([moment, *(edit.at for edit in self.code_edits[-1:])])
        gaps = (gap for agent in self.agents for gap in agent.activity.gaps)
        return any(gap.reason == PASTED and since < gap.at <= self.until for gap in gaps)

    def output_of(self, run: StepRun) -> CommandOutput:
        paths = tuple(
            path for agent in self.agents if run.command in agent.activity.commands for path in agent.transcripts
        )
        return CommandOutput(run.command.text, paths, run.command.result.sources)
