"""Whether STATE.json, the capsule's markdown and the indexes agree."""

from collections.abc import Iterator
from typing import NamedTuple

from ..findings import Finding, info, warning
from ..wording import listed
from .capsule import Capsule
from .state_file import StatedValue
from .vocabulary import Phase, State, phase_of


class StatedPosition(NamedTuple):
    """What one line says of where the task stands."""

    said: StatedValue
    state: State | None
    phase: Phase | None
    is_index: bool = False

    @property
    def source(self) -> str:
        path = self.said.place.path
        return path if self.is_index and path.endswith(".md") else path.rpartition("/")[2]

    @property
    def closed(self) -> bool | None:
        return None if self.state is None else self.state is State.CLOSED


def accounts_of(capsule: Capsule) -> list[StatedPosition]:
    """What each of the capsule's files says of its position, the deciding one first."""
    accounts = []
    if lines := [said for key in ("status", "phase") if (said := capsule.said(key))]:
        together = StatedValue(", ".join(said.text for said in lines), lines[0].place)
        accounts.append(
            StatedPosition(together, capsule.recorded_state, capsule.phase if capsule.said("phase") else None)
        )
    for said in capsule.page.phases if capsule.page else ():
        phase = phase_of(said.text)
        accounts.append(StatedPosition(said, phase.state if phase else None, phase))
    listings = (listing for listing in capsule.listings if listing.said.text)
    return accounts + [StatedPosition(each.said, each.state, phase_of(each.phase), is_index=True) for each in listings]


def differs(capsule: Capsule, first: StatedPosition, other: StatedPosition) -> bool:
    if first.closed is not None and other.closed is not None and (first.closed or other.closed):
        # An open status may stand beside a closing phase, while the task is being wound up.
        return first.closed != other.closed and not (first.phase is other.phase is not None and not other.is_index)
    if other.phase is Phase.BLOCKED and capsule.state is State.BLOCKED and (other.is_index or capsule.record):
        return False
    if other.phase is None:
        # Words that name no phase cannot be compared, except with an intake that nobody has touched since.
        return first.phase is Phase.INTAKE and other.state is None
    return first.phase is not None and first.phase is not other.phase


def _active_task(capsule: Capsule) -> Iterator[Finding]:
    for index in capsule.indexes:
        if index.active is None or index.active_place is None:
            continue
        if (place := index.active.get(capsule.name)) and not capsule.is_open:
            yield info("index-disagrees", "it is closed, and still named as the active task", place.path, place.line)
        elif capsule.is_open and not index.active:
            place = index.active_place
            yield info("index-disagrees", f"it is open, and {place.path} names no active task", place.path, place.line)
        elif capsule.is_open and place is None:
            place, others = index.active_place, listed(list(index.active))
            yield info("not-active-task", f"{place.path} names {others} as the active task", place.path, place.line)


def disagreements(capsule: Capsule) -> Iterator[Finding]:
    accounts = accounts_of(capsule)
    if not accounts and capsule.is_open and capsule.readable and not capsule.blocker:
        yield info("no-state", "could not read a status or a phase, so it is taken as active", capsule.folder)
    for other in accounts[1:]:
        if differs(capsule, first := accounts[0], other):
            second = "also" if other.source == first.source else f"{other.source} says"
            message = f"{first.source} says “{first.said.text}”, but {second} “{other.said.text}”"
            code = "index-disagrees" if other.is_index else "state-disagrees"
            # Phases drift apart as work goes on. The lead has something to settle only if it may be over already.
            make = warning if capsule.is_open and (other.closed or first.closed) else info
            yield make(code, message, other.said.place.path, other.said.place.line)
    if capsule.state is State.CLOSED:
        for what, said in (("a blocker", capsule.blocker), ("an open question", capsule.question)):
            if said:
                yield warning("state-disagrees", f"closed with {what}: {said.text}", said.place.path, said.place.line)
    elif capsule.archived and capsule.readable:
        yield info("state-disagrees", f"it is in the archive, and says it is {capsule.state}", capsule.folder)
    if (named := capsule.said("taskId")) and named.text != capsule.name:
        yield info(
            "state-disagrees",
            f"its taskId is {named.text}, which is not its folder",
            named.place.path,
            named.place.line,
        )
    yield from _active_task(capsule)
