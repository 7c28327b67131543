"""Judges the claims of every item of one repository, and adds the rows that no harness has."""

import threading
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from ....models.board import Item, Key, Need, Urgency
from ....models.burn import AgentLedger
from ....models.changes import Change
from ....models.claims.items import as_shown, unexplained_items, with_judgement
from ....models.claims.judge import judge
from ....models.claims.locator import Locator
from ....models.claims.ownership import Editors
from ....models.claims.questions import question_of, with_neighbours
from ....models.claims.work import GONE, GitFacts, GitQuestion, Judgement, Work
from ....models.dismissals import Dismissals
from ....models.memo import Memo
from ....models.sessions.hosting import PlacedSession, place_sessions
from ....models.sessions.items import (
    has_stopped,
    is_session,
    session_item,
    waits_for,
    with_changes,
    with_changes_of_its_sessions,
)
from ...workspace.git import GitError
from ...workspace.review_notes import ReviewNotes
from ...workspace.store import Store, StoreError
from ...workspace.work_facts import CheckoutFacts

# Of finished work, only the newest are judged: a fresh clone dates every journal today.
_MOST_FINISHED = 100


@dataclass
class _Memory:
    """The cached results for one item."""

    checkout: Memo = field(default_factory=Memo)
    question: Memo = field(default_factory=Memo)
    judgement: Memo = field(default_factory=Memo)
    answer: Memo = field(default_factory=Memo)
    facts: GitFacts | None = None
    queues_when_stopped: bool = False
    reviewed: bool = False


def _last_active(item: Item) -> float:
    agents = (item.work and item.work.agents) or ()
    return max([item.updated or 0.0, *(agent.last_active or 0.0 for agent in agents)])


def _hosting(item: Item, guests: Sequence[PlacedSession], now: float) -> Item:
    assert item.work
    agents = (*(item.work.agents or ()), *(agent for guest in guests for agent in guest.agents))
    others = {each.id: each for each in chain(item.work.witnesses, *(guest.witnesses for guest in guests))}
    witnesses = tuple(each for each in others.values() if all(each.id != agent.id for agent in agents))
    stopped = item.work.queues_when_stopped and all(has_stopped(each.agents, each.witnesses, now) for each in guests)
    update: dict[str, object] = {
        "work": item.work._replace(agents=agents, witnesses=witnesses, queues_when_stopped=stopped)
    }
    if not item.need and (reason := next(filter(None, (waits_for(guest.agents[0], now) for guest in guests)), "")):
        update |= {"need": Need(urgency=Urgency.BLOCKED, reason=f"its session {reason}"), "finished": False}
    return item.model_copy(update=update)


