"""The view of a plan with no ledger. On the public names alone."""

from ...api import Ink, Item, Place, Sheet, View, claimed, ink, progress_line
from .plan_items import ChecklistDetail

_UNTICKED = "Nothing in it is ticked. Agents often keep their own list, so it may be done, under way or not begun."


def _draw(item: Item, sheet: Sheet) -> None:
    plan = ChecklistDetail.of(item).checklist
    if item.progress:
        sheet.line(progress_line(item.progress, "ticked in the plan") if plan.is_ticked else ink(_UNTICKED, Ink.MUTED))
        sheet.blank()
    sheet.field("plan", ink(item.path, Ink.CODE), target=Place(path=item.path))
    if item.work and item.work.agents:
        sheet.field("sessions", ", ".join(dict.fromkeys(agent.session[:8] for agent in item.work.agents)))
    sheet.findings(item.findings)
    if plan.tasks:
        sheet.heading("Tasks")
        rows = [
            (
                ink(task.id, Ink.STRONG),
                task.title,
                claimed("done")
                if task.done
                else ink(f"{task.ticked}/{task.steps} steps" * bool(task.steps), Ink.MUTED),
            )
            for task in plan.tasks
        ]
        sheet.table((), rows, targets=[Place(path=item.path, line=task.line) for task in plan.tasks])
    sheet.notes(item.findings)


VIEW = View("Overview", _draw)
