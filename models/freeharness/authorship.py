"""Finds who wrote the verdicts that a task's state depends on: the lead, its own worker, or someone unknown."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..activity import FileEdit
from ..burn import Dispatch
from ..document import Document
from ..findings import Finding, error
from ..log import RETURN, ActionOutcome, LogEntry
from ..roles import is_reviewer
from ..rounds import Round, Ruling
from ..transcripts.records import EditKind
from ..transcripts.verdict_lines import HANDOFF, SELF_APPROVED, verdict_lines
from ..value import Value
from .conduct import title_of
from .evaluation import Evaluation, record_digest
from .journals import Task
from .report import Fix, Report, Reviewed, read_report
from .standing import State, TaskStanding
from .verdict import EvaluationVerdict

Writing = tuple[Dispatch, FileEdit]
Deciding = Evaluation | Round | Reviewed | Ruling
_NAMES = {Evaluation: "lead evaluation", Round: "clean round", Reviewed: "clean review", Ruling: "ruling"}


class Authorship(Value):
    # Whether the log shows that the cockpit wrote the current evaluation; None until the log is read.
    evaluated_here: bool | None = None
    # The verdicts that its own worker wrote.
    self_approved: tuple[Finding, ...] = ()
    # You returned it, and an evaluation that you did not write accepts it.
    reversed: bool = False
    # The evaluation is in the cockpit's form, and repeats one that was written for another task or an earlier turn.
    copied: bool = False
    # `only_own_decisions` is set, and a verdict that the task depends on was not made in the cockpit.
    uncounted: bool = False

    @property
    def disputed(self) -> bool:
        return bool(self.self_approved) or self.reversed or self.copied or self.uncounted


class KnownAuthors(NamedTuple):
    """What the cockpit knows beyond the journals."""

    # By task. None until the log is read.
    log: Mapping[str, Sequence[LogEntry]] | None
    # Digests of every decision in the log.
    records: frozenset[str]
    only_own: bool
    # Since when a closed task counts as recent.
    recent_from: float


def writings_by_file(agents: Iterable[Dispatch]) -> dict[str, list[Writing]]:
    """The edits that hold a verdict or a handoff, oldest first, by the last two parts of their path."""
    found = defaultdict(list)
    for agent in agents:
        for edit in agent.activity.deciding_edits:
            found[file_key(edit.path)].append((agent, edit))
    return {key: sorted(own, key=lambda each: each[1].at) for key, own in found.items()}


def file_key(path: str) -> str:
    return "/".join(path.split("/")[-2:])


def _coded(agent: Dispatch, task: Task) -> bool:
    claimed = tuple(f"/{path}" for path in task.handoff.files_changed) if task.handoff else ()
    return any(edit.path.endswith(claimed) for edit in agent.activity.edits)


def _is_worker(agent: Dispatch, task: Task, workers: Sequence[Dispatch], writings: Sequence[Writing]) -> bool:
    """Whether the agent did the task's work. One that only evaluates it, or a lead that fixes a line, did not."""
    maker = next((each for each, edit in writings if HANDOFF in edit.verdicts), None)
    if maker and _coded(maker, task):
        sent_by_maker = maker.id == (agent.parent or agent.started_in) and not is_reviewer(agent)
        if agent.id == maker.id or sent_by_maker:
            return True
    handed_off, coded = maker is not None and maker.id == agent.id, _coded(agent, task)
    if agent.started_in != agent.id:
        return (coded or handed_off) and any(each.id == agent.id for each in workers)
    leads = agent.activity.spawns or any(edit.path.endswith(".brief.md") for edit in agent.activity.edits)
    return not leads and (handed_off or (coded and task.brief.path in agent.prompt))


def _signs(report: Report, event: Deciding) -> set[str]:
    """The lines by which an event is known in a transcript."""
    if isinstance(event, Round | Ruling):
        return set(report.verdict_lines.get(event.line, ()))
    end = min((each.line for each in report.events if each.line > event.line), default=None)
    own = (lines for at, lines in report.verdict_lines.items() if at >= event.line and (end is None or at < end))
    if isinstance(event, Reviewed):
        return {line for lines in own for line in lines}
    words = ("accept",) if event.verdict is EvaluationVerdict.ACCEPTED else ("return", "reject", "not accept")
    return {line for lines in own for line in lines if any(word in line for word in words)}


