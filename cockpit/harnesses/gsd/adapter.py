"""Makes a row of each phase and quick task, and hands what new summaries say to the claims engine."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ... import api
from . import HARNESS, HOME
from .phases import WAITS, Phase, PhaseDetail, read_phase
from .reports import number_of, read_roadmap, read_summary

# By folder: when it last changed, and what is newly claimed in it.
Evidence = Mapping[str, tuple[float | None, api.Work]]
_TONES = {"done": api.Tone.GOOD, "in-progress": api.Tone.BUSY} | dict.fromkeys(WAITS, api.Tone.ATTENTION)


class Project(NamedTuple):
    roadmap: api.Source[dict[str, bool]]
    phases: list[Phase]
    quick: list[Phase]


def _work(phase: Phase, history: api.JournalHistory) -> api.Work:
    earlier = {each.path.rpartition("/")[2]: each for each in history.earlier}
    words = []
    for source in phase.summaries if history.since else ():
        before = earlier.get(source.path.rpartition("/")[2])
        old = {claim.name for claim in read_summary(before).claims} if before else set()
        claims = tuple(claim for claim in (source.value.claims if source.value else ()) if claim.name not in old)
        # What it says about tests can be held only against the transcript of the agent that wrote it.
        text = source.value.text if source.value and source.path in history.written and not before else ""
        if claims or text:
            words.append(api.Words(source.path, text, claims=claims, written=source.modified))
    return api.Work(words=tuple(words), since=history.since, goes_on=True)


def _item(phase: Phase, kind: str, state: str, evidence: Evidence | None, context: api.ItemContext) -> api.Item:
    sources = phase.sources
    modified = max((source.modified or 0.0 for source in sources), default=None)
    touched, work = (evidence or {}).get(phase.folder) or (modified, api.Work())
    is_recent = context.is_recent(touched)
    state = "idle" if state == "in-progress" and not is_recent else state
    findings = [problem for source in sources for problem in source.problems]
    if (check := phase.verification) and check.value and not phase.verdict:
        findings.append(api.info("unknown-layout", "could not read this: it has no `status:` line", check.path))
    for empty in [each for each in phase.summaries if each.value and not each.value.text.strip()][:1]:
        findings.append(api.info("unknown-layout", "could not read this: it is empty", empty.path))
    # A phase can have dozens of files. These are the ones that its agents are reading and writing.
    shown = [each.plan for each in phase.plans if not each.summary][:2]
    shown += [phase.verification, phase.uat]
    shown += [each for each in phase.summaries if any(each.path == words.path for words in work.words)]
    tabs = (each.journal(each.path.rpartition("/")[2][:-3]) for each in [*filter(None, shown)] or sources[-1:])
    plans = ((each.name, each.summary or each.plan, bool(each.summary)) for each in phase.plans)
    return api.Item(
        key=api.Key(context.root, HARNESS.name, kind, phase.name),
        title=phase.name,
        path=sources[-1].path if sources else phase.folder,
        state=state,
        tone=_TONES.get(state, api.Tone.WAITING),
        detail=PhaseDetail(plans=tuple((n, file.path, done) for n, file, done in plans if file), verdict=phase.verdict),
        need=WAITS.get(state) if is_recent and evidence is not None else None,
        progress=api.Progress(done=len(phase.summaries), total=len(phase.plans)) if phase.plans else None,
        findings=tuple(findings),
        journals=tuple(journal for tab in tabs for journal in tab),
        finished=state == "done",
        idle=state != "in-progress",
        updated=touched,
        work=work._replace(is_done=state == "done", queues_when_stopped=True),
    )


def _roadmap_item(roadmap: api.Source[dict[str, bool]], unplanned: Sequence[str], root: str) -> api.Item:
    ticks = roadmap.value or {}
    return api.Item(
        key=api.Key(root, HARNESS.name, "roadmap", "roadmap"),
        title=f"{api.counted(len(unplanned), 'phase')} not planned yet" if unplanned else "no phase is planned",
        path=roadmap.path,
        state="open",
        tone=api.Tone.WAITING,
        progress=api.Progress(done=sum(ticks.values()), total=len(ticks)) if ticks else None,
        journals=roadmap.journal("Roadmap"),
        idle=True,
    )


class GsdAdapter(api.Adapter[Project | None, Evidence]):
    def read(self, files: api.Files, previous: Project | None) -> Project | None:
        name = next((each for each in files.names(HOME) if each.lower() == "roadmap.md"), "ROADMAP.md")
        phases, quick = (
            [read_phase(files, f"{home}/{folder}") for folder in files.folders(home)]
            for home in (f"{HOME}/phases", f"{HOME}/quick")
        )
        phases.sort(key=lambda phase: api.natural_order(number_of(phase.name)))
        roadmap = files.load(f"{HOME}/{name}", read_roadmap)
        return Project(roadmap, phases, quick) if roadmap.exists or phases or quick else None

    def gather(self, journals: Project | None, context: api.EvidenceContext) -> Evidence:
        phases = {each.folder: each for each in (journals.phases + journals.quick if journals else ())}
        histories = api.journal_histories(context, {folder: phase.sources for folder, phase in phases.items()})
        return {folder: (history.touched, _work(phases[folder], history)) for folder, history in histories.items()}

    def items(
        self, journals: Project | None, evidence: Evidence | None, context: api.ItemContext
    ) -> Iterator[api.Item]:
        assert journals
        roadmap, phases, quick = journals
        ticks, rows = roadmap.value or {}, list[api.Item]()
        for at, phase in enumerate(phases):
            is_ticked = ticks.get(number_of(phase.name), False)
            later = sum(bool(each.summaries) for each in phases[at + 1 :])
            state = phase.state(is_ticked=is_ticked, is_left_behind=later >= (1 if is_ticked else 2))
            rows.append(_item(phase, "phase", state, evidence, context))
        for task in quick:
            state = task.state(is_ticked=False, is_left_behind=task is not quick[-1])
            rows.append(_item(task, "quick", state, evidence, context))
        yield from rows
        planned = {number_of(phase.name) for phase in phases}
        unplanned = [number for number, done in ticks.items() if not (done or number in planned)]
        if roadmap.problem:
            yield api.unreadable_item(context.root, HARNESS.name, "roadmap", roadmap.problem)
        elif not rows or (unplanned and all(row.finished for row in rows)):
            yield _roadmap_item(roadmap, unplanned, context.root)

    def views(self, item: api.Item) -> "Sequence[api.View]":
        from .view import OVERVIEW

        return (OVERVIEW,) if isinstance(item.detail, PhaseDetail) else ()


ADAPTER = GsdAdapter()
