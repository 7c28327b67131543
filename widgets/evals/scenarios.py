"""A judged scenario: its figures, what the judges disagree on, and what the figures mean."""

from collections.abc import Sequence

from ...models.board import Item
from ...models.evals.items import ScenarioDetail
from ...models.evals.measurement import MEASURES, Dispute, Measurement
from ...models.measures import percent
from ..figures import draw_meaning, figure_text
from ..ink import Ink, claimed, fit, ink, joined, unchecked
from ..sheet import Page, Sheet, View

_NAME_WIDTH, _RUN_WIDTH = 17, 24


def _measurement(item: Item) -> Measurement | None:
    return item.detail.measurement if isinstance(item.detail, ScenarioDetail) else None


def _overview(item: Item, sheet: Sheet) -> None:
    if (measurement := _measurement(item)) is None:
        sheet.line(unchecked(item.findings[0].message if item.findings else "checking"))
        return
    sheet.heading("Figures", "with 95% intervals; the Meaning tab explains each")
    for name, each in MEASURES.items():
        figure = measurement.figures[name]
        text = joined(figure_text(figure, each.show), ink(each.cases if figure.n else "", Ink.MUTED), gap=" ")
        sheet.line(text, lead=fit(ink(each.meaning.name, Ink.MUTED), _NAME_WIDTH))
    if len(measurement.contestants) > 1:
        sheet.heading("Contestants")
        rows = [
            (ink(name), figure_text(figures["recall"], percent), figure_text(figures["precision"], percent))
            for name, figures in measurement.contestants.items()
        ]
        sheet.table(("", "recall", "precision"), rows)
    sheet.notes(item.findings)
    sheet.heading("The judges disagree", "heaviest first" * bool(measurement.disputes))
    if measurement.disputes:
        _disputes(measurement.disputes, sheet)
    elif compared := measurement.figures["alpha_nominal"].n:
        sheet.line(f"on none of the {compared:,} findings that several judged")
    else:
        sheet.line(unchecked("no finding was judged twice"))


def _disputes(disputes: Sequence[Dispute], sheet: Sheet) -> None:
    places = [each.opinions[0].place for each in disputes]
    pages = [Page(d.finding, _dispute, d, place.path, place.line) for d, place in zip(disputes, places, strict=True)]
    width = min(_RUN_WIDTH, max(len(each.finding) for each in disputes))
    sheet.listing(
        pages,
        lambda n: joined(
            fit(ink(disputes[n].finding), width),
            ink(disputes[n].tally, Ink.ATTENTION),
            ink(disputes[n].run, Ink.MUTED),
            disputes[n].title,
            gap="  ",
        ),
    )


def _dispute(item: Item, sheet: Sheet, dispute: Dispute) -> None:
    sheet.heading(dispute.finding, f"{dispute.run} · weight {dispute.weight:g}")
    if dispute.title:
        sheet.line(dispute.title)
    for each in dispute.opinions:
        said = joined("found " if each.found else "missed", claimed(each.evidence) if each.evidence else "", gap="  ")
        sheet.field(each.judge, said, target=each.place)


def _meanings(item: Item, sheet: Sheet) -> None:
    for each in MEASURES.values():
        sheet.heading(each.meaning.name)
        draw_meaning(sheet, each.meaning)


VIEWS = (View("Overview", _overview), View("Meaning", _meanings))