def _put_in(edit: FileEdit, signs: set[str]) -> list[str]:
    """The `signs` that an edit wrote. Changing only the end of a line, as `0/2` to `2/0`, counts as writing it."""
    ends = tuple(f" {line}" for line in edit.verdicts if " " in line and edit.lines)
    return [line for line in edit.verdicts if line in signs] or [sign for sign in signs if sign.endswith(ends)]


def _writer(report: Report, event: Deciding, writings: Sequence[Writing]) -> Dispatch | None:
    """The agent that wrote a verdict, if known. Rewriting a whole file is weak evidence: it repeats others' text."""
    signs, found = _signs(report, event), list[tuple[Dispatch, list[str]]]()
    fixed_since = any(isinstance(each, Fix) and each.line > event.line for each in report.events)
    for agent, edit in writings:
        whole = edit.kind is not EditKind.CHANGED and HANDOFF in edit.verdicts
        if (lines := _put_in(edit, signs)) and not (whole and (found or fixed_since)):
            found.append((agent, lines))
    if not found:
        return None
    # If the file says it more often than the transcripts do, someone else said it too, and perhaps last.
    in_file = Counter(line for lines in report.verdict_lines.values() for line in lines)
    shown = Counter(line for _, lines in found for line in lines)
    return found[-1][0] if any(shown[line] >= in_file[line] for line in found[-1][1]) else None


def _foreign(
    report: Report, standing: TaskStanding, own: Sequence[LogEntry], evaluated_here: bool
) -> Iterator[Deciding]:
    """The verdicts that a task's state depends on, and that the cockpit did not write."""
    if standing.evaluation and not evaluated_here:
        yield standing.evaluation
    review, records = standing.review, [entry.record or "" for entry in own]
    ours = {line for record in records for line in verdict_lines(record)}
    if (last := review.last_round) and last.open == 0 and ours.isdisjoint(_signs(report, last)):
        yield last
    if standing.state is State.APPROVED and not review.rounds:
        yield from [each for each in report.events if isinstance(each, Reviewed)][-1:]
    if (ruling := review.ruling) and not any(_says(record, ruling) for record in records):
        yield ruling


def _says(record: str, ruling: Ruling) -> bool:
    written = read_report(Document.decode("", record.encode(errors="replace"))).events
    return ruling.model_copy(update={"line": 1}) in written


def authorship_of(
    task: Task, known: KnownAuthors, workers: Sequence[Dispatch], writings: Sequence[Writing]
) -> Authorship:
    report, evaluation = task.report, task.standing.evaluation
    if known.log is None or report is None or not report.events:
        return Authorship()
    logged = known.log.get(task.id, ())
    own = [entry for entry in logged if entry.record and entry.outcome is not ActionOutcome.UNDONE]
    digest = evaluation.text_digest if evaluation else ""
    times = sum(isinstance(each, Evaluation) and each.text_digest == digest for each in report.events)
    here = bool(digest) and times <= sum(record_digest(entry.record or "") == digest for entry in own)
    foreign, findings = list(_foreign(report, task.standing, own, here)), []
    for event in foreign if writings else ():
        if (writer := _writer(report, event, writings)) and _is_worker(writer, task, workers, writings):
            what = _NAMES[type(event)]
            who = f"session {writer.id[:8]}" if writer.started_in == writer.id else title_of(writer)
            findings.append(
                error(SELF_APPROVED, f"its worker, {who}, wrote the {what} itself", report.path, event.line)
            )
    if not task.in_flight and any(entry.action == "close" and entry.outcome is ActionOutcome.DONE for entry in logged):
        return Authorship(evaluated_here=here)
    verdicts = [e.fields["verdict"] for e in own if "verdict" in e.fields and e.outcome is ActionOutcome.DONE]
    return Authorship(
        evaluated_here=here if evaluation else None,
        self_approved=tuple(findings),
        reversed=task.standing.accepted and not here and verdicts[-1:] == [RETURN],
        copied=bool(digest) and not here and (digest in known.records or times > 1),
        # The lead has seen whatever came before their own evaluation.
        uncounted=known.only_own and any(not (here and evaluation and e.line < evaluation.line) for e in foreign),
    )
