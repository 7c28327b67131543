"""Figures as a command prints them."""

from collections.abc import Callable

from ...models.measures import Figure, Meaning
from ..output import print_table


def figure_words(figure: Figure, show: Callable[[float], str]) -> str:
    value, qualifier = figure.words(show)
    return f"{value} ({qualifier})" if qualifier else value


def print_meaning(meaning: Meaning) -> None:
    print_table(meaning.levels, indent="  ")
