"""A spec: a folder of documents, one of which is a checklist of tasks."""

import posixpath
from functools import cached_property
from typing import NamedTuple

from .board import UNREADABLE, Detail, Item, Key, Tone
from .claims.work import Work
from .document import Document, Source, fence_findings
from .findings import Finding, info
from .markdown import Markdown, plain
from .tasklist import Box, TaskList, read_task_list
from .value import Unvalidated

# What a mark other than a tick means.
MARKS = {"-": "in progress", "/": "in progress", "~": "queued"}
_STOCK_TITLES = ("tasks", "implementation plan", "requirements", "requirements document", "design", "design document")


class SpecFile(NamedTuple):
    title: str
    tasks: TaskList = TaskList.model_construct(boxes=())
    findings: tuple[Finding, ...] = ()


def _title(page: Markdown) -> str:
    """The first heading without its label: "Tasks: Login" gives "Login"."""
    heading = next((plain(each.title) for each in page.headings[:1] if each.level == 1), "")
    title = heading.partition(": ")[2] or heading
    return "" if title.lower() in _STOCK_TITLES or title.startswith("[") else title


def read_spec_document(document: Document) -> SpecFile:
    return SpecFile(_title(Markdown(document.text[:2000], frontmatter=True)))


def read_spec_tasks(document: Document) -> SpecFile:
    page, tasks = Markdown(document.text, frontmatter=True, loose=True), read_task_list(document, detailed=True)
    fence = page.unclosed_fence
    if fence and any(box.line > fence.start for box in read_task_list(document).boxes):
        return SpecFile(_title(page), tasks, fence_findings(page, document.path))
    unknown = info("unknown-layout", "could not read this: it has no checkboxes such as `- [ ] a task`", document.path)
    return SpecFile(_title(page), tasks, () if tasks.boxes else (unknown,))


class Spec(Detail):
    folder: str
    checklist: Unvalidated[Source[SpecFile]]
    documents: Unvalidated[tuple[Source[SpecFile], ...]]

    @property
    def sources(self) -> list[Source[SpecFile]]:
        return [source for source in (self.checklist, *self.documents) if source.exists]

    @property
    def tasks(self) -> TaskList:
        return (self.checklist.value or SpecFile("")).tasks

    @cached_property
    def left(self) -> list[Box]:
        """The open tasks that are required. One that only groups others is left if they are."""
        boxes = self.tasks.boxes
        groups = {box.id.rpartition(".")[0] for box in boxes if box.id and not box.optional}
        optional = tuple(f"{box.id}." for box in boxes if box.optional and box.id)
        own = [box for box in boxes if not (box.done or box.optional or (box.id or "").startswith(optional))]
        return [box for box in own if box.id not in groups] if any(box.done for box in boxes) else own

    @property
    def under_way(self) -> list[Box]:
        return [box for box in self.tasks.boxes if MARKS.get(box.mark) == "in progress"]

    def public(self) -> dict[str, object]:
        return {
            "next": next((box.id or box.text for box in self.left), None),
            "in_progress": [box.id or box.text for box in self.under_way],
            "optional_open": sum(box.optional and not box.done for box in self.tasks.boxes),
        }


def _state(spec: Spec, *, is_recent: bool) -> tuple[str, Tone]:
    if not spec.checklist.exists:
        return "no-tasks", Tone.WAITING
    if not spec.tasks.boxes:
        return UNREADABLE, Tone.BAD if spec.checklist.problem else Tone.TENTATIVE
    if not (spec.left or spec.under_way) and spec.tasks.progress.done:
        return "done", Tone.GOOD
    if not (spec.under_way or spec.tasks.progress.done):
        return "not-started", Tone.WAITING
    return ("in-progress", Tone.BUSY) if is_recent else ("idle", Tone.WAITING)


def spec_item(key: Key, spec: Spec, work: Work, touched: float | None, *, is_recent: bool) -> Item:
    (state, tone), sources = _state(spec, is_recent=is_recent), spec.sources
    titles = (source.value.title for source in (*spec.documents[:1], spec.checklist) if source.value)
    own = spec.checklist.value.findings if spec.checklist.value else ()
    tabs = (source.journal(posixpath.basename(source.path)[:-3].capitalize()) for source in sources)
    return Item(
        key=key,
        title=next(filter(None, titles), key.id),
        path=sources[0].path,
        state=state,
        tone=tone,
        detail=spec,
        progress=spec.tasks.progress if spec.tasks.boxes else None,
        findings=(*(problem for source in sources for problem in source.problems), *own),
        journals=tuple(journal for tab in tabs for journal in tab),
        finished=state == "done",
        idle=tone is not Tone.BUSY,
        updated=touched,
        work=work._replace(is_done=state == "done", queues_when_stopped=True),
    )
