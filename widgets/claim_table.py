"""Claims on the left, their evidence on the right."""

from textual.content import Content

from ..models.findings import Place
from .ink import Ink, ink
from .sheet import LABEL_WIDTH, Sheet, Text


class ClaimTable:
    """A table of claims and evidence. The constructor draws its header."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        rest = sheet.width - LABEL_WIDTH - 2
        self._widths = (LABEL_WIDTH - 2, rest // 2, rest - rest // 2)
        self.row("", ink("claimed", Ink.MUTED), ink("evidence", Ink.MUTED))

    def row(self, label: str, claim: Text, evidence: Text, target: Place | None = None) -> None:
        self._sheet.columns((ink(label, Ink.MUTED), claim, evidence), self._widths, target=target)

    def across(self, text: Content) -> None:
        self._sheet.line(text, lead=" " * (LABEL_WIDTH + 1))
