"""`Item` and `Board`: the common form that every harness's journals are turned into."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import NamedTuple, Self

from .burn import Burn, Spending
from .claims.work import Judgement, Work
from .findings import Finding
from .hooks.signals import Message
from .value import Unvalidated, Value
from .verifying.review import LeadReview
from .wording import shortened

UNREADABLE = "unreadable"
NOTHING_FOUND = "no agent's work found"
_CHANGING = re.compile(r"\b[0-9]+(?:[mhd]| (?:minute|hour|day)s?)\b| \(\+[0-9]+\)$")


def without_ages(text: str) -> str:
    """The text without the parts that change as time passes."""
    return _CHANGING.sub("", text)


def root_name(root: str) -> str:
    """The folder's name, after its host if it is on another machine: `shop`, `box:shop`."""
    host = "" if root.startswith("/") else "".join(root.partition("]:" if "[" in root.partition(":")[0] else ":")[:2])
    return host + (root.removeprefix(host).rstrip("/").rpartition("/")[2] or root.removeprefix(host))


class Urgency(IntEnum):
    """How urgent a need is. Lower values come first in the queue."""

    RULING = 1
    BLOCKED = 2
    ERROR = 3
    OVER_CEILING = 4
    EVALUATION = 5
    CLOSING = 6
    QUIET = 7


class Need(Value):
    """Why an item needs a person, and how urgently. An item with a need is in the queue."""

    urgency: Urgency
    reason: str

    @property
    def gist(self) -> str:
        """The reason without its changing parts (age, amount, error count), to tell if it is still the same need."""
        if self.urgency in (Urgency.QUIET, Urgency.OVER_CEILING):
            return self.urgency.name
        return without_ages(self.reason)


class Snooze(Value):
    need: Need
    until: float


class Tone(StrEnum):
    """The category of a state, which sets its colour and shape on the screen."""

    WAITING = "waiting"
    TENTATIVE = "tentative"
    BUSY = "busy"
    ATTENTION = "attention"
    BAD = "bad"
    # Done according to a journal, but not verified.
    GOOD = "good"
    # Verified by the cockpit itself. Only this tone is green.
    CHECKED = "checked"


class Progress(Value):
    """How many of an item's steps are done, shown as a bar."""

    done: int
    total: int


class Journal(Value):
    """A file shown as a tab of an item's detail pane. `version` changes when the file does."""

    title: str
    path: str
    version: str


class CurrentStep(Value):
    """The part of an item that is being worked on, where that part is no item itself: a phase, a cycle."""

    id: str
    title: str
    state: str
    tone: Tone


class Key(NamedTuple):
    """An item's identity. The id alone is not unique across repositories and harnesses."""

    root: str
    harness: str
    kind: str
    id: str


class Detail(Value):
    """The base class for a harness's own data about an item, kept in `Item.detail`."""

    @classmethod
    def of(cls, item: "Item") -> Self:
        """The item's detail, asserted to be of this class. For views and actions that get only their own items."""
        assert isinstance(item.detail, cls)
        return item.detail

    def public(self) -> dict[str, object]:
        """The `detail` of `status --json`. Scripts rely on it: add keys, and never take one away."""
        return {}


class Summary(NamedTuple):
    """On a finished item whose journals are not read. Its children are not on the board until they are."""

    # What comes before the last slash in its children's ids.
    group: str
    children: int
    # Its children's rows, with no detail.
    rows: "Callable[[], Sequence[Item]]"
    # Whether a child's id has this last part.
    has: Callable[[str], bool]
    # The log or a transcript may reopen a child, so the journals must be read.
    due: bool = False


class Item(Value):
    """One row of the board: a task, project, session or other piece of work. `path` is relative to the root."""

    key: Key
    title: str
    path: str
    state: str
    tone: Tone
    detail: Detail = Detail.model_construct()
    need: Need | None = None
    # Set in place of `need` while the item is snoozed.
    snooze: Snooze | None = None
    progress: Progress | None = None
    burn: Burn | None = None
    findings: tuple[Finding, ...] = ()
    journals: tuple[Journal, ...] = ()
    parent: Key | None = None
    finished: bool = False
    archived: bool = False
    # Not started, or not a piece of work: the item is not counted as working.
    idle: bool = False
    # The item shows other worktrees' copies of its journals itself, so they get no rows of their own.
    shows_copies: bool = False
    updated: float | None = None
    # `updated` is only an upper bound: it is the time of a file that the item shares with others.
    maybe_older: bool = False
    # The harness's name as shown, where it is not the adapter's.
    shown_as: str | None = None
    # A word or two beside the state: a round, a current phase.
    badge: str = ""
    # One mark for each phase or cycle; a row shows them in place of a progress bar.
    strip: tuple[Tone, ...] = ()
    step: CurrentStep | None = None
    # What `y` copies, where that is more useful than the id.
    to_copy: str = ""
    # Shown in place of an id that is too long to read.
    short_id: str = ""
    # The adapter sets `work`; the core judges it and sets `claims`.
    work: Unvalidated[Work | None] = None
    claims: Unvalidated[Judgement | None] = None
    # The lead's own runs and verdict, which the core adds.
    review: Unvalidated[LeadReview | None] = None
    # The lead's latest message to its agent.
    message: Unvalidated[Message | None] = None
    summary: Unvalidated[Summary | None] = None

    @property
    def label(self) -> str:
        return self.short_id or self.key.id

    @property
    def is_session(self) -> bool:
        return self.key.kind == "session"

    @property
    def checkout(self) -> str:
        """Where its code is, which need not be where its journals are."""
        return (self.work and self.work.checkout) or self.key.root

    @property
    def own_title(self) -> str:
        """The title to show beside the id; empty if it is the same as the id."""
        return "" if self.title == self.key.id else self.title

    @property
    def harness(self) -> str:
        return self.shown_as or self.key.harness


