"""What only a brief or a goal has: its ladder, its milestones, and what was agreed."""

from ...models.board import Item, Tone
from ...models.findings import Place
from ...models.oat.detail import ProjectDetail
from ...models.oat.goal import DELIVERED
from ...models.oat.ladder import finalization_blockers
from ...models.oat.progress import ProgressStatus
from ...models.oat.scopes import PLAN
from ..ink import Ink, as_told, fit, ink, joined
from ..sheet import Sheet

_NAME_WIDTH = 17


def draw_ladder(item: Item, sheet: Sheet) -> None:
    detail = ProjectDetail.of(item)
    sheet.line(
        ink("OAT's reviews and approvals, in order. A gate is an extra review that can stop the work.", Ink.MUTED)
    )
    for title, before in (("Before implementation", True), ("During implementation", False)):
        sheet.heading(title, detail.project.state.milestone or "")
        for rung in detail.ladder:
            if rung.before_implementation is before:
                sheet.line(as_told(rung.state, rung.tone), lead=fit(ink(rung.name), _NAME_WIDTH), target=rung.place)
    blockers = finalization_blockers(detail.project, detail.ladder)
    sheet.heading("Finalization", "waits for" if blockers else "nothing on record is in its way")
    for blocker in blockers:
        sheet.line(blocker, lead=ink("· ", Ink.MUTED))


def draw_milestones(item: Item, sheet: Sheet) -> None:
    project = ProjectDetail.of(item).project
    phases, plan = {phase.id: phase for phase in project.phases}, project.home.path(PLAN)
    for milestone in project.milestones:
        tone = {DELIVERED: Tone.GOOD, "planned": Tone.WAITING}.get(milestone.state, Tone.BUSY)
        sheet.heading(milestone.id, as_told(milestone.state, tone))
        own = [phases[name] for name in milestone.phases if name in phases]
        for phase in own:
            standing = project.standing_of(phase)
            said = joined(fit(as_told(standing, standing.tone), 15), phase.heading.name)
            sheet.field(phase.id, said, target=project.place_of(phase))
        for delivery in milestone.deliveries:
            status = as_told(delivery.status, Tone.GOOD if delivery.status == "at_endpoint" else Tone.BUSY)
            text = joined(delivery.id, status, ink(" ".join(delivery.links), Ink.CODE), gap="  ")
            sheet.field("delivery", text, target=Place(path=plan, line=milestone.line))
    if extracted := [phase for phase in project.phases if phase.standing is ProgressStatus.EXTRACTED]:
        sheet.heading("Extracted", "left out of the totals")
        for phase in extracted:
            moved = ink(f"→ {phase.entry.extracted_to if phase.entry else ''}", Ink.MUTED)
            sheet.field(phase.id, joined(phase.heading.name, moved, gap="  "), target=project.place_of(phase))


def draw_brief(item: Item, sheet: Sheet) -> None:
    project = ProjectDetail.of(item).project
    for passage in project.passages:
        sheet.heading(passage.title)
        for index, paragraph in enumerate(passage.paragraphs):
            sheet.line(paragraph, target=None if index else Place(path=project.home.path(PLAN), line=passage.line))
    if not project.passages:
        sheet.line(ink("The brief has no Goal, Outcomes, Decisions or Known Unknowns yet.", Ink.MUTED))
