"""Adds to each piece of work what the lead has done about it: test runs, a verdict, a landing."""

import json
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ....models.board import Item, Key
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


class Reviews:
    """`reviewed` is quick, and notes what must be asked. `read` asks git and the store, on its own thread."""

    def __init__(self) -> None:
        self._wanted: Mapping[Key, _Wanted] = {}
        self._known: _Known | None = None
        self._forecaster, self._reading = Forecaster(), threading.Lock()

    @property
    def pending(self) -> bool:
        return self._known is None or self._known.wanted != self._wanted

    def reviewed(self, items: Sequence[Item], repository: Repository) -> list[Item]:
        known, reviews, wanted = self._known or _Known(), dict[Key, LeadReview](), {}
        for item in items:
            verdict = known.verdicts.get(item.key) or known.verdicts.get(item.key[1:]) if known.verdicts else None
            if item.archived or not (verdict or (item.claims and has_code(item))):
                continue
            # A finished task no longer says where its code is, and a checkout may have left the accepted branch.
            place = verdict.place if verdict and (verdict.branch or not item.work) else place_of(item)
            if item.claims or not item.finished or place != CodePlace(str(repository.workspace.root)):
                wanted[item.key] = _Wanted(place, repository.usual_commands(item), has_stopped(item))
            reviews[item.key] = self._review(item, place, verdict, known)
        self._wanted = wanted
        if not reviews:
            return list(items)
        conflicts = self._conflicts([item for item in items if item.key in reviews], reviews, known)
        shown = [with_review(i, reviews[i.key], conflicts.get(i.key, ())) if i.key in reviews else i for i in items]
        reopened = {item.parent for item in shown if item.review and not item.finished}
        return [i.model_copy(update={"finished": False}) if i.finished and i.key in reopened else i for i in shown]

    def _review(self, item: Item, place: CodePlace, verdict: LeadVerdict | None, known: _Known) -> LeadReview:
        code = known.code.get(place)
        forecast = known.forecasts.get(code) if code else None
        unmerged = forecast is not None and forecast.unmerged
        review = LeadReview(place, code, known.verifications.get(item.key, Verification()), target=known.target)
        if verdict is None:
            return review._replace(unmerged=unmerged, waiting=is_waiting(item, unmerged=unmerged))
        merged_by_hand = verdict.accepts and bool(verdict.branch) and forecast is not None and not unmerged
        landed = merged_by_hand or verdict.entry.id in known.landed
        # A branch that has landed may catch up with the target, which adds nothing of its own.
        stale = verdict.is_stale(item, code) and (unmerged or not landed)
        if stale and (verdict.in_store_only or (item.finished and unmerged)):
            waiting = has_stopped(item)
        else:
            waiting = not (verdict.in_store_only or item.finished) and is_waiting(item, unmerged=unmerged)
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
        if records.is_empty and not known.verdicts and all(place == CodePlace(home) for place in places):
            return known
        git = look.git if isinstance(look := looks.get(home), CheckoutFacts) else Git(repository.workspace.root)
        branches, code = set(branches_where(git)), {}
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
        to_land = [each for each in stopped if each.is_separate and each.branch != target]
        forecasts = {}
        if to_land and (commit := git.commit_id(f"refs/heads/{target}")):
            with suppress(GitError):
                forecasts = self._forecaster.forecasts(git, commit, to_land, repository.journals)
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
        return replace(known, target=target, code=code, forecasts=forecasts, verifications=verifications)
