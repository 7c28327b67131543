"""The views of superpowers plans and tasks."""

from collections.abc import Sequence

from textual.content import Content

from ..models.board import Item, Tone
from ..models.findings import Place
from ..models.superpowers.entry import Entry, EntryKind
from ..models.superpowers.evidence import in_files_block, is_unplanned
from ..models.superpowers.items import PlanDetail, TaskDetail
from ..models.superpowers.task import State
from ..models.wording import counted, tokens
from .claim_table import ClaimTable
from .gauges import progress_line
from .ink import Ink, claimed, fit, ink, refuted, toned, unchecked, verified
from .review_sheets import (
    burned,
    draw_burn,
    draw_dispatches,
    draw_rounds,
    draw_ruling,
    draw_trend,
)
from .sheet import LABEL_WIDTH, Sheet, View

_MOST_FILES, _MOST_ENTRIES = 12, 300
_MEANINGS = {
    "Rulings": "decisions that the leading agent or you made",
    "Parked": "review findings left open on purpose",
    "Deferred": "minor findings, left for later",
}


def _in_git(detail: TaskDetail, *, briefly: bool = False) -> Content:
    span = detail.span
    if detail.task.commits is None:
        return unchecked("no commits named")
    if span is None:
        return unchecked("cannot check" + f": {detail.doubt}" * (not briefly) if detail.doubt else "not checked")
    if span.missing:
        return refuted(f"git has no {span.missing[0][:8]}")
    found = f"{counted(span.commits, 'commit')}, {counted(len(span.paths), 'file')}"
    return verified(found if briefly else f"git: {found}") if span.paths else refuted("nothing changed")


def _draw_entries(sheet: Sheet, title: str, entries: Sequence[Entry], path: str, *, labelled: bool) -> None:
    if entries:
        sheet.heading(title, " · ".join(filter(None, (str(len(entries)), _MEANINGS.get(title)))))
    for entry in entries[:_MOST_ENTRIES]:
        label = f"Task {', '.join(entry.tasks)}" if entry.tasks else "plan"
        gist = f"{entry.feature}: {entry.gist}" if entry.feature and labelled else entry.gist
        lead = fit(ink(label, Ink.MUTED), LABEL_WIDTH) if labelled else ink("· ", Ink.MUTED)
        place, ruling = Place(path=path, line=entry.line), entry.ruling
        if title != "Rulings" or ruling is None:
            sheet.line(gist, lead=lead, target=place)
            continue
        sheet.line(ruling.decision, lead=lead, target=place)
        for name, text in (
            ("why" if entry.kind is EntryKind.RULING else "on", ruling.finding),
            ("if wrong", ruling.cost),
        ):
            if text:
                sheet.line(ink(f"{name}: {text}", Ink.MUTED), lead=" " * lead.cell_length)
    if len(entries) > _MOST_ENTRIES:
        sheet.line(ink(f"and {len(entries) - _MOST_ENTRIES} more in the ledger", Ink.MUTED))


