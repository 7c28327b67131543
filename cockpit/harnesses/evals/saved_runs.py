"""Graded runs in the user's state: a file for each run, and one for each grade of the lead's."""

from collections.abc import Mapping
from dataclasses import dataclass

from ....models.evals.graders import GraderResult
from ....models.evals.runs import (
    GRADE_SUFFIX,
    RUN_SUFFIX,
    EvalRun,
    Grade,
    is_newer,
    parse_grade,
    parse_run,
    with_grades,
)
from ...api import Edit, Files, Plan, Refused, Source, Workspace
from ...workspace import writes
from ...workspace.files import read_bytes
from . import KEPT

MOST_RUNS = 200


@dataclass(frozen=True)
class SavedRuns:
    """The saved runs and grades, by file name."""

    runs: Mapping[str, Source[EvalRun]]
    grades: Mapping[str, Source[Grade]]

    def waits(self, run: EvalRun) -> bool:
        return any(each.result is GraderResult.NOT_GRADED for each in with_grades(run, self.grades))


def read_kept(files: Files) -> SavedRuns:
    folder = f"{files.kept}/{KEPT}"
    names = files.names(folder) if files.kept else []
    runs = {name: files.load(f"{folder}/{name}", parse_run) for name in names if name.endswith(RUN_SUFFIX)}
    grades = {name: files.load(f"{folder}/{name}", parse_grade) for name in names if name.endswith(GRADE_SUFFIX)}
    return SavedRuns({name: source for name, source in runs.items() if source.exists}, grades)


def edit_of(workspace: Workspace, name: str, after: bytes | None) -> Edit:
    path = str(workspace.kept / KEPT / name)
    return Edit(path=path, before=read_bytes(workspace.root, path), after=after)


def refuse_newer(source: Source[EvalRun] | Source[Grade] | None) -> None:
    if source and source.problem and is_newer(source.problem):
        raise Refused("newer-version", f"{source.problem}")


def plan_keeping(workspace: Workspace, kept: SavedRuns, run: EvalRun) -> Plan:
    """The plan that saves a run. To make room it deletes the oldest runs and their grades, ungraded ones last."""
    name = run.name + RUN_SUFFIX
    refuse_newer(kept.runs.get(name))
    others = [(file, source.value) for file, source in kept.runs.items() if source.value and file != name]
    others.sort(key=lambda pair: (kept.waits(pair[1]), pair[1].at))
    dropped = dict(others[: max(0, len(others) + 1 - MOST_RUNS)])
    owners = tuple(each.name for each in dropped.values())
    grades = (file for file, source in kept.grades.items() if source.value and file.startswith(owners))
    return Plan(
        summary=f"kept {run.id}",
        edits=(edit_of(workspace, name, run.saved), *(edit_of(workspace, file, None) for file in (*dropped, *grades))),
        notes=tuple(
            f"{each.id} goes ungraded: only {MOST_RUNS} runs are kept" for each in dropped.values() if kept.waits(each)
        ),
        also_writable=str(workspace.kept),
    )


def keep(workspace: Workspace, plan: Plan) -> None:
    """Writes the plan into a private folder, bypassing the action log, which would hold every run for ever."""
    workspace.locations.state.mkdir(parents=True, exist_ok=True, mode=0o700)
    (workspace.kept / KEPT).mkdir(parents=True, exist_ok=True, mode=0o700)
    with writes.locked(workspace.root, plan):
        writes.write(workspace.root, plan)
