"""Adds to each piece of work what the lead has done about it: test runs, a verdict, a landing."""

import json
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ....models.board import Item, Key
from ....models.claims.code.paths import is_code
from ....models.edits import BranchMove
from ....models.findings import Finding, errors
from ....models.landing.conflicts import Forecast, conflict_findings
from ....models.log import LogEntry
from ....models.verifying.items import has_code, has_stopped, is_waiting, place_of, with_review
from ....models.verifying.review import CodePlace, CodeState, LeadReview, RunStatus, Verification
from ....models.verifying.verdict import JUDGED, LANDS, LeadVerdict
from ...workspace.branches import branches_where, still_holds
from ...workspace.git import Git, GitError
from ...workspace.store import StoreError
from ...workspace.trial_merges import Forecaster
from ...workspace.work_facts import CheckoutFacts
from ..verifying.repository import Repository


@dataclass(frozen=True)
class _Wanted:
    """What `read` must find out about one item."""

    place: CodePlace
    commands: tuple[str, ...]
    stopped: bool


@dataclass(frozen=True)
class _Known:
    wanted: Mapping[Key, _Wanted] = field(default_factory=dict)
    verdicts: Mapping[tuple[str, ...], LeadVerdict] = field(default_factory=dict)
    # The landing that merged each verdict's work, by the verdict's id.
    landed: Mapping[int, BranchMove] = field(default_factory=dict)
    left_out: Mapping[int, str] = field(default_factory=dict)
    target: str = ""
    branches: frozenset[str] = frozenset()
    # A bare repository has no main checkout: a worktree stands in for it.
    is_main: bool = True
    code: Mapping[CodePlace, CodeState] = field(default_factory=dict)
    forecasts: Mapping[CodeState, Forecast] = field(default_factory=dict)
    verifications: Mapping[Key, Verification] = field(default_factory=dict)


def _verdicts(entries: Sequence[LogEntry], checkouts: Sequence[str]) -> dict[tuple[str, ...], LeadVerdict]:
    """The latest for each item: by its key, and without the root where the item may have moved to another."""
    found: dict[tuple[str, ...], LeadVerdict] = {}
    for entry in (each for each in entries if JUDGED in each.fields):
        moves = entry.key.kind == "session" or entry.key.root not in checkouts
        found[entry.key[1:] if moves else entry.key] = LeadVerdict.of(entry)
    return found


def _place(item: Item, verdict: LeadVerdict | None, known: _Known, home: str) -> CodePlace:
    """A finished task no longer says where its code is, and a checkout may have left the accepted branch."""
    if verdict is None or (item.work and not verdict.branch):
        return place_of(item)
    # The main checkout goes from branch to branch, and its agents with it.
    if verdict.checkout == home == item.checkout and verdict.branch:
        is_gone = bool(known.branches) and verdict.branch not in known.branches
        if is_gone or verdict.has_edited_since(item):
            return CodePlace(home)
    return verdict.place


def _is_last(item: Item, verdict: LeadVerdict, board: Sequence[Item], known: _Known) -> bool:
    """Whether no other work has gone on in its checkout since the verdict."""
    if any(
        each.place == verdict.place and each.entry.id > verdict.entry.id and each.tree != verdict.tree
        for each in known.verdicts.values()
    ):
        return False
    others = (each for each in board if each.key not in (item.key, item.parent) and each.checkout == verdict.checkout)
    later = (each for each in others if has_code(each) and (each.updated or 0.0) > verdict.entry.at)
    return not any(each.claims and each.claims.facts and each.claims.facts.changes for each in later)


def _has_only_notes(item: Item, verdict: LeadVerdict, code: CodeState | None, known: _Known) -> bool:
    """Whether it has landed, and all that is new since is an uncommitted file that is not code or its agent's."""
    move = known.landed.get(verdict.entry.id)
    if not (move and code and (code.branch, code.head) in move.restores):
        return False
    return not (verdict.has_edited_since(item) or any(map(is_code, code.uncommitted)))


