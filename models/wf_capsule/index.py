"""The two lists of all tasks: `Harness/PROGRESS.md`, and the derived `Harness/tasks/INDEX.json`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..document import Document
from ..findings import Finding, Place
from ..markdown import Markdown, named_cells, plain
from .located_json import first_of, read_object
from .state_file import StatedValue
from .vocabulary import State, is_nothing, phase_of, quoted, state_of

_FOLDER = re.compile(r"tasks/(?:_archive/(?:[0-9]{2,4}/){0,3})?([^/\s()]+)")
_NAME = re.compile(r"\w[\w.-]*")


class Listing(NamedTuple):
    goal: str
    phase: str
    state: State | None
    # As it is written, for showing.
    said: StatedValue


@dataclass(frozen=True, eq=False)
class Index:
    # The folders that it calls active. Empty if it says None, and None if it does not say.
    active: Mapping[str, Place] | None = None
    active_place: Place | None = None
    listings: Mapping[str, Listing] = field(default_factory=dict)
    problem: Finding | None = None


def _folder(text: str) -> str:
    """The task folder that an index entry names. A link's target outranks its label."""
    if target := _FOLDER.search(text):
        return target[1].strip("`")
    name = _NAME.search(plain(text))
    return name[0].rstrip(".") if name else ""


def _listing(cells: Mapping[str, str], place: Place) -> Listing:
    goal, phase, closed = (quoted(plain(cells.get(name, ""))) for name in ("goal", "phase", "closed"))
    known = phase_of(phase)
    if is_nothing(closed) or closed.lower() == "open":
        return Listing(goal, phase, known.state if known else None, StatedValue(phase, place))
    return Listing(goal, phase, State.CLOSED, StatedValue(f"{phase}, closed: {closed}".lstrip(", "), place))


def parse_task_index(document: Document) -> Index:
    page, path = Markdown(document.text, loose=True), document.path
    sections = {plain(section.heading.title).lower().rstrip("s:"): section for section in reversed(page.sections())}
    active, active_place, listings = None, None, {}
    if section := sections.get("active task"):
        lines = [line for line in page.body(section) if line.text.strip() and not line.indent]
        lines = [] if lines and is_nothing(lines[0].text) else lines
        active = {_folder(line.text): Place(path=path, line=line.number) for line in lines}
        active_place = Place(path=path, line=section.heading.line)
    if section := sections.get("task index"):
        for line, cells in named_cells(page.body(section)):
            name = cells.get("id", next(iter(cells.values())))
            listings[_folder(name)] = _listing(cells, Place(path=path, line=line))
    return Index(active, active_place, listings)


def parse_derived_index(document: Document) -> Index:
    json, listings = read_object(document), {}
    tasks = json.data.get("tasks")
    for number, task in enumerate(tasks if isinstance(tasks, list) else ()):
        if isinstance(task, dict):
            status, phase = first_of(task, "status"), first_of(task, "phase")
            known, said = (
                phase_of(phase),
                StatedValue(", ".join(filter(None, (status, phase))), json.place("tasks", number)),
            )
            state = state_of(status) or (known.state if known else None)
            listings[first_of(task, "id", "taskId")] = Listing(first_of(task, "goal", "title"), phase, state, said)
    named, place = json.data.get("activeTask"), json.place("activeTask")
    name = first_of(named, "id", "taskId") if isinstance(named, dict) else first_of(json.data, "activeTask")
    active = None if "activeTask" not in json.data else {} if is_nothing(name) else {name: place}
    return Index(active, place, listings, json.problem)
