"""Reads a Markdown checklist. By default it counts checkboxes as OpenSpec does, but also through colour codes."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from .board import Progress
from .document import Document
from .markdown import Line, Markdown, is_bullet, plain, without_bullet
from .value import Value
from .wording import COLOUR_CODE, uncoloured

# Boxes in fences and comments count too: OpenSpec will not let a stray fence hide real work.
_BOX = re.compile(
    r"[\s\ufeff]*+(?:[-*+]|[0-9]{1,9}[.)])\s*+"
    r"\[(?P<inside>\s*+(?P<mark>[^\s\]\U00010000-\U0010ffff])?\s*+)\](?P<text>.*)"
)
_INSIDE = re.compile(r"(?<=\[)(?<!\x1b\[)[^\]]*")
_ID = re.compile(r"[*_`]*(?:[Tt]ask )?([0-9]+[A-Za-z]*(?:\.[0-9]+[A-Za-z]*)*)[.:)]?[*_`]*[.:]?(?:\s+|$)")
_LETTERED_ID = re.compile(r"[*_`\[]*+([A-Z]{1,5}-?[0-9]++(?:[.-]?[0-9A-Za-z]{1,3}\b)*+)[*_`\].:)]*+(?:\s+|$)")
_STAR = re.compile(r"\\?\*(?:\s+|(?=[0-9])(?!.*\*))")
_TICKS = frozenset("xX✓✔✅☑√")
_HEADING_TASK = re.compile(
    r"[^\w\[]{0,4}(?:\[.\] )?(?:Task )?\[?(T-?[0-9]++(?:[.-]?[0-9a-z]{1,3}\b)*+)[\s\]:：.·—–-]*+(.*)"
)
_HEADING_MARK = re.compile(r"\[([ xX~/✓✔-])\]")
_SAYS_DONE = re.compile(r"[✅✔✓]|[(\[—–-] ?(?:DONE|COMPLETED?)\b|(?i:[(\[](?:done|completed?)[)\]])")
_STATUS_DONE = re.compile(r"(?i)\W*status\W*(?:[✅✔✓]|x\]|(?:done|completed?)\b)")
_NOT_TASKS = re.compile(r"(?i)checklist|criteria|definition of done|completeness|^(?:notes|legend|format)\b")


class Box(NamedTuple):
    """One checkbox line of a task list."""

    line: int
    done: bool
    # Text, never a number: 1.10 is not 1.1.
    id: str | None
    text: str
    # A change can have several task files.
    path: str = ""
    # The rest is filled in only by a `detailed` reading. The mark is empty for a blank box.
    mark: str = ""
    # A star follows the box.
    optional: bool = False
    indent: int = 0
    # The title of the heading above it.
    section: str = ""
    # The bullets beneath it, each with its wrapped lines joined.
    details: tuple[Line, ...] = ()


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


def _box_in(line: str) -> re.Match[str] | None:
    box = _BOX.match(line)
    is_link = box and box["text"].startswith(("(", "[")) and not box["inside"].isspace()
    return None if is_link else box


def _with_details(box: Box, below: list[Line]) -> Box:
    text, details = box.text, list[Line]()
    for line in below:
        if not line.text.strip():
            continue
        if line.indent <= box.indent:
            break
        if is_bullet(line.text) or line.text.lstrip().startswith("**"):
            details.append(Line(line.number, without_bullet(line.text)))
        elif details:
            details[-1] = Line(details[-1].number, f"{details[-1].text} {line.text.strip()}")
        else:
            text = f"{text} {line.text.strip()}"
    return box._replace(text=text, details=tuple(details))


def _detailed_boxes(page: Markdown, path: str) -> Iterator[Box]:
    section, found = "", list[tuple[Box, list[Line]]]()
    titles = {heading.line: plain(heading.title) for heading in page.headings}
    for line in page.prose:
        section = titles.get(line.number, section)
        if box := _box_in(line.text.replace("\ufe0f", "")):
            star, mark = _STAR.match(box["text"]), box["mark"] or ""
            text = box["text"][star.end() if star else 0 :].strip()
            named = _LETTERED_ID.match(text) or _ID.match(text)
            task, text = (named[1], text[named.end() :]) if named else (None, text)
            own = Box(line.number, mark in _TICKS, task, text, path, mark, bool(star), line.indent, section)
            found.append((own, []))
        elif found:
            found[-1][1].append(line)
    return (_with_details(box, below) for box, below in found)


def _tasks_among(boxes: list[Box]) -> Iterator[Box]:
    """Where tasks have ids, a box without one may be a step of a task, or a check of the plan itself."""
    last, numbered = None, any(box.id for box in boxes)
    for box in boxes:
        is_step = last is not None and box.section == last.section and box.indent > last.indent
        if box.id or not (is_step or (numbered and _NOT_TASKS.search(box.section))):
            yield box
        last = box if box.id else last


def _heading_task(box: Box, body: Sequence[Line]) -> Box:
    """Its own mark decides, then its status, then the boxes of its steps."""
    steps = [step["mark"] in _TICKS for line in body if (step := _box_in(line.text))]
    says_done = _SAYS_DONE.search(box.text) or any(_STATUS_DONE.match(line.text) for line in body)
    done = box.mark in _TICKS if box.mark else bool(says_done or (steps and all(steps)))
    # Only what is ticked, or has no box, says that something was written.
    lines = ((line, _box_in(line.text)) for line in body if line.text.strip())
    details = tuple(
        Line(line.number, step["text"].strip() if step else without_bullet(line.text))
        for line, step in lines
        if not step or step["mark"] in _TICKS
    )
    text = _HEADING_MARK.sub("", _HEADING_TASK.sub(r"\2", box.text, count=1)).strip()
    return box._replace(done=done, text=text, mark=box.mark.strip(), details=details)


def _heading_tasks(page: Markdown, path: str) -> list[Box]:
    """Tasks that are headings, such as `### T012: Totals ✅`. Empty if the boxes beneath them tell the progress."""
    found, section, told = dict[str, Box](), "", 0
    for part in page.sections():
        title = plain(part.heading.title[:500])
        if not (named := _HEADING_TASK.match(title)):
            section = title
        elif named[1] not in found:
            mark, body = _HEADING_MARK.search(title), page.body(part)
            told += not mark and any(_box_in(line.text) for line in body)
            box = Box(part.heading.line, False, named[1], title, path, mark[1] if mark else "", section=section)
            found[named[1]] = _heading_task(box, body)
    return list(found.values()) if len(found) > max(1, 2 * told) else []


def _tasks(document: Document) -> list[Box]:
    page = Markdown(document.text, loose=True)
    boxes = list(_tasks_among(list(_detailed_boxes(page, document.path))))
    is_numbered = any(box.id and box.id.startswith("T") for box in boxes)
    return boxes if is_numbered else _heading_tasks(page, document.path) or boxes


def read_task_list(document: Document, *, detailed: bool = False) -> TaskList:
    """Finds every checkbox line in a document, including those in code fences.

    A `detailed` reading keeps only the tasks, knows ids such as T012, and fills in every field of `Box`.
    """
    if detailed:
        return TaskList(boxes=tuple(_tasks(document)))
    boxes = []
    for number, line in enumerate(uncoloured(document.text).split("\n"), 1):
        if box := _box_in(line):
            text = box["text"].strip()
            named = _ID.match(text)
            task, text = (named[1], text[named.end() :]) if named else (None, text)
            boxes.append(Box(line=number, done=box["mark"] in ("x", "X"), id=task, text=text, path=document.path))
    return TaskList(boxes=tuple(boxes))


def ticked(line: str) -> str:
    """The line with its checkbox ticked. Colour codes are kept."""
    box = _BOX.match(uncoloured(line)) and _INSIDE.search(line)
    return f"{line[: box.start()]}x{''.join(COLOUR_CODE.findall(box[0]))}{line[box.end() :]}" if box else line