class Reviews:
    """`reviewed` is quick, and notes what must be asked. `read` asks git and the store, on its own thread."""

    def __init__(self) -> None:
        self._wanted: Mapping[Key, _Wanted] = {}
        self._known: _Known | None = None
        self._forecasters, self._reading = defaultdict[str, Forecaster](Forecaster), threading.Lock()

    @property
    def pending(self) -> bool:
        return self._known is None or self._known.wanted != self._wanted

    def reviewed(self, items: Sequence[Item], repository: Repository) -> list[Item]:
        known, reviews, wanted = self._known or _Known(), dict[Key, LeadReview](), {}
        home = str(repository.workspace.root)
        for item in items:
            verdict = known.verdicts.get(item.key) or known.verdicts.get(item.key[1:]) if known.verdicts else None
            if item.archived or not (verdict or (item.claims and has_code(item))):
                continue
            place = _place(item, verdict, known, home)
            if item.claims or not item.finished or place != CodePlace(home):
                wanted[item.key] = _Wanted(place, repository.usual_commands(item), has_stopped(item))
            reviews[item.key] = self._review(item, place, verdict, known, items, home)
        self._wanted = wanted
        if not reviews:
            return list(items)
        conflicts = self._conflicts([item for item in items if item.key in reviews], reviews, known)
        shown = [with_review(i, reviews[i.key], conflicts.get(i.key, ())) if i.key in reviews else i for i in items]
        reopened = {item.parent for item in shown if item.review and not item.finished}
        return [i.model_copy(update={"finished": False}) if i.finished and i.key in reopened else i for i in shown]

    def _review(
        self, item: Item, place: CodePlace, verdict: LeadVerdict | None, known: _Known, board: Sequence[Item], home: str
    ) -> LeadReview:
        code = known.code.get(place)
        forecast = known.forecasts.get(code) if code else None
        unmerged = forecast is not None and forecast.unmerged
        target = (code and code.trunk) or known.target
        review = LeadReview(place, code, known.verifications.get(item.key, Verification()), target=target)
        # A trunk that the lead has not named is a guess, which is no reason to call finished work back.
        to_land = unmerged and target == known.target
        if verdict is None:
            return review._replace(unmerged=unmerged, waiting=is_waiting(item, unmerged=to_land))
        merged_by_hand = verdict.accepts and bool(verdict.branch) and forecast is not None and not unmerged
        landed = merged_by_hand or verdict.entry.id in known.landed
        is_shared = verdict.checkout == home and place.checkout == home and known.is_main
        is_last = is_shared and bool(verdict.branch) and not landed and _is_last(item, verdict, board, known)
        stale = verdict.is_stale(item, code, is_shared=is_shared, is_last=is_last)
        # A branch that has landed may catch up with the target, which adds nothing of its own.
        stale = stale and (unmerged or not landed) and not _has_only_notes(item, verdict, code, known)
        if stale and (verdict.in_store_only or (item.finished and unmerged)):
            waiting = has_stopped(item)
        else:
            waiting = not (verdict.in_store_only or item.finished) and is_waiting(item, unmerged=to_land)
        return review._replace(
            verdict=verdict,
            stale=stale,
            unmerged=unmerged and (stale or not landed),
            landed=landed and not stale,
            waiting=waiting,
            left_out=known.left_out.get(verdict.entry.id, ""),
        )

    def _conflicts(
        self, items: Sequence[Item], reviews: Mapping[Key, LeadReview], known: _Known
    ) -> dict[Key, list[Finding]]:
        """Accepted branches land first, and otherwise the oldest."""
        due = [(item, reviews[item.key]) for item in items if reviews[item.key].unmerged]
        due = [(item, review) for item, review in due if review.target == known.target]
        due = [(item, review) for item, review in due if review.code and (review.waiting or review.can_land)]
        due.sort(key=lambda each: (not each[1].can_land, each[0].updated or 0.0))
        names = {item.key: review.code.name for item, review in due if review.code}
        forecasts = {review.code.name: known.forecasts[review.code] for _, review in due if review.code}
        held_back = {
            names[item.key]
            for item, review in due
            if review.left_out
            or (
                not review.can_land
                and (
                    errors(item.findings)
                    or (item.claims and item.claims.worst)
                    or review.verification.status is RunStatus.FAILED
                )
            )
        }
        found = conflict_findings(list(forecasts), forecasts, known.target, held_back)
        return {key: found[name] for key, name in names.items()}

    def in_play(self, repository: Repository) -> list[Key]:
        """The items whose verdicts may yet reopen them: no journal has the verdict, or the code is still apart."""
        verdicts, branches = list(self._known.verdicts.values()) if self._known else [], set[str]()
        with suppress(GitError):
            branches.update(branches_where(repository.workspace.git()) if any(v.branch for v in verdicts) else ())
        apart = set(repository.checkouts) - {str(repository.workspace.root)}
        return [v.entry.key for v in verdicts if v.in_store_only or v.checkout in apart or v.branch in branches]

    def _read_verdicts(self, repository: Repository) -> _Known:
        entries: Sequence[LogEntry] = ()
        with suppress(StoreError):  # the board says that the store is out of order
            entries = repository.workspace.store.log_of_repository(repository.name)
        landed = {each: entry.move for entry in entries if entry.move for each in json.loads(entry.fields[LANDS])}
        return _Known(verdicts=_verdicts(entries, repository.checkouts), landed=landed)

    def read(self, repository: Repository, looks: Mapping[str, CheckoutFacts | str]) -> None:
        """`looks` are those that the claims engine has just taken."""
        with self._reading:
            wanted, known = self._wanted, self._read_verdicts(repository)
            with suppress(StoreError, GitError):
                known = self._ask(repository, wanted, known, looks) if wanted else known
            self._known = replace(known, wanted=wanted)

    def _ask(
        self,
        repository: Repository,
        wanted: Mapping[Key, _Wanted],
        known: _Known,
        looks: Mapping[str, CheckoutFacts | str],
    ) -> _Known:
        records, home = repository.records(), str(repository.workspace.root)
        places = dict.fromkeys(each.place for each in wanted.values())
        at_home = all(place == CodePlace(home) for place in places) and not repository.settings.target
        if records.is_empty and not known.verdicts and at_home:
            return known
        git = look.git if isinstance(look := looks.get(home), CheckoutFacts) else Git(repository.workspace.root)
        branches, code = frozenset(branches_where(git)), {}
        for place in places:
            look = looks.get(place.checkout)
            # The verdicts on branches that are long gone cost no question.
            if place.checkout in repository.checkouts or place.branch in branches:
                with suppress(GitError):
                    own = look if isinstance(look, CheckoutFacts) else None
                    needed = not records.is_empty or bool(known.verdicts) or own is None or bool(own.dirty)
                    code[place] = repository.state_of(place, records, own, with_tree=needed)
        target = repository.target(git)
        stopped = dict.fromkeys(code[each.place] for each in wanted.values() if each.stopped and each.place in code)
        by_target, forecasts = defaultdict[str, list[CodeState]](list), dict[CodeState, Forecast]()
        for state in (each for each in stopped if each.is_own_branch and each.branch != (each.trunk or target)):
            by_target[state.trunk or target].append(state)
        for name, to_land in by_target.items():
            with suppress(GitError):
                if commit := git.commit_id(f"refs/heads/{name}"):
                    forecasts |= self._forecasters[name].forecasts(git, commit, to_land, repository.journals)
        verifications = {
            key: records.verification(key, code[each.place].tree, each.commands)
            for key, each in wanted.items()
            if each.place in code
        }
        if known.verdicts:
            present = {verdict.entry.id for verdict in known.verdicts.values() if verdict.place in code}
            landed = {
                each: move for each, move in known.landed.items() if each not in present or still_holds(git, move)
            }
            known = replace(known, landed=landed, left_out=records.left_out())
        known = replace(known, branches=branches, is_main=not git.is_linked)
        return replace(known, target=target, code=code, forecasts=forecasts, verifications=verifications)
