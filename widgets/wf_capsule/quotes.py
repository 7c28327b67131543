"""A capsule's own lines, each leading to where it is written."""

import posixpath
from collections.abc import Sequence

from textual.content import Content

from ...models.findings import Place
from ...models.wf_capsule.state_file import StatedValue
from ..ink import Ink, ink
from ..sheet import Sheet


def where(place: Place) -> Content:
    return ink(posixpath.basename(str(place)), Ink.CODE)


def draw_entries(sheet: Sheet, entries: Sequence[StatedValue], most: int, lead: Content | None = None) -> None:
    lead = lead or ink("· ", Ink.MUTED)
    for entry in entries[:most]:
        sheet.line(entry.text, lead=lead, target=entry.place)
    if len(entries) > most:
        more = ink(f"and {len(entries) - most:,} more", Ink.MUTED)
        sheet.line(more, lead=" " * lead.cell_length, target=entries[most].place)
