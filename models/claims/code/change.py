"""A changed file, and what can be wrong with the change."""

from typing import NamedTuple


class ChangedFile(NamedTuple):
    path: str
    # None where there is no such file.
    old: str | None
    new: str | None


class CodeFinding(NamedTuple):
    code: str
    # In plain words, with the test's or function's name, and without the path unless the whole file is meant.
    message: str
    path: str
    # The line in the new text; for removed code, where it was. None when the whole file is meant.
    line: int | None = None
    # The lines that it rests on, stripped, from either side.
    quotes: tuple[str, ...] = ()
    # The test or function that it is about.
    name: str = ""
