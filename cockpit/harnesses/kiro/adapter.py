"""Finds Kiro's specs."""

from collections.abc import Iterator

from ...api import ChecklistAdapter, Files
from . import HARNESS, SPECS


class KiroAdapter(ChecklistAdapter):
    harness = HARNESS.name
    documents = ("requirements.md", "bugfix.md", "design.md")

    def folders(self, files: Files) -> Iterator[str]:
        for folder in (f"{SPECS}/{name}" for name in files.folders(SPECS)):
            yield folder
            # People sort specs into folders such as `done`.
            if self.checklist not in map(str.lower, files.names(folder)):
                yield from (f"{folder}/{name}" for name in files.folders(folder))


ADAPTER = KiroAdapter()
