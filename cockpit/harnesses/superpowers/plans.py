"""Plans that have no ledger: their tasks, and the boxes of each task's steps. On the public names alone."""

import posixpath
import re
from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, cast

from ...api import Box, Document, Files, Line, Markdown, Source, plain, read_task_list, without_bullet
from . import OLD_PLANS, PLANS

# The header that the skill asks for names the skill that is to carry the plan out.
_SIGNED = re.compile(r"\bsuperpowers[:/]|REQUIRED SUB-SKILL")
_HEADER_CHARACTERS = 3000
_ID = r"(?P<id>[A-Z]{0,2}-?[0-9]{1,4}[A-Za-z]?(?:\.[0-9A-Za-z]{1,4}){0,3})"
_TASK = re.compile(rf"(?i)\W{{0,4}}(?:\[.\] )?task ?{_ID}(?![\w-])(?P<title>.*)")
# A plan in another language keeps the layout: `Задача 2: …`, `任务 2：…`, `T2. …`.
_NUMBERED = re.compile(rf"\W{{0,4}}(?:[^\W\d]{{1,12}} ?)??{_ID} ?(?P<title>[:：.—–-].*)")
_MARKED_DONE = re.compile(r"✅|✔|\[[xX]\]|[(\[—–-] ?(?:DONE|COMPLETED?)\b|\((?:done|completed?)\)")
_FILE = re.compile(
    r"(?i)(create|add|new|modify|test)\b[^`:]{0,20}:?\W{0,3}`([^`\s*<>{}$]{1,500}\.\w{1,10})(?::[^`]*)?`"
)
_OPTIONAL = re.compile(r"(?i)\b(?:if|only|optional(?:ly)?|or|possibly|maybe|temporary)\b")


class PlanTask(NamedTuple):
    id: str
    title: str
    line: int
    steps: int
    ticked: int
    done: bool
    # The files that it cannot be done without, each with its line.
    files: tuple[tuple[int, str], ...] = ()

    @property
    def key(self) -> str:
        """What tells it from the plan's other tasks: numbers may start again in each part."""
        return f"{self.id} {self.title}"


class Checklist(NamedTuple):
    title: str
    tasks: tuple[PlanTask, ...]

    @property
    def is_ticked(self) -> bool:
        return any(task.ticked or task.done for task in self.tasks)


def _files(lines: Sequence[Line]) -> tuple[tuple[int, str], ...]:
    """The files that a task creates; failing that, the first that it changes. The rest of its list is advice."""
    texts = (
        (line.number, re.sub(r"^\[.\] (?:Step \w+: )?", "", without_bullet(line.text).replace("**", "")))
        for line in lines
    )
    named = [
        (number, found)
        for number, text in texts
        if (found := _FILE.match(text)) and not _OPTIONAL.search(re.sub("`[^`]*`", "", text))
    ]
    created = [(number, found) for number, found in named if found[1].lower() in ("create", "new")]
    changed = [(number, found) for number, found in named if found[1].lower() != "add"]
    return tuple((number, found[2].removeprefix("./")) for number, found in created or changed[:1])


def _tasks(page: Markdown, boxes: Sequence[Box], label: re.Pattern[str]) -> Iterator[PlanTask]:
    labelled = [(each, found) for each in page.sections() if (found := label.match(plain(each.heading.title)[:500]))]
    box_lines = [box.line for box in boxes]
    for index, (section, found) in enumerate(labelled):
        start, end = section.heading.line, section.end
        if label is _NUMBERED and not re.search(r"(?m)^\W*(?:Files|文件)\W*$|^\s*[-*] \[.\] ", page.text(start, end)):
            continue
        # `Task 2` with `Task 2.1` beneath it is a group of tasks.
        following = labelled[index + 1] if index + 1 < len(labelled) else None
        if following and following[0].heading.line < end and (label is _NUMBERED or following[1]["id"] != found["id"]):
            continue
        own = [box.done for box in boxes[bisect(box_lines, start) : bisect(box_lines, end - 1)]]
        done = all(own) if any(own) else _MARKED_DONE.search(section.heading.title) is not None
        title = found["title"].strip(":：.—–- ")
        yield PlanTask(found["id"], title, start, len(own), sum(own), done, _files(page.body(section)))


def read_checklist(document: Document) -> Checklist:
    page = Markdown(document.text, loose=True)
    # A plan quotes the files that it will write, and those may hold boxes too.
    prose = {line.number: line for line in page.prose}
    boxes = [box for box in read_task_list(document).boxes if box.line in prose]
    tasks = tuple(_tasks(page, boxes, _TASK)) or tuple(_tasks(page, boxes, _NUMBERED))
    if not any(task.steps or task.done for task in tasks) and (not tasks or any(box.done for box in boxes)):
        tasks = tuple(
            PlanTask(box.id or str(number), plain(box.text), box.line, 1, box.done, box.done, _files([prose[box.line]]))
            for number, box in enumerate(boxes, 1)
        )
    title = next((plain(heading.title)[:500] for heading in page.headings if heading.level == 1), "")
    return Checklist(re.sub(r"(?i)\W* implementation plan$", "", title), tasks)


def _if_signed(document: Document) -> Checklist | None:
    return read_checklist(document) if _SIGNED.search(document.text, 0, _HEADER_CHARACTERS) else None


def read_plans(files: Files, with_ledger: Collection[str], taken: Collection[str]) -> dict[str, Source[Checklist]]:
    """The plans by id, which is the name that a ledger's folder would get. `with_ledger` has paths, and `taken` ids."""
    found: dict[str, Source[Checklist]] = {}
    for folder in (PLANS, OLD_PLANS):
        for path in (f"{folder}/{name}" for name in files.names(folder) if name.endswith(".md")):
            name = posixpath.basename(path).removesuffix(".md")
            if path in with_ledger or name.lower() in ("readme", "index"):
                continue
            source = files.load(path, read_checklist if folder == PLANS else _if_signed)
            if source.value or (source.problem and folder == PLANS):
                found[path.removesuffix(".md") if name in found or name in taken else name] = cast(
                    Source[Checklist], source
                )
    return found
