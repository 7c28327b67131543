"""People who have one repository open at once: where each is, who follows whom, and who decided first."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from .board import Board, Item, Key
from .diff.comments import Comment
from .diff.layout import DiffPosition
from .errors import Refused
from .log import ActionOutcome, LogEntry
from .value import Value


class Position(Value):
    item: Key | None = None
    # Where the cursor is, while the item's diff is open.
    spot: DiffPosition | None = None
    commit_range: str | None = None
    # The comment that is being typed.
    writing: Comment | None = None
    # The cockpit that this one follows.
    following: str | None = None


class Person(Value):
    """One cockpit, in one of the repositories that it has open."""

    cockpit: str
    name: str
    position: Position = Position.model_construct()
    # The root at which this cockpit, not that person's, has the repository open.
    home: str = ""


class OtherPeople(NamedTuple):
    """The other people present. Someone who shares two repositories with this cockpit is listed twice."""

    people: tuple[Person, ...] = ()
    # A token that changes whenever any screen or command saves a comment, writes a decision or records an event.
    news: str = ""

    @property
    def each_once(self) -> list[Person]:
        """One `Person` for each cockpit, taken from the repository that holds their selection."""
        cockpits = dict.fromkeys(person.cockpit for person in self.people)
        placed = {person.cockpit: person for person in sorted(self.people, key=lambda p: p.position.item is not None)}
        return [placed[cockpit] for cockpit in cockpits]

    def find(self, cockpit: str | None) -> Person | None:
        return next((person for person in self.each_once if person.cockpit == cockpit), None)

    def after(self, cockpit: str | None) -> Person | None:
        """The next to follow: the first, then each in turn, then nobody."""
        people, current = self.each_once, self.find(cockpit)
        return next(iter(people[people.index(current) + 1 :] if current else people), None)

    def leads_the_ring(self, me: str, followed: str) -> bool:
        """Whether `me` is the one who stays put when people follow each other in a cycle, which would otherwise never
        end.
        """
        ring = [me]
        while followed not in ring and (person := self.find(followed)) and person.position.following:
            ring.append(followed)
            followed = person.position.following
        return followed == me == min(ring)


def numbered(name: str, presence_file: int) -> str:
    return name if presence_file == 1 else f"{name} #{presence_file}"


def selection_of(person: Person, board: Board) -> Item | None:
    """The item that a person has selected, or this board's copy of it from another worktree."""
    if (key := person.position.item) is None:
        return None
    return board.row(key) or next((item for item in board.of(person.home).items if item.key[1:] == key[1:]), None)


class Overtaken(Refused):
    def __init__(self, entry: LogEntry) -> None:
        super().__init__("decided-meanwhile", f"{entry.signature} decided first: {entry.summary}", {"by": entry.who})
        self.entry = entry


def decided_since(known: Collection[LogEntry], log: Iterable[LogEntry], *, begun: bool = False) -> LogEntry | None:
    """The first decision in `log` that is not in `known`. With `begun`, one that is still being written counts."""
    outcomes: Sequence[ActionOutcome] = (ActionOutcome.DONE, ActionOutcome.STARTED) if begun else (ActionOutcome.DONE,)
    return next((e for e in log if e.outcome in outcomes and e.settles is None and e not in known), None)
