"""Each claim of a handoff, beside its evidence."""

from textual.content import Content

from ...models.board import Tone
from ...models.changes import Change
from ...models.findings import Place
from ...models.freeharness.claimed_runs import ClaimedRunStatus
from ...models.freeharness.detail import TaskDetail
from ...models.freeharness.guard import MARKS, GuardResult
from ...models.freeharness.handoff import ClaimedTest, Handoff
from ...models.freeharness.judging import claim_for, miscounted
from ...models.freeharness.scope import is_journal
from ...models.wording import counted
from ..claim_table import ClaimTable
from ..ink import Ink, claimed, ink, joined, refuted, toned, unchecked, verified
from ..sheet import Sheet

_MOST_FILES = 12
_RUN_STATUS = {ClaimedRunStatus.PASSED: verified, ClaimedRunStatus.FAILED: refuted, ClaimedRunStatus.NEVER: refuted}


def _stat(change: Change) -> Content:
    return ink(change.stat if change.kind == "modified" else f"{change.stat} {change.kind}", Ink.MUTED)


def _not_checked(detail: TaskDetail) -> Content:
    if not detail.in_flight:
        return unchecked("no longer checked")
    return unchecked(f"cannot check: {detail.checked.problem}" if detail.checked else "checking…")


def _files(table: ClaimTable, handoff: Handoff, detail: TaskDetail, guarded: GuardResult | None) -> None:
    paths = [path for path in handoff.files_changed if not is_journal(path)]
    place = Place(path=handoff.path, line=handoff.line_of("files_changed"))
    if guarded is None:
        table.row("files", claimed(f"{len(paths)} changed"), _not_checked(detail), place)
        return
    changes, faults = {change.path: change for change in guarded.charged}, dict[str, list[str]]()
    for failure in guarded.failures:
        faults.setdefault(failure.path, []).append(MARKS[failure.outcome])
    in_git = f"git: {len(changes)} changed"
    verdict = refuted(f"{in_git}, {len(faults)} wrong") if faults else verified(f"{in_git}, all in scope")
    if guarded.doubts and not faults:
        verdict = unchecked(f"{in_git}, cannot check {len(guarded.doubts)} more")
    table.row("files", claimed(f"{len(paths)} changed"), verdict, place)
    listed = sorted({*paths, *changes}, key=lambda path: (path not in faults, path))
    for path in listed[:_MOST_FILES]:
        evidence = refuted(", ".join(faults[path])) if path in faults else ink("✓", Ink.GOOD)
        name = ink(f" {path}", Ink.CLAIM if path in paths else Ink.BAD)
        table.row(
            "", name, joined(evidence, _stat(changes[path]) if path in changes else "", gap=" "), Place(path=path)
        )
    if len(listed) > _MOST_FILES:
        table.row("", ink(f" and {len(listed) - _MOST_FILES} more", Ink.MUTED), "")


def _results(handoff: Handoff, detail: TaskDetail) -> dict[ClaimedTest | str, Content]:
    """The result of the lead's run for each claim or command. A run that is only in the journal shows as unchecked."""
    last, evaluation = detail.last_run, detail.standing.evaluation
    results: dict[ClaimedTest | str, Content] = {}
    for told in evaluation.runs if evaluation and not last else ():
        claim = claim_for(told.command, handoff, len(evaluation.runs) if evaluation else 0)
        results[claim or told.command] = unchecked(f"the evaluation says: {told.summary}")
    for run in last.runs if last else ():
        claim, said = claim_for(run.command, handoff, len(last.runs) if last else 0), f"you ran: {run.summary}"
        if last and detail.differs_from(last.fingerprint):
            result = unchecked(f"{said}, before the last change")
        elif run.passed and claim and miscounted(claim, run.counts):
            result = toned(f"{said}, not as claimed", Tone.ATTENTION)
        else:
            result = verified(said) if run.passed else refuted(said if run.counts else f"you ran: {run.status}")
        results[claim or run.command] = result
    return results


def _run_status(detail: TaskDetail, index: int) -> Content:
    if detail.run_status is None:
        return unchecked("transcript: checking…")
    said = detail.run_status[index]
    if said is ClaimedRunStatus.OUTDATED:
        return toned(f"transcript: {said}", Tone.ATTENTION)
    return _RUN_STATUS.get(said, unchecked)(f"transcript: {said}")


def _tests(table: ClaimTable, handoff: Handoff, detail: TaskDetail) -> None:
    results, place = _results(handoff, detail), Place(path=handoff.path, line=handoff.line_of("tests_run"))
    for index, test in enumerate(handoff.tests_run):
        said = test.summary if test.result == "pass" and test.summary else f"{test.result}: {test.summary}".strip(": ")
        table.row("" if index else "tests", claimed(said), results.pop(test, unchecked("not run by you")), place)
        table.row("", "", _run_status(detail, index))
        table.across(ink(f"$ {test.command}", Ink.MUTED))
    for command, result in results.items():
        table.row("", ink("no claim", Ink.CLAIM), result)
        table.across(ink(f"$ {command}", Ink.MUTED))


def _draw_work_so_far(sheet: Sheet, detail: TaskDetail, guarded: GuardResult | None) -> None:
    sheet.heading("Work so far", "the handoff is being written" if detail.being_written else "no handoff to check")
    if guarded is None:
        sheet.field("files", _not_checked(detail))
        return
    sheet.field("files", f"{counted(len(guarded.own), 'file')} changed in its scope")
    for change in guarded.own[:_MOST_FILES]:
        sheet.field("", joined(change.path, _stat(change), gap="  "), target=Place(path=change.path))


def draw_claims(sheet: Sheet, detail: TaskDetail) -> None:
    handoff, guarded = detail.handoff, detail.checked.guarded if detail.checked else None
    if handoff is None:
        _draw_work_so_far(sheet, detail, guarded)
        return
    sheet.heading("Handoff", "stale: being rewritten" if detail.being_written else "")
    if stopped := handoff.blocked_reason or handoff.partial_output:
        sheet.field(handoff.status or "status", claimed(stopped), target=Place(path=handoff.path, line=handoff.line))
    table = ClaimTable(sheet)
    _files(table, handoff, detail, guarded)
    _tests(table, handoff, detail)
    citations = {concern for ruling in detail.brief.rulings for concern in handoff.citing(ruling.id)}
    for index, ruling in enumerate(detail.brief.rulings):
        cited = joined(*map(claimed, handoff.citing(ruling.id)), gap=" ") or ink("no deviation cited", Ink.CLAIM)
        rule = joined(ink(ruling.id, Ink.CODE), ruling.text, gap=" ")
        table.row("" if index else "rulings", cited, rule, Place(path=detail.brief.path, line=ruling.line))
    if detail.brief.rulings:
        table.across(
            ink("decisions that the brief made for the worker, who must cite any that it departs from", Ink.MUTED)
        )
    for index, concern in enumerate(concern for concern in handoff.concerns if concern not in citations):
        sheet.field("" if index else "concerns", claimed(concern))
