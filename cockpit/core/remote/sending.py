"""Sends this machine's board to the cockpit that has connected to it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ....models.board import Board, Item, Key
from ....models.errors import Refused
from ....models.item_json import item_json
from ....models.remote.protocol import (
    HEARTBEAT_SECONDS,
    SentClaim,
    SentFinding,
    SentItem,
    SentRepository,
    SentShortcut,
    Update,
)
from ....models.verifying.items import is_clean
from ..backend import Backend, all_actions

# A live board gets only the newest of the finished items.
_MOST_FINISHED = 200


def _shortcuts(backend: Backend, item: Item) -> tuple[SentShortcut, ...]:
    found: dict[str, SentShortcut] = {}
    for action in all_actions([backend.harness_of(item.key)]):
        if action.acts_on is None or action.concerns(item):
            refusal = str(backend.refusal(action, item) or "")
            for each in action.shortcuts:
                state = {"refusal": refusal, "is_due": not refusal and action.is_due(item)}
                words = {"name": each.name, "key": each.key, "label": each.label, "help": each.help}
                found.setdefault(each.name, SentShortcut.model_validate(words | state))
    return tuple(found.values())


def _no_diff(backend: Backend, item: Item) -> str:
    try:
        if not backend.adapter_of(item.key).commit_ranges(item):
            backend.diff_of(item)
    except Refused as refusal:
        return str(refusal)
    return ""


def _due_for(item: Item) -> tuple[str, ...]:
    if not (review := item.review):
        return ()
    due = {
        "verify_all": review.waiting and not review.verification.runs,
        "accept_all": is_clean(item),
        "land": review.can_land and not (review.left_out or item.finished),
    }
    return tuple(name for name, is_due in due.items() if is_due)


def _sent(backend: Backend, item: Item, *, for_a_screen: bool) -> SentItem:
    own = {name: getattr(item, name) for name in SentItem.model_fields.keys() & Item.model_fields.keys()}
    own |= {
        "findings": tuple(SentFinding(**dict(each)) for each in item.findings),
        "claims": tuple(
            SentClaim(
                text=each.claim.text,
                verdict=each.assessment.verdict.value,
                evidence=each.assessment.evidence,
                is_false=each.assessment.is_false,
                has_finding=bool(each.assessment.code),
            )
            for each in (item.claims.claims if item.claims and for_a_screen else ())
        ),
        "snoozed_until": item.snooze.until if item.snooze else None,
    }
    if need := item.snooze.need if item.snooze else item.need:
        own |= {"urgency": need.urgency, "reason": need.reason}
    if for_a_screen:
        return SentItem(
            **own, shortcuts=_shortcuts(backend, item), no_diff=_no_diff(backend, item), due_for=_due_for(item)
        )
    return SentItem(**own, public=item_json(item))


def _worth_sending(backend: Backend, board: Board) -> list[Item]:
    finished = sorted((item for item in board.items if item.finished), key=lambda item: item.updated or 0.0)
    old = {item.key for item in finished[:-_MOST_FINISHED]}
    old -= {item.parent for item in board.items if item.key not in old}
    room = _MOST_FINISHED
    for item in (each for each in reversed(finished) if not each.archived):
        if room > 0 and item.summary:
            backend.want(item.key)  # a later board has it, with its children
        room -= 1 + (item.summary.children if item.summary else 0)
    return [item for item in board.items if item.key not in old and not (item.archived or item.summary)]


class Sender:
    """Writes each board as its difference from the last."""

    def __init__(self, write: Callable[[bytes], object], clock: Callable[[], float]) -> None:
        self._write, self._clock, self._writing = write, clock, threading.Lock()
        self._last: dict[Key, tuple[Item, SentItem]] = {}
        self._is_first = True

    def _send(self, update: Update) -> None:
        with self._writing:
            self._write(update.line())

    def send(self, backend: Backend, board: Board, *, for_a_screen: bool) -> None:
        now, changed = dict[Key, tuple[Item, SentItem]](), []
        for item in _worth_sending(backend, board) if for_a_screen else board.items:
            was, sent = self._last.get(item.key, (None, None))
            new = sent if sent and was is item else _sent(backend, item, for_a_screen=for_a_screen)
            now[item.key] = item, new
            changed += [new] * (new is not sent and new != sent)
        order = tuple(now) if self._is_first or list(now) != list(self._last) else None
        repositories = tuple(SentRepository(**dict(each)) for each in board.repositories)
        self._last, self._is_first = now, False
        self._send(Update(now=self._clock(), repositories=repositories, order=order, changed=tuple(changed)))

    @contextmanager
    def beating(self) -> Iterator[None]:
        """Says every few seconds that this cockpit is there, also while it reads its first board."""
        done = threading.Event()

        def beat() -> None:
            while not done.wait(HEARTBEAT_SECONDS):
                self._send(Update(now=self._clock()))

        threading.Thread(target=beat, name="heartbeat", daemon=True).start()
        try:
            yield
        finally:
            done.set()
