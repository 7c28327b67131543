"""Another machine's part of the board, built from what its cockpit has sent."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from ..board import Board, Detail, Item, Key, Need, Repository, Snooze, Tone, Urgency
from ..findings import Finding, error
from ..value import Unvalidated
from .address import SSH, Address
from .protocol import SentItem, SentRepository, Update

MACHINE, STALE = "machine", "stale"
# A smaller difference between the two clocks may be only the time that a line took to arrive.
_SAME_CLOCK_SECONDS = 30


class Link(StrEnum):
    CONNECTING = "connecting"
    LIVE = "live"
    SLOW = "slow"
    DOWN = "down"
    NO_COCKPIT = "no-cockpit"
    OTHER_VERSION = "other-version"
    # The cockpit there ran, and could not open the path.
    FAILED = "failed"


class Trouble(NamedTuple):
    link: Link
    cause: str = ""


class RemoteDetail(Detail):
    address: Unvalidated[Address]
    # None for the row of the machine itself.
    sent: Unvalidated[SentItem | None] = None
    # Why nothing can be asked of the machine now; empty while it is live.
    offline: str = ""

    def public(self) -> dict[str, object]:
        return {"host": self.address.host}


def remote_detail(item: Item | None) -> RemoteDetail | None:
    return item.detail if item and isinstance(item.detail, RemoteDetail) else None


def _machine_row(address: Address, trouble: Trouble, since: float) -> Item:
    failed = trouble.link is not Link.CONNECTING
    return Item(
        key=Key(str(address), SSH, MACHINE, address.host),
        title=address.path,
        path=".",
        state=trouble.link.value,
        tone=Tone.BAD if failed else Tone.TENTATIVE,
        detail=RemoteDetail(address=address, offline=trouble.cause or f"still connecting to {address.host}"),
        need=Need(urgency=Urgency.BLOCKED, reason=trouble.cause) if failed else None,
        findings=(error(f"host-{trouble.link}", trouble.cause),) if failed else (),
        idle=True,
        updated=since,
    )


def _as_stale(item: Item, cause: str) -> Item:
    """It goes to the end of the queue, since nothing can be done about it now."""
    need = item.need and Need(urgency=Urgency.QUIET, reason=f"{STALE}: {item.need.reason}")
    detail = item.detail.model_copy(update={"offline": cause})
    update = {"need": need, "detail": detail, "state": STALE, "tone": Tone.TENTATIVE, "badge": "", "idle": True}
    return item.model_copy(update=update)


class RemoteBoard:
    """Holds what one address has sent, across its connections."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._repositories: tuple[Repository, ...] = ()
        self._items: dict[Key, Item] = {}

    def _root(self, root: str) -> str:
        return f"{self.address.host}:{root}"

    def _key(self, key: Key) -> Key:
        return key._replace(root=self._root(key.root))

    def _item(self, sent: SentItem, clock_ahead: float) -> Item:
        same = ("title", "path", "state", "tone", "shown_as", "progress", "finished", "archived", "idle", "badge")
        need, until = Need(urgency=sent.urgency, reason=sent.reason) if sent.urgency else None, sent.snoozed_until
        return Item(
            **{name: getattr(sent, name) for name in (*same, "strip", "short_id", "to_copy")},
            key=self._key(sent.key),
            parent=sent.parent and self._key(sent.parent),
            detail=RemoteDetail(address=self.address, sent=sent),
            need=None if until else need,
            snooze=Snooze(need=need, until=until - clock_ahead) if need and until else None,
            findings=tuple(Finding(**dict(each)) for each in sent.findings),
            updated=sent.updated and sent.updated - clock_ahead,
        )

    def _repository(self, sent: SentRepository) -> Repository:
        roots = {"root": self._root(sent.root), "worktree_of": sent.worktree_of and self._root(sent.worktree_of)}
        return Repository.model_validate(dict(sent) | roots)

    def take(self, update: Update, now: float) -> None:
        """Raises `ValueError` if the update names an item that was never sent."""
        ahead = update.now - now if abs(update.now - now) > _SAME_CLOCK_SECONDS else 0.0
        items = self._items | {each.key: self._item(each, ahead) for each in update.changed}
        if not items.keys() >= set(update.order or ()):
            raise ValueError("an item is missing")
        self._items = items if update.order is None else {key: items[key] for key in update.order}
        if update.repositories is not None:
            self._repositories = tuple(map(self._repository, update.repositories))

    def board(self, trouble: Trouble | None, since: float) -> Board:
        """While there is trouble, one row says so, and what was last sent is marked stale."""
        if trouble is None:
            return Board.model_construct(repositories=self._repositories, items=tuple(self._items.values()))
        own = [each.model_copy(update={"settled": True}) for each in self._repositories]
        own = own or [Repository(root=str(self.address), settled=trouble.link is not Link.CONNECTING)]
        row = _machine_row(self.address, trouble, since)
        items: Iterable[Item] = (_as_stale(item, trouble.cause) for item in self._items.values())
        row = row.model_copy(update={"key": row.key._replace(root=own[0].root)})
        return Board.model_construct(repositories=tuple(own), items=(row, *items))


def each_root_once(boards: Iterable[Board]) -> list[Board]:
    """Two addresses may lead to one repository."""
    found, seen = [], set[str]()
    for board in boards:
        own = tuple(each for each in board.repositories if each.root not in seen)
        found.append(
            board
            if own == board.repositories
            else board.holding((i for i in board.items if i.key.root not in seen), own)
        )
        seen |= {each.root for each in own}
    return found
