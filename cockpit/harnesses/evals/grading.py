"""Grades a transcript on disk against a case, and keeps the run."""

import os
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ....models.evals.cases import Cases, parse_cases
from ....models.evals.graders import LEADS_OUT
from ....models.evals.items import RunDetail
from ....models.evals.performance import read_performance
from ....models.evals.runs import graded, with_grades
from ...api import BadInput, Files, Plan, Unreadable, Workspace, errors, listed
from ...workspace.files import require_document
from ...workspace.transcripts.listing import open_transcript
from .saved_runs import plan_keeping, read_kept

_NAMES = ("cases.yaml", "evals/cases.yaml")


class Grading(NamedTuple):
    detail: RunDetail
    # The plan that saves the run.
    plan: Plan


def read_cases(path: Path) -> Cases:
    """Reads a cases file, or the cases file in a folder."""
    inside = (path / name for name in _NAMES if os.path.lexists(path / name))
    return parse_cases(require_document(Path(), str(next(inside, path))))


def _why_absent(folder: Path, path: str) -> str | None:
    real = Path(os.path.realpath(folder / path))
    if not real.is_relative_to(folder):
        return LEADS_OUT
    return None if os.path.exists(real) else "no such file"  # noqa: PTH110 - Path.exists raises on a name too long


def grade(workspace: Workspace, cases: Cases, name: str, transcript: Path, folder: Path, now: float) -> Grading:
    """Grades a transcript; `folder` is where the agent worked. Refuses a cases file with a schema error."""
    if faults := errors(cases.findings):
        raise BadInput(f"{faults[0]}" + "; `cockpit evals check` lists the rest" * (len(faults) > 1))
    case = next((case for case in cases.cases if case.id == name), None)
    if case is None:
        raise BadInput(f"no case {name} in {cases.path}; there is {listed([case.id for case in cases.cases], 5)}")
    if not folder.is_dir():
        raise Unreadable(str(folder), "no such folder")
    with open_transcript(str(transcript)) as file:
        performance = read_performance(file, str(transcript))
    placed = cases.model_copy(update={"path": _from(workspace.root, Path(cases.path))})
    why_absent = partial(_why_absent, folder.resolve())
    run = graded(placed, case, performance, _from(workspace.root, transcript), why_absent, now)
    kept = read_kept(Files(workspace.root, workspace.kept))
    return Grading(RunDetail(run=run, marks=with_grades(run, kept.grades)), plan_keeping(workspace, kept, run))


def _from(root: Path, path: Path) -> str:
    real = path.resolve()
    return str(real.relative_to(root) if real.is_relative_to(root) else real)
