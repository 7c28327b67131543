"""The guards on one cycle, each worked out from its record and its commits."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from ..known_failures import is_known_failure
from ..wording import counted, listed
from .cycle import Cycle, CycleResult
from .measures import CommitLink, Measure, is_listed
from .words import CycleAnswer

MOST_FILES, MOST_LINES, MOST_FIX_ATTEMPTS = 3, 50, 2
LEAST_TOTAL, LEAST_SCORE = 18, 3
DIMENSIONS = ("impact", "evidence", "fit", "timing", "cost/risk")
_SCORE = re.compile(r"\b(impact|evidence|fit|timing|cost ?/ ?risk|total)[ *:=]{1,6}([0-9]{1,4}(?:\.[0-9]{1,4})?)")
# A pass in a sentence, or under a key of the agent's own.
_PASS_TOLD = {
    key: re.compile(rf"(?i)\b{stem}[^\n]{{0,60}}?(?<!not )(?:\b(?:pass|approv|ok\b|clean|lgtm)|✅|通过)")
    for key, stem in (("review", "review"), ("reflector", "reflect"))
}
_TICK = re.compile(r"[✓✔✅]|(?<!not )\bpass")


class Guard(StrEnum):
    """The guards. Each value is the code of its finding."""

    SIZE = "cycle-too-big"
    ATTEMPTS = "fix-attempts"
    REVIEW = "accepted-unreviewed"
    REFLECTOR = "accepted-unreflected"
    VERIFY = "accepted-unverified"
    REVIEWERS = "one-reviewer"
    VALUE = "value-gate"


class GuardStatus(StrEnum):
    # Git or arithmetic shows it.
    VERIFIED = "verified"
    # Only the record says so, and nothing else could confirm it.
    CLAIMED = "claimed"
    UNKNOWN = "cannot check"
    # Broken on one reading of the rule, or of the record.
    DOUBTFUL = "doubtful"
    BROKEN = "broken"


class GuardCheck(NamedTuple):
    guard: Guard
    holds: GuardStatus
    text: str
    line: int

    @property
    def is_off(self) -> bool:
        return self.holds in (GuardStatus.BROKEN, GuardStatus.DOUBTFUL)


def _size(cycle: Cycle, measure: Measure | str) -> tuple[GuardStatus, str]:
    named = cycle.claim.files
    if cycle.file_count > MOST_FILES:
        return GuardStatus.BROKEN, f"too big: it lists {cycle.file_count} files; the cap is {MOST_FILES}"
    if isinstance(measure, str):
        if cycle.net_lines > MOST_LINES:
            return GuardStatus.BROKEN, f"too big: it records {cycle.net_lines} lines net; the cap is {MOST_LINES}"
        return GuardStatus.UNKNOWN, f"lines changed: {measure}"
    files = {file.path for file in measure.files}
    added, removed = sum(file.added for file in measure.files), sum(file.removed for file in measure.files)
    size = f"+{added} -{removed} in {counted(len(files), 'file')}"
    cap = f"the cap is {MOST_FILES} files, {MOST_LINES} lines"
    # A commit that only carries the record may have swept up someone else's work.
    own = [file for file in measure.files if measure.tie is not CommitLink.RECORDED or is_listed(file.path, named)]
    if len({file.path for file in own}) > MOST_FILES or abs(sum(f.added - f.removed for f in own)) > MOST_LINES:
        return GuardStatus.BROKEN, f"too big: {size}; {cap}"
    if len(files) <= MOST_FILES and added + removed <= MOST_LINES:
        absent = [name for name in named if not any(is_listed(path, [name]) for path in files)]
        return (
            (GuardStatus.UNKNOWN, f"{size}, but {listed(absent)} is not in its commits")
            if absent
            else (GuardStatus.VERIFIED, size)
        )
    if others := sorted(files - {file.path for file in own}):
        return GuardStatus.DOUBTFUL, f"its commit has {size}, but {listed(others)} may be someone else's; {cap}"
    return GuardStatus.DOUBTFUL, f"{size}: within {MOST_LINES} lines net, but not as a whole diff"


def _attempts(cycle: Cycle) -> tuple[GuardStatus, str]:
    if cycle.fix_attempts is None:
        return GuardStatus.UNKNOWN, "the record does not count fix attempts"
    if cycle.fix_attempts > MOST_FIX_ATTEMPTS:
        return GuardStatus.BROKEN, f"made {cycle.fix_attempts} fix attempts; the cap is {MOST_FIX_ATTEMPTS}"
    return GuardStatus.CLAIMED, counted(cycle.fix_attempts, "fix attempt")


def _passed(cycle: Cycle, key: str) -> tuple[GuardStatus, str]:
    said = cycle.said(key)
    if said is CycleAnswer.PASS:
        return GuardStatus.CLAIMED, f"{key} passed"
    if said:
        return GuardStatus.BROKEN, f"accepted without a {key} PASS: it says {said}"
    if cycle.text(key):
        return GuardStatus.UNKNOWN, f"the {key} line opens with no result"
    if cycle.in_spark_mode:
        return GuardStatus.UNKNOWN, f"a spark-mode record need not have a {key} line"
    if not cycle.is_as_documented or _PASS_TOLD[key].search("\n".join(text for _, text in cycle.texts)):
        return GuardStatus.UNKNOWN, f"could not read a {key} result in this record"
    return GuardStatus.BROKEN, f"accepted with no {key} on record"


def _reviewers(cycle: Cycle) -> tuple[GuardStatus, str]:
    if cycle.reviewers is None:
        return GuardStatus.DOUBTFUL, f"a {cycle.gravity} finding needs two reviewers, and no second one is on record"
    if cycle.reviewers < 2:
        return GuardStatus.BROKEN, f"a {cycle.gravity} finding had {counted(cycle.reviewers, 'reviewer')}; it needs two"
    return GuardStatus.CLAIMED, f"{cycle.reviewers} reviewers on a {cycle.gravity} finding"


def _scores(cycle: Cycle) -> dict[str, float]:
    return {name.replace(" ", ""): float(score) for name, score in _SCORE.findall(cycle.text("value gate").lower())}


def shortfalls(cycle: Cycle) -> list[str]:
    """Why its scores do not pass the Value Gate. The total is our own sum."""
    scores = _scores(cycle)
    low = [
        f"{name} is {scores[name]:g}, under {LEAST_SCORE}" for name in DIMENSIONS if scores.get(name, 5) < LEAST_SCORE
    ]
    whole = all(name in scores for name in DIMENSIONS)
    total = sum(scores[name] for name in DIMENSIONS) if whole else scores.get("total", LEAST_TOTAL)
    return [*[f"the total is {total:g}, under {LEAST_TOTAL}"] * (total < LEAST_TOTAL), *low]


def _value(cycle: Cycle, result: CycleResult) -> tuple[GuardStatus, str]:
    scores = _scores(cycle)
    own = [scores[name] for name in DIMENSIONS if name in scores]
    whole = len(own) == len(DIMENSIONS)
    faults = [f"{name} is {scores[name]:g}, off the scale of 1 to 5" for name in DIMENSIONS if scores.get(name, 1) > 5]
    if whole and scores.get("total", sum(own)) != sum(own):
        faults.append(f"the scores add up to {sum(own):g}, not {scores['total']:g}")
    if result is CycleResult.ACCEPTED or _TICK.search(cycle.text("value gate").lower()):
        faults += shortfalls(cycle)
    if faults:
        return GuardStatus.BROKEN, f"Value Gate: {'; '.join(faults)}"
    if whole:
        return GuardStatus.VERIFIED, f"the scores add up to {sum(own):g} of 25"
    if cycle.is_spark and not cycle.in_spark_mode and result is CycleResult.ACCEPTED:
        return GuardStatus.DOUBTFUL, "a spark was accepted without its five Value Gate scores"
    return GuardStatus.UNKNOWN, "the five scores are not on record"


def size_checks(cycle: Cycle, result: CycleResult, measure: Measure | str) -> Iterator[GuardCheck]:
    if not isinstance(measure, str) or result not in (CycleResult.EMPTY, CycleResult.REJECTED):
        yield GuardCheck(Guard.SIZE, *_size(cycle, measure), cycle.line_of("files"))


def record_checks(cycle: Cycle, result: CycleResult) -> Iterator[GuardCheck]:
    """The checks that need only the cycle's record. A guard that does not apply gives none."""
    if result is not CycleResult.EMPTY:
        yield GuardCheck(Guard.ATTEMPTS, *_attempts(cycle), cycle.line_of("fix attempts"))
    if result is CycleResult.ACCEPTED:
        yield GuardCheck(Guard.REVIEW, *_passed(cycle, "review"), cycle.line_of("review"))
        yield GuardCheck(Guard.REFLECTOR, *_passed(cycle, "reflector"), cycle.line_of("reflector"))
        if cycle.said("verify") is CycleAnswer.FAIL and is_known_failure(cycle.text("verify")):
            text = "its verification has a failure that it calls existing or unrelated"
            yield GuardCheck(Guard.VERIFY, GuardStatus.UNKNOWN, text, cycle.line_of("verify"))
        elif cycle.said("verify") is CycleAnswer.FAIL:
            yield GuardCheck(
                Guard.VERIFY, GuardStatus.BROKEN, "accepted although its verification failed", cycle.line_of("verify")
            )
        elif (said := cycle.said("verify")) not in (None, CycleAnswer.PASS):
            text = f"accepted without a verify PASS: it says {said}"
            yield GuardCheck(Guard.VERIFY, GuardStatus.DOUBTFUL, text, cycle.line_of("verify"))
        if cycle.gravity:
            yield GuardCheck(Guard.REVIEWERS, *_reviewers(cycle), cycle.line_of("review"))
    if cycle.is_spark or _scores(cycle):
        yield GuardCheck(Guard.VALUE, *_value(cycle, result), cycle.line_of("value gate"))