def _set_aside(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    return {
        "Rulings": [entry for entry in entries if entry.ruling],
        "Parked": [entry for entry in entries if entry.kind is EntryKind.PARKED],
        "Deferred": [entry for entry in entries if entry.kind is EntryKind.DEFERRED],
    }


def _task_row(item: Item, *, wide: bool) -> list[Content]:
    detail = TaskDetail.of(item)
    task, rounds = detail.task, len(detail.task.review.rounds)
    state = "reviewed" if task.state is State.COMPLETE and task.reviewed else task.state.replace("-", " ")
    row = [
        ink(task.id, Ink.STRONG),
        ink(task.title, Ink.MUTED if item.finished else Ink.PLAIN),
        toned(state, Tone.TENTATIVE if state == State.COMPLETE and item.finished else item.tone),
        _in_git(detail, briefly=True) if task.completion else Content(),
    ]
    burn = tokens(item.burn.cache_read or 0) if item.burn else ""
    return [*row, *[ink(str(rounds or ""), Ink.MUTED), ink(burn, Ink.MUTED)] * wide]


def draw_plan(item: Item, sheet: Sheet) -> None:
    assert isinstance(item.detail, PlanDetail)
    run, tasks, progress = item.detail.run, item.detail.tasks, item.progress
    if progress and progress.total:
        sheet.line(progress_line(progress, "complete, by the ledger"))
        sheet.blank()
    if run.plan.path:
        sheet.field("plan", ink(run.plan.path, Ink.CODE), target=Place(path=run.plan.path) if run.plan.exists else None)
    if counts := [f"{name.lower()} {len(each)}" for name, each in _set_aside(run.entries).items() if each]:
        sheet.field("set aside", " · ".join(counts))
    if burns := [each.burn.cache_read or 0 for each in (item, *tasks) if each.burn]:
        sheet.field("burn", burned(sum(burns)))
    sheet.findings(item.findings)
    if tasks and progress:
        wide = sheet.width >= 72
        sheet.heading("Tasks")
        rows = [_task_row(task, wide=wide) for task in tasks]
        header = ("", "", "", "commits", *("rounds", "burn") * wide)
        sheet.table(header, rows, targets=[task.key for task in tasks], right=(4, 5))
    sheet.notes(item.findings)


def draw_set_aside(item: Item, sheet: Sheet) -> None:
    assert isinstance(item.detail, PlanDetail)
    run = item.detail.run
    for title, entries in _set_aside(run.entries).items():
        _draw_entries(sheet, title, entries, run.ledger.path, labelled=True)
    if not sheet.rows:
        sheet.line(ink("The ledger has no rulings, and nothing parked or deferred.", Ink.MUTED))


def _lifecycle(item: Item, detail: TaskDetail) -> list[tuple[str, Tone]]:
    task = detail.task
    behind = {
        "briefed": task.papers.brief.exists,
        "reported": task.papers.report.exists,
        "reviewed": task.reviewed,
        "complete": False,
    }
    here = {State.PENDING: 0, State.IN_PROGRESS: 0, State.COMPLETE: 3}.get(task.state, 2 if task.review.held else 1)
    steps = [
        (name, Tone.GOOD if done and index < here else Tone.WAITING)
        for index, (name, done) in enumerate(behind.items())
    ]
    steps[here] = (f"{task.state.replace('-', ' ')} {item.badge}".strip(), item.tone)
    return steps


def _draw_claims(sheet: Sheet, detail: TaskDetail) -> None:
    task, span = detail.task, detail.span
    report, done = task.papers.report, task.completion
    if not (done or report.value or task.files):
        return
    sheet.heading("Claims")
    table = ClaimTable(sheet)
    if report.value:
        status = claimed(report.value.status) if report.value.status else ink("gives no status", Ink.MUTED)
        table.row("report", status, "", Place(path=report.path, line=report.value.line))
    if done:
        place, saved = Place(path=task.ledger_path, line=done.line), task.papers.reviews[-1:]
        table.row("commits", claimed(str(task.commits)) if task.commits else claimed(done.text), _in_git(detail), place)
        verdict = saved[0].value.approved if saved and saved[0].value else None
        heard = {True: claimed("approved"), False: refuted("its last saved review asks for fixes")}
        said = claimed("reviewed") if task.reviewed else ink("not stated", Ink.MUTED)
        table.row("review", said, unchecked("no verdict was saved") if verdict is None else heard[verdict], place)
    changed = span.paths if span else ()
    unplanned = [path for path in changed if is_unplanned(path, task.files)]
    for index, path in enumerate(task.files[:_MOST_FILES]):
        touched = any(in_files_block(each, [path]) for each in changed)
        evidence = verified("changed") if touched else ink("not changed" * bool(changed), Ink.ATTENTION)
        if not (changed or index):
            evidence = unchecked("no commits to check")
        table.row("" if index else "files", ink(path, Ink.CODE), evidence)
    for path in unplanned[:_MOST_FILES]:
        table.row("", ink("not planned", Ink.MUTED), ink(f"▲ {path}", Ink.ATTENTION))


def draw_task(item: Item, sheet: Sheet) -> None:
    detail = TaskDetail.of(item)
    task, review = detail.task, detail.task.review
    sheet.steps(_lifecycle(item, detail))
    if task.state is State.BLOCKED:
        sheet.heading("Blocked", sheet.hint("rule-in-ledger", "writes a ruling"))
        sheet.line(ink(task.blocker, Ink.BAD), target=task.place)
    if task.state is State.NEEDS_RULING:
        sheet.heading("Ruling due", sheet.hint("rule-in-ledger", "writes one"))
        sheet.line(ink("Its fix rounds are used up. A ruling decides what is still open.", Ink.MUTED))
    sheet.findings(item.findings)
    if review.ruling:
        draw_ruling(sheet, review.ruling, task.ledger_path)
    if last := review.last_round:
        draw_trend(sheet, review)
        if last.note:
            sheet.field(f"round {last.number}", last.note, target=Place(path=task.ledger_path, line=last.line))
    _draw_claims(sheet, detail)
    for title, entries in _set_aside([e for e in task.entries if not e.ruling or e.ruling != review.ruling]).items():
        _draw_entries(sheet, title, entries, task.ledger_path, labelled=False)
    if item.burn:
        sheet.heading("Burn")
        draw_burn(sheet, item.burn)
        draw_dispatches(sheet, item.burn)
    _draw_entries(sheet, "Ledger notes", task.of_kind(EntryKind.NOTE), task.ledger_path, labelled=False)
    sheet.notes([finding for finding in item.findings if finding.code != "outside-files"])


def draw_task_rounds(item: Item, sheet: Sheet) -> None:
    task = TaskDetail.of(item).task
    if task.reviewed and not task.review.held:
        sheet.line(ink("The ledger has no fix round for it, and no review was saved.", Ink.MUTED))
    else:
        draw_rounds(sheet, task.review, task.ledger_path)


PLAN_VIEWS = (View("Overview", draw_plan), View("Rulings", draw_set_aside))
TASK_VIEWS = (View("Overview", draw_task), View("Rounds", draw_task_rounds))
