"""Finds spec-kit's specs."""

import re
from collections.abc import Iterator

from ...api import ChecklistAdapter, Files
from . import HARNESS, HOME, SPECS

# A number, or a timestamp such as 20260131-093000.
_NUMBERED = re.compile(r"[0-9]{3,}-.")


class SpecKitAdapter(ChecklistAdapter):
    harness = HARNESS.name
    documents = ("spec.md", "plan.md")

    def folders(self, files: Files) -> Iterator[str]:
        is_installed = files.exists(HOME)
        for home in (SPECS, f"{HOME}/{SPECS}"):
            for name in files.folders(home):
                folder = f"{home}/{name}"
                if is_installed or (_NUMBERED.match(name) and self.checklist in map(str.lower, files.names(folder))):
                    yield folder


ADAPTER = SpecKitAdapter()
