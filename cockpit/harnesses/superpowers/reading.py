"""Finding each run's folder, its plan, and its tasks' files."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from ....models.superpowers.ledger import read_ledger
from ....models.superpowers.run import PlanRun
from ....models.superpowers.task import TaskFiles
from ....models.superpowers.task_files import PlanText, read_plan, read_report, read_review
from ....models.wording import uncoloured
from ...api import Document, Files, Source, warning
from . import OLD_PLANS, OLD_SDD, PLANS, SDD

LEDGER, PLAN_PATH = "progress.md", "plan-path"
_PAPER = re.compile(r"task-(?P<task>(?:[a-z]+-?)?[0-9][0-9a-z.]*)-(?P<what>[\w.-]+)\.md", re.IGNORECASE)


def _first_line(document: Document) -> str:
    return uncoloured(document.text).strip().partition("\n")[0].strip()


def _papers(files: Files, folder: str, names: list[str]) -> Iterator[tuple[str, TaskFiles]]:
    paths: dict[str, dict[str, str]] = defaultdict(dict)
    for paper in filter(None, map(_PAPER.fullmatch, names)):
        paths[paper["task"]][paper["what"].lower()] = f"{folder}/{paper[0]}"
    for task, own in paths.items():
        saved = (path for what, path in own.items() if "review" in what and not re.search("fix|package|brief", what))
        papers = TaskFiles(
            files.load(own["brief"], read_plan) if "brief" in own else Source(""),
            files.load(own["report"], read_report) if "report" in own else Source(""),
            tuple(sorted((files.load(path, read_review) for path in saved), key=lambda review: review.modified or 0)),
        )
        if papers.sources:
            yield task, papers


def _inside(files: Files, named: str) -> str:
    return posixpath.normpath(named).removeprefix(f"{files.root}/")


def _plan(files: Files, named: str | None, folder_name: str) -> Source[PlanText]:
    """Loads a run's plan. An agent wrote the path, so one outside the root is not opened."""
    if named:
        path = _inside(files, named)
        plan = Source[PlanText](path) if path.startswith(("/", "../")) else files.load(path, read_plan)
        # A path in a worktree or on another machine, or a bare name, still tells which of the plans here is meant.
        name = re.split(r"[/\\]", path)[-1].removesuffix(".md")
        return plan if plan.exists or not (moved := _plan(files, None, name)).exists else moved
    usual = (files.load(f"{folder}/{folder_name}.md", read_plan) for folder in (PLANS, OLD_PLANS))
    return next((plan for plan in usual if plan.exists), Source(""))


def _run(files: Files, run_id: str, folder: str, *, flat: bool) -> PlanRun | None:
    names = files.names(folder)
    ledger, papers = files.load(f"{folder}/{LEDGER}", read_ledger), dict(_papers(files, folder, names))
    owner = files.load(f"{folder}/{PLAN_PATH}", _first_line)
    if not (ledger.exists or papers or owner.exists):
        return None
    claimed, problems = ledger.value.plan if ledger.value else None, owner.problems
    if owner.value and claimed and _inside(files, owner.value) != _inside(files, claimed):
        message = f"the ledger is that of {claimed}, and its folder belongs to {owner.value}"
        problems += (warning("wrong-plan", message, ledger.path, 1),)
    later = ledger.value.features[1:] if ledger.value else ()
    plans = {feature.name: _plan(files, feature.plan, run_id) for feature in later if feature.plan}
    plan = _plan(files, claimed or owner.value, run_id)
    return PlanRun(run_id, folder, ledger, plan, papers, flat, problems, later_plans=plans)


def read_runs(files: Files, previous: tuple[PlanRun, ...] | None) -> tuple[PlanRun, ...]:
    """Reads every run. An unchanged one is reused, with its cached results."""
    folders = {name: f"{SDD}/{name}" for name in files.folders(SDD)}
    found = [_run(files, name, folder, flat=False) for name, folder in folders.items()]
    found.append(_run(files, "sdd-flat" if "sdd" in folders else "sdd", SDD, flat=True))
    found.append(_run(files, "git-sdd" if found[-1] or "sdd" in folders else "sdd", OLD_SDD, flat=True))
    earlier = {run.folder: run for run in previous or ()}
    return tuple(earlier[run.folder] if earlier.get(run.folder) == run else run for run in found if run)