class Repository(Value):
    """One root on the board."""

    root: str
    branch: str | None = None
    # What cannot be checked there, and why.
    limits: tuple[str, ...] = ()
    # Whether a limit is a fault, and not just a lack of git or transcripts.
    faulty: bool = False
    # Folders of agents' work from which nothing was read, each in a sentence.
    unread: tuple[str, ...] = ()
    spending: Spending | None = None
    # The progress of the first reading of its transcripts, from 0 to 1; None before and after it.
    scanned: float | None = None
    # For a discovered worktree, the root that was opened. That root holds the spending of both.
    worktree_of: str | None = None
    # How much of its finished work has been read; None once all has.
    read: float | None = None
    # False while git, the transcripts or a worktree have still to catch up with the journals.
    settled: bool = True

    @property
    def name(self) -> str:
        return root_name(self.root)


class Board(Value):
    """All repositories and their items. Items are in work order: each parent, then its children."""

    repositories: tuple[Repository, ...] = ()
    items: tuple[Item, ...] = ()
    # Why changes may show late; None while the watcher works.
    watch_trouble: str | None = None

    @property
    def checking(self) -> bool:
        """Whether git or the transcripts may still change the queue."""
        return not all(repository.settled for repository in self.repositories)

    @cached_property
    def unfinished(self) -> list[Item]:
        return [item for item in self.items if not item.finished]

    @cached_property
    def queue(self) -> list[Item]:
        """What needs a person: most urgent first, then oldest first."""
        waiting = ((item.need.urgency, item.updated or 0.0, item) for item in self.unfinished if item.need)
        return [item for *_, item in sorted(waiting, key=lambda each: each[:2])]

    @cached_property
    def waiting(self) -> list[Item]:
        """The work whose agent has stopped, and that has no verdict yet; oldest first."""
        return sorted((i for i in self.items if i.review and i.review.waiting), key=lambda item: item.updated or 0.0)

    @cached_property
    def to_land(self) -> list[Item]:
        return [item for item in self.unfinished if item.review and item.review.can_land and not item.review.left_out]

    @cached_property
    def working(self) -> int:
        """How many pieces of work are under way and need nobody. A parent is counted through its children."""
        under_way = {i.key for i in self.unfinished if not (i.need or i.snooze or i.archived or i.idle)}
        return len(under_way - {item.parent for item in self.items})

    @property
    def _idle_plans(self) -> int:
        return sum(bool(i.idle and i.progress and not (i.parent or i.archived)) for i in self.unfinished)

    @cached_property
    def headline(self) -> str:
        if not self.items:
            return NOTHING_FOUND
        waiting = len(self.queue)
        snoozed = sum(item.snooze is not None for item in self.unfinished)
        put_off = f" · {snoozed} snoozed" * bool(snoozed) + f" · {len(self.to_land)} to land" * bool(self.to_land)
        # Two zeros alone would hide open work that nobody is doing.
        if not (waiting or self.working or put_off) and (idle := self._idle_plans):
            put_off = f" · {idle} idle"
        return f"{waiting} {'needs' if waiting == 1 else 'need'} you · {self.working} working{put_off}"

    def of(self, root: str) -> "Board":
        """One repository's part, with its worktrees; or one worktree's."""
        own = tuple(each for each in self.repositories if root in (each.root, each.worktree_of))
        roots = {each.root for each in own}
        return self if own == self.repositories else self.holding((i for i in self.items if i.key.root in roots), own)

    def where(self, key: Key) -> str:
        """The repository or worktree name to show before an item's id; empty where the id is unambiguous."""
        opened = [r.root for r in self.repositories if not r.worktree_of] or [r.root for r in self.repositories]
        is_plain = opened in ([], [key.root]) or (len(opened) == 1 and key.kind == "session")
        return "" if is_plain else root_name(key.root)

    def name_of(self, key: Key, title: str = "") -> str:
        """The item's display name: `where`, then its id. A session uses its title, or `title` if it is gone."""
        item, name = self.find(key), key.id
        if key.kind == "session":
            name = f"{shortened(item.title if item else title, 32)} {item.label if item else key.id[:8]}".strip()
        return f"{where} {name}" if (where := self.where(key)) else name

    def find(self, key: Key | None) -> Item | None:
        return self.by_key.get(key) if key else None

    @cached_property
    def by_key(self) -> dict[Key, Item]:
        return {item.key: item for item in self.items}

    @cached_property
    def summarised(self) -> list[Item]:
        return [item for item in self.items if item.summary]

    @cached_property
    def unfolded(self) -> "Board":
        """The board with a row for each summarised child too. Those rows can be listed, but have no detail."""

        def rows(item: Item) -> Iterator[Item]:
            # Its burn is its children's.
            yield item.model_copy(update={"burn": None}) if item.summary and item.burn else item
            yield from item.summary.rows() if item.summary else ()

        return self.holding(row for item in self.items for row in rows(item)) if self.summarised else self

    def row(self, key: Key | None) -> Item | None:
        """Like `find`, but also finds the row of a summarised child."""
        if key is None or key in self.by_key:
            return self.find(key)
        group, summaries = key.id.rpartition("/")[0], (item.summary for item in self.summarised)
        rows = (row for summary in summaries if summary and summary.group == group for row in summary.rows())
        return next((row for row in rows if row.key == key), None)

    def holding(self, items: Iterable[Item], repositories: tuple[Repository, ...] | None = None) -> "Board":
        """A board with these items. `model_copy` would keep the cached properties of the old items."""
        own = self.repositories if repositories is None else repositories
        return Board.model_construct(repositories=own, items=tuple(items), watch_trouble=self.watch_trouble)
