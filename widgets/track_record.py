"""The workers' track record on a sheet."""

from collections.abc import Sequence

from ..models.track_record import ANY, MEASURES, NO_CASES, Group
from .figures import draw_meaning, figure_text
from .ink import Ink, ink
from .sheet import Sheet


def draw_track_record(groups: Sequence[Group], sheet: Sheet) -> None:
    if not groups:
        sheet.line(ink(NO_CASES, Ink.MUTED))
    for measure in MEASURES:
        sheet.heading(measure.meaning.name, measure.meaning.concept)
        rows = [
            (
                ink(group.tier, Ink.STRONG if group.task_class == ANY else Ink.MUTED),
                ink(group.task_class, Ink.MUTED if group.task_class == ANY else Ink.PLAIN),
                figure_text(figure, measure.show),
            )
            for group in groups
            if (figure := group.figures[measure.key]).n
        ]
        if rows:
            sheet.table(("tier", "class", "with its 95% interval"), rows)
        else:
            sheet.line(ink("No cases.", Ink.MUTED))
    for measure in MEASURES:
        sheet.heading(measure.meaning.name, "what it means")
        draw_meaning(sheet, measure.meaning)
