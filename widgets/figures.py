"""Figures on a sheet, with what they mean."""

from collections.abc import Callable

from textual.content import Content

from ..models.measures import Figure, Meaning
from .ink import Ink, fit, ink, remarked, unchecked
from .sheet import Sheet

_LEVEL_WIDTH = 13


def figure_text(figure: Figure, show: Callable[[float], str]) -> Content:
    value, qualifier = figure.words(show)
    return remarked(unchecked(value) if figure.value is None else ink(value, Ink.STRONG), qualifier)


def draw_meaning(sheet: Sheet, meaning: Meaning) -> None:
    for level, text in meaning.levels:
        sheet.line(text, lead=fit(ink(level, Ink.MUTED), _LEVEL_WIDTH))