class Claims:
    """Judges items' claims. `judged` is quick and queues questions for git; `read` answers them, on any thread."""

    def __init__(self, state: Path, days: int) -> None:
        self._state, self._seconds = state, days * 86400
        self.folders: frozenset[Path] = frozenset()
        # Of each checkout at the last reading, or why there is none.
        self.looks: Mapping[str, CheckoutFacts | str] = {}
        self._memories = defaultdict[Key, _Memory](_Memory)
        self._questions: Mapping[Key, GitQuestion] = {}
        self._editors = Memo()
        self._journals: Sequence[str] = ()
        self._judging, self._reading = threading.Lock(), threading.Lock()

    @property
    def pending(self) -> bool:
        """Whether any question for git is still unanswered."""
        memories = self._memories.copy()
        return any(
            not (m := memories.get(key)) or not m.facts or m.facts.question != q for key, q in self._questions.items()
        )

    def judged(
        self,
        items: Sequence[Item],
        ledger: AgentLedger,
        locator: Locator,
        now: float,
        also: Collection[Key],
        dismissals: Dismissals,
    ) -> list[Item]:
        """The items with their claims judged, after a row for each session. `also` names old items to judge too."""
        with self._judging:
            self._journals = locator.journals
            rows = self._with_sessions(items, ledger, locator, now)
            works = {item.key: self._settled(item, locator) for item in self._worth_judging(rows, now, also)}
            unexplained = unexplained_items(works)
            works |= {item.key: item.work for item in unexplained if item.work}
            editors = self._recent_editors(ledger, locator, now)
            own = {key: self._question(key, work, locator) for key, work in works.items()}
            self._questions = with_neighbours(own, works, editors, locator.main)
            for key in self._memories.keys() - works.keys():
                del self._memories[key]
            rows = [
                self._judged(i, works[i.key], editors, locator, dismissals) if i.key in works else i
                for i in unexplained + rows
            ]
        return as_shown(rows)

    def _worth_judging(self, items: Sequence[Item], now: float, also: Collection[Key]) -> list[Item]:
        own = [item for item in items if item.work and not item.work.is_empty]
        recent = [i for i in own if i.finished and not i.archived and now - _last_active(i) < self._seconds]
        finished = sorted((item for item in recent if not is_session(item.key)), key=_last_active)[-_MOST_FINISHED:]
        wanted = {*also, *(item.key for item in finished), *(item.key for item in recent if is_session(item.key))}
        return [item for item in own if item.key in wanted or not (item.finished or item.archived)]

    def _with_sessions(self, items: Sequence[Item], ledger: AgentLedger, locator: Locator, now: float) -> list[Item]:
        sessions, guests = [], defaultdict[Key, list[PlacedSession]](list)
        for placed in place_sessions(ledger, items, locator).values() if ledger.sessions else ():
            old = now - max(agent.last_active or 0.0 for agent in placed.agents) >= self._seconds
            if placed.host:
                guests[placed.host] += [placed] * (not old)
            else:
                sessions.append(session_item(placed.agents, placed.witnesses, locator, now, old=old))
        hosts = (_hosting(item, guests[item.key], now) if guests.get(item.key) else item for item in items)
        return [*reversed(sessions), *(hosts if guests else items)]

    def _recent_editors(self, ledger: AgentLedger, locator: Locator, now: float) -> Editors:
        recent = [a for a in (*ledger.sessions, *ledger.dispatches) if now - (a.last_active or 0.0) < self._seconds]
        return self._editors.of((recent, locator), lambda: Editors(recent, locator))

    def _settled(self, item: Item, locator: Locator) -> Work:
        """The item's `Work` with `checkout` filled in. If its worktree is gone, the item's root is used."""
        work = item.work
        assert work
        if work.checkout:
            return work
        found = self._memories[item.key].checkout.of((work, locator), lambda: locator.checkout_of(work.agents or ()))
        at_home = found not in locator.checkouts or item.key.root != locator.main
        return work._replace(checkout=item.key.root if at_home or not found else found)

    def _question(self, key: Key, work: Work, locator: Locator) -> GitQuestion:
        return self._memories[key].question.of((work, locator), lambda: question_of(work, locator))

    def _judged(self, item: Item, work: Work, editors: Editors, locator: Locator, dismissals: Dismissals) -> Item:
        memory, question = self._memories[item.key], self._questions[item.key]
        memory.queues_when_stopped = is_session(item.key) or work.queues_when_stopped
        facts, asking = memory.facts, memory.facts is None or memory.facts.question != question
        if facts and facts.code:
            own = (each for each in facts.code if not editors.is_anothers(each, work.checkout, work.agents or ()))
            facts = facts._replace(code=tuple(own))
        judgement: Judgement = memory.judgement.of(
            (work, facts, asking, locator), lambda: judge(work, locator, facts, asking_git=asking)
        )
        judgement = dismissals.on_judgement(item.key, work, judgement)
        if work.queues_when_stopped and work.agents:
            return with_changes_of_its_sessions(item, work, judgement, reviewed=memory.reviewed)
        if not is_session(item.key):
            return with_judgement(item, work, judgement)
        return with_changes(item, work, judgement, reviewed=memory.reviewed)

    def read(self) -> None:
        with self._reading:
            looks, folders = dict[str, CheckoutFacts | str](), set[Path]()
            for key, question in self._questions.items():
                if (memory := self._memories.get(key)) is None:
                    continue
                if question.checkout not in looks:
                    looks[question.checkout] = self._look(question.checkout, folders)
                facts = self._answer(looks[question.checkout], question, memory)
                memory.reviewed = memory.queues_when_stopped and self._is_reviewed(key, facts.changes)
                memory.facts = facts
                if not facts.head and question.changes is None:
                    folders.update(Path(question.checkout, change.path).parent for change in facts.changes)
                if question.since:
                    folders.update(Path(question.checkout, name).parent for name in question.files)
            self.folders, self.looks = frozenset(folders), looks

    def _look(self, checkout: str, folders: set[Path]) -> CheckoutFacts | str:
        try:
            look = CheckoutFacts(Path(checkout), self._journals) if Path(checkout).is_dir() else GONE
            folders.update(() if isinstance(look, str) else look.git.head_folders())
        except GitError as problem:
            return str(problem)
        return look

    def _answer(self, look: CheckoutFacts | str, question: GitQuestion, memory: _Memory) -> GitFacts:
        if isinstance(look, str):
            return GitFacts(question, look)
        try:
            facts: GitFacts = memory.answer.of((question, look.version(question)), lambda: look.answer(question))
        except GitError as problem:
            return GitFacts(question, str(problem))
        return facts

    def _is_reviewed(self, key: Key, changes: Sequence[Change]) -> bool:
        with suppress(StoreError):
            marks = ReviewNotes(Store(self._state, Path(key.root)), key).reviewed() if changes else {}
            return bool(changes) and all(marks.get(change.path) == change.digest for change in changes)
        return False
