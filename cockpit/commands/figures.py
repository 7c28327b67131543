"""Figures as a command prints them."""

from collections.abc import Callable

from harness_cockpit.cockpit.output import print_table
from harness_cockpit.models.measures import Figure, Meaning


def figure_words(figure: Figure, show: Callable[[float], str]) -> str:
    value, qualifier = figure.words(show)
    return f"{value} ({qualifier})" if qualifier else value


def print_meaning(meaning: Meaning) -> None:
    print_table(meaning.levels, indent="  ")
