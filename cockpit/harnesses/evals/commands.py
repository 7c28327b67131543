"""`cockpit evals`."""

import time
from pathlib import Path

import click

from ....models.evals.graders import GraderResult, asked
from ....models.evals.items import RunDetail
from ....models.evals.measurement import MEASURES, Measurement
from ....models.evals.soundness import check
from ....models.measures import percent
from ....models.preview import unified_diff
from ...api import (
    BadInput,
    Finding,
    Workspace,
    counted,
    errors,
    json_option,
    open_backend,
    print_json,
    print_table,
    say,
)
from ...commands.actions import command_for, refusals_as_json
from ...commands.figures import figure_words, print_meaning
from ...commands.workers import workers_command
from ...output import SCHEMA, dry_run_option, print_diff
from .actions import GradeRubric
from .results import Scenario, scenarios_under
from .saved_runs import keep

_PATH = click.Path(path_type=Path)
_LONGEST_ASK = 60


@click.group("evals")
def evals() -> None:
    """Grade eval cases, and measure judges and workers."""


evals.add_command(command_for(GradeRubric()))
evals.add_command(workers_command)


def _workspace(folder: Path | None = None) -> Workspace:
    return open_backend([folder] if folder else []).readers[0].workspace


def _print_finding(finding: Finding, indent: str = "") -> None:
    say(f"{indent}{finding.severity} {finding.code}: {finding}")


@evals.command("check")
@click.argument("paths", nargs=-1, required=True, metavar="CASES...", type=_PATH)
@json_option
def check_command(paths: tuple[Path, ...], as_json: bool) -> int:
    """Check cases files: their schema, and their fixtures against their own graders."""
    from .grading import read_cases

    files = [read_cases(path) for path in paths]
    findings = tuple(finding for cases in files for finding in check(cases))
    cases = [case for each in files for case in each.cases]
    fixtures, faults = sum(len(case.fixtures) for case in cases), len(errors(findings))
    if as_json:
        found = [finding.model_dump() for finding in findings]
        print_json(
            {"schema": SCHEMA, "valid": not faults, "cases": len(cases), "fixtures": fixtures, "findings": found}
        )
    else:
        for finding in findings:
            _print_finding(finding)
        checked = f"{counted(len(cases), 'case')} and {counted(fixtures, 'fixture')} in {counted(len(files), 'file')}"
        say(f"Checked {checked}: {counted(faults, 'error')}, {counted(len(findings) - faults, 'warning')}.")
    return 1 if faults else 0


@evals.command("grade")
@click.argument("cases", type=_PATH)
@click.argument("case")
@click.argument("transcript", type=_PATH)
@click.option("--workspace", "folder", type=_PATH, metavar="DIR", help="Where the agent worked. Default: this root.")
@dry_run_option
@json_option
def grade_command(cases: Path, case: str, transcript: Path, folder: Path | None, dry_run: bool, as_json: bool) -> int:
    """Grade a transcript against a case, and keep the run. Exit 0 only when every grader has passed."""
    from .grading import grade, read_cases

    workspace = _workspace()
    with refusals_as_json(as_json):
        detail, plan = grade(workspace, read_cases(cases), case, transcript, folder or workspace.root, time.time())
        if not dry_run:
            keep(workspace, plan)
    for note in plan.notes:
        say(f"note: {note}", aside=True)
    diff = unified_diff(plan.edits) if dry_run else []
    if as_json:
        preview = {"status": "dry-run", "diff": "\n".join(diff)} if dry_run else {}
        print_json({"schema": SCHEMA, "id": detail.run.id, **detail.public(), **preview})
    else:
        print_diff(diff)
        _print_run(detail)
    return 0 if detail.result is GraderResult.PASSED else 1


def _print_run(detail: RunDetail) -> None:
    def brief(text: str) -> str:
        return text if len(text) <= _LONGEST_ASK else text[: _LONGEST_ASK - 1] + "…"

    marks, run = detail.marks, detail.run
    print_table([(m.result.replace("-", " "), m.demand.kind, brief(asked(m.demand)), m.evidence) for m in marks])
    switches = (f"{key}: {run.about[key]}" for key in ("ablation", "provisional") if key in run.about)
    say(" · ".join((f"{run.id} {detail.result.replace('-', ' ')}", *switches)))
    if detail.waiting:
        say(f"Grade its rubric with L on the screen, or `cockpit evals rubric {run.id} --pass|--fail`.")


@evals.command("judges")
@click.argument("path", required=False, type=_PATH)
@click.option("--explain", is_flag=True, help="Say what each figure measures, how, and what it cannot tell.")
@json_option
def judges_command(path: Path | None, explain: bool, as_json: bool) -> int:
    """Precision, recall and judges' agreement, from Pennyfarthing's results. Exit 1 if a file is unreadable."""
    workspace = _workspace(path)
    root, start = workspace.root, path.resolve() if path else workspace.root
    scenarios = [Scenario(root, folder, workspace.locations.cache) for folder in scenarios_under(root, start)]
    measured = {each.folder: each.remembered() or each.measure() for each in scenarios}
    if not any(each.runs or each.findings for each in measured.values()):
        raise BadInput(f"no judge results in {start}: looked for runs/judge_N.json and run-N/score.yaml")
    if as_json:
        found = [{"path": folder, **measurement.public()} for folder, measurement in measured.items()]
        meanings = {name: {**each.meaning.public(), "n_counts": each.cases} for name, each in MEASURES.items()}
        print_json({"schema": SCHEMA, "scenarios": found, "meanings": meanings})
    else:
        for folder, measurement in measured.items():
            _print_measurement(folder, measurement)
        for measure in MEASURES.values() if explain else ():
            say(measure.meaning.name)
            print_meaning(measure.meaning)
        if not explain:
            say("Intervals are 95%. --explain says what each figure measures, and what it cannot tell.")
    return 1 if any(errors(each.findings) for each in measured.values()) else 0


def _print_measurement(folder: str, measurement: Measurement) -> None:
    say(f"{folder}: {counted(measurement.runs, 'run')}, {counted(measurement.verdicts, 'verdict')}")
    rows = [
        (each.meaning.name, f"over {each.cases}", figure_words(measurement.figures[name], each.show))
        for name, each in MEASURES.items()
    ]
    print_table(rows, indent="  ")
    if len(measurement.contestants) > 1:
        rows_each = [
            (contestant, *(f"{name} {figure_words(figure, percent)}" for name, figure in figures.items()))
            for contestant, figures in measurement.contestants.items()
        ]
        print_table(rows_each, indent="  ")
    if measurement.disputes:
        say(f"  The judges disagree on {counted(len(measurement.disputes), 'finding')}:")
        print_table([(d.run, d.finding, d.tally, d.title) for d in measurement.disputes], indent="    ")
    for finding in measurement.findings:
        _print_finding(finding, "  ")
    say()
