"""Reads OpenSpec's `tasks.md` and counts checkboxes as OpenSpec does, but also through colour codes."""

import re
from functools import cached_property
from typing import NamedTuple

from .board import Progress
from .document import Document
from .value import Value
from .wording import COLOUR_CODE, uncoloured

# Boxes in fences and comments count too: OpenSpec will not let a stray fence hide real work.
_BOX = re.compile(
    r"[\s\ufeff]*+(?:[-*+]|[0-9]{1,9}[.)])\s*+"
    r"\[(?P<inside>\s*+(?P<mark>[^\s\]\U00010000-\U0010ffff])?\s*+)\](?P<text>.*)"
)
_INSIDE = re.compile(r"(?<=\[)(?<!\x1b\[)[^\]]*")
_ID = re.compile(r"[*_`]*(?:[Tt]ask )?([0-9]+[A-Za-z]*(?:\.[0-9]+[A-Za-z]*)*)[.:)]?[*_`]*[.:]?(?:\s+|$)")


class Box(NamedTuple):
    """One checkbox line of a task list."""

    line: int
    done: bool
    # Text, never a number: 1.10 is not 1.1.
    id: str | None
    text: str
    # A change can have several task files.
    path: str = ""


class TaskList(Value):
    """The checkboxes of a Markdown file, and the progress that they add up to."""

    boxes: tuple[Box, ...]

    @property
    def progress(self) -> Progress:
        return Progress(done=sum(box.done for box in self.boxes), total=len(self.boxes))

    @cached_property
    def _by_id(self) -> dict[str | None, list[Box]]:
        found: dict[str | None, list[Box]] = {}
        for box in self.boxes:
            found.setdefault(box.id, []).append(box)
        return found

    def boxes_of(self, task: str) -> list[Box]:
        return self._by_id.get(task, [])


def read_task_list(document: Document) -> TaskList:
    """Finds every checkbox line in a document, including those in code fences."""
    boxes = []
    for number, line in enumerate(uncoloured(document.text).split("\n"), 1):
        box = _BOX.match(line)
        is_link = box and box["text"].startswith(("(", "[")) and not box["inside"].isspace()
        if box and not is_link:
            text = box["text"].strip()
            named = _ID.match(text)
            task, text = (named[1], text[named.end() :]) if named else (None, text)
            boxes.append(Box(line=number, done=box["mark"] in ("x", "X"), id=task, text=text, path=document.path))
    return TaskList(boxes=tuple(boxes))


def ticked(line: str) -> str:
    """The line with its checkbox ticked. Colour codes are kept."""
    box = _BOX.match(uncoloured(line)) and _INSIDE.search(line)
    return f"{line[: box.start()]}x{''.join(COLOUR_CODE.findall(box[0]))}{line[box.end() :]}" if box else line
