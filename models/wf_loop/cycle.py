"""One cycle, as its record tells it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..markdown import Field
from .words import CycleAnswer, bare, entries, is_nothing, moment, paths, sayings, steps


class CycleResult(StrEnum):
    ACCEPTED = "accepted"
    REVERTED = "reverted"
    BLOCKED = "blocked"
    REJECTED = "rejected"
    EMPTY = "no change"
    OPEN = "under way"
    # The loop moved on and did not say.
    UNSAID = "no result"


class CycleVerdict(StrEnum):
    """The evidence ledger's verdict: whether the change did what it was meant to."""

    CONFIRMED = "confirmed"
    PARTIAL = "partial"
    NEGLIGIBLE = "negligible"
    REVERTED = "reverted"


class CommitClaim(NamedTuple):
    """The parts of a cycle's record that are used to find its commits."""

    number: int
    commits: tuple[str, ...]
    files: tuple[str, ...]
    at: float | None


_RESULTS = {
    CycleResult.BLOCKED: r"(?:attempted, )?blocked",
    CycleResult.REVERTED: r"reverted|rolled back",
    CycleResult.REJECTED: r"rejected|not accepted|fail(?:ed)?",
    CycleResult.EMPTY: r"no changes?|no-op|empty|skipped",
    CycleResult.ACCEPTED: r"accepted|pass(?:ed)?|done|completed?",
    CycleResult.OPEN: r"in.progress|running",
}
_RESULT = re.compile("(?:" + "|".join(f"(?P<{result.name}>{words})" for result, words in _RESULTS.items()) + r")\b")
# In a heading only capitals are a result: the rest is a title.
_SHOUTED = re.compile(r"\b(?:NOT )?(?:PASS|ACCEPTED|BLOCKED|REVERTED|REJECTED|FAIL)(?:ED)?\b(?= ?(?:$|[(（—–|]))")
_SHA = re.compile(r"(?<![0-9a-z])[0-9a-f]{7,64}(?![0-9a-z])")
_BOOKKEEPING = re.compile(r"Harness/tasks/.*|(?:Harness/|(?:tasks/)?(?:auto|continuous)/)?(?:PROGRESS|PLAN)\.md")
_COUNTS = {"one": 1, "single": 1, "two": 2, "both": 2, "three": 3, "four": 4, "five": 5}
_COUNT = rf"(?<![\w./-])([0-9]{{1,4}}|{'|'.join(_COUNTS)})"
_ORDINALS = {"second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4, "fifth": 5, "5th": 5}
# `The client now makes 5 attempts` is about the code, so a bare count needs a word that ties it to the cycle.
_ATTEMPTS = re.compile(
    rf"(?:^|\(|, |— |\b(?:after|took|needed|on|in) (?:the )?|(?=\w{{1,6}} (?:fix|debug) ))"
    rf"(?<![\w./-])([0-9]{{1,4}}|{'|'.join(_COUNTS | _ORDINALS)}) (?:fix |debug )?attempts?\b"
    rf"|\battempts?[ :#=]{{1,3}}([0-9]{{1,4}})\b"
)
_FILE_COUNT = re.compile(r"([0-9]{1,6}) files\b")
_STAT = re.compile(r"(?<!\w)\+([0-9]{1,9})[ ,/]{1,3}[-−]([0-9]{1,9})\b")
_LINE_COUNT = re.compile(r"([0-9]{1,9})(?: lines| net|$)")
_REVIEWERS = re.compile(rf"{_COUNT} (?:[\w-]{{1,20}} )?reviewers?\b|\breviewers? ?[×x] ?([0-9]{{1,4}})\b")
_NAMED_REVIEWER = re.compile(r"\breviewer[ -]?(?:[0-9]|[a-c])\b|\b\w{1,20}-reviewer\b")
_GRAVE_TAG = re.compile(r"(?:^|[\[(,] ?|severity[ :=]{1,3})(critical|security)(?= ?(?:$|[\]),:;—–]|- ))")
_GRAVE_OPENING = re.compile(r"\W{0,4}(CRITICAL|SECURITY)\b(?![._])")
_DOCUMENTED, _LEAST_DOCUMENTED = ("source", "finding", "change", "files", "review", "verify", "reflector"), 3
_LENSES = ("spec review", "code review", "code-quality review")
_SAME_KEY = {
    "lines changed": "lines",
    "net lines": "lines",
    "code-quality review": "review",
    "spark source": "source",
    "candidate source": "source",
    "write set": "files",
    "files changed": "files",
    "value gate scores": "value gate",
    "commits": "commit",
    "outcome": "result",
    "status": "result",
    "reviews": "review",
    "cross-review": "review",
    "spec review": "review",
    "code review": "review",
    "verification": "verify",
    "attempts": "fix attempts",
    "debug attempts": "fix attempts",
}


def key_of(field: Field) -> str:
    return _key(field.key)


@lru_cache(maxsize=1024)
def _key(written: str) -> str:
    """A field's key in normal form: `Cross-review (reviewer)` is a review, and `Final verify` is a verify."""
    key = written.partition("(")[0].strip()
    return "verify" if key.endswith(" verify") else _SAME_KEY.get(key, key)


@lru_cache(maxsize=1024)
def _counts(pattern: re.Pattern[str], text: str) -> Sequence[int]:
    words = (before or after for before, after in pattern.findall(text.lower()))
    return [_COUNTS.get(word) or _ORDINALS.get(word) or int(word) for word in words]


@dataclass(frozen=True, eq=False)
class Cycle:
    """Everything under the headings with one cycle number. Where a field is repeated, the last one counts."""

    number: int
    line: int
    # What follows `Cycle N` in its first heading.
    heading: str
    fields: Sequence[Field]
    # What stands under each heading, with its first line.
    texts: Sequence[tuple[int, str]] = ()

    @cached_property
    def _by_key(self) -> dict[str, list[Field]]:
        grouped: dict[str, list[Field]] = {}
        for field in self.fields:
            grouped.setdefault(key_of(field), []).append(field)
        return grouped

    def all(self, key: str) -> Sequence[Field]:
        return self._by_key.get(key, ())

    def text(self, key: str) -> str:
        return found[-1].value if (found := self._by_key.get(key)) else ""

    def line_of(self, key: str) -> int:
        return found[-1].line if (found := self.all(key)) else self.line

    def sayings(self, key: str) -> list[CycleAnswer]:
        return [said for field in self.all(key) for said in sayings(field.value)]

    def said(self, key: str) -> CycleAnswer | None:
        """The last answer under a key. A code review's PASS does not clear a spec review's FAIL."""
        lenses = {field.key: field.value for field in self.all(key) if field.key in _LENSES}
        latest = self.all(key)[-1].key if lenses else None
        if latest in lenses and any(CycleAnswer.FAIL in sayings(value)[-1:] for value in lenses.values()):
            return CycleAnswer.FAIL
        return next(reversed(sayings(self.text(key))), None)

    @property
    def title(self) -> str:
        """The cycle's title, from its first such field: a later reflection may use the same keys for something else."""
        given = (field.value for key in ("finding", "milestone", "change") for field in self.all(key))
        return next(filter(None, given), self.heading).replace("**", "")

    @cached_property
    def claim(self) -> CommitClaim:
        commits = tuple(dict.fromkeys(_SHA.findall(self.text("commit").lower())))
        code = tuple(path for path in paths(self.text("files")) if not _BOOKKEEPING.fullmatch(path))
        return CommitClaim(self.number, commits, code, moment(self.text("timestamp") or self.heading))

    @property
    def file_count(self) -> int:
        """The number of files that the record lists, or the number that it gives instead."""
        given = _FILE_COUNT.match(self.text("files"))
        return int(given[1]) if given else len(self.claim.files)

    @property
    def net_lines(self) -> int:
        """The net lines changed according to the record; 0 if it gives no figure."""
        for key in ("lines", "files", "change"):
            if stats := _STAT.findall(self.text(key)):
                return abs(sum(int(added) - int(removed) for added, removed in stats))
        given = _LINE_COUNT.match(self.text("lines").lstrip("+~"))
        return int(given[1]) if given else 0

    @cached_property
    def in_spark_mode(self) -> bool:
        """Whether this is a `/wf-auto-spark` record, which has no scores and no line for the review."""
        return not self.all("finding") and any(field.key in ("spark source", "milestone") for field in self.fields)

    @property
    def is_as_documented(self) -> bool:
        """Whether it follows the specification's layout closely enough for a missing line to mean something."""
        return sum(key in self._by_key for key in _DOCUMENTED) >= _LEAST_DOCUMENTED

    @cached_property
    def is_spark(self) -> bool:
        return self.in_spark_mode or any(bare(field.value).startswith("spark") for field in self.all("source"))

    @cached_property
    def verdict(self) -> CycleVerdict | None:
        words = [*steps(self.text("measured result")), *steps(self.text("verdict"))]
        return next((verdict for word in reversed(words) for verdict in CycleVerdict if word.startswith(verdict)), None)

    @cached_property
    def stated_result(self) -> CycleResult | None:
        """The result that the record states; None if it does not say how the cycle ended."""
        said = _RESULT.match(steps(self.text("result"))[-1]) or _RESULT.match(
            "".join(_SHOUTED.findall(self.heading)[-1:]).lower()
        )
        reflector = self.said("reflector")
        if self.verdict is CycleVerdict.REVERTED:
            return CycleResult.REVERTED
        if said and said.lastgroup:
            return CycleResult[said.lastgroup]
        if reflector is CycleAnswer.BLOCKED or any("attempted, blocked" in f.value.lower() for f in self._gate_fields):
            return CycleResult.BLOCKED
        changed = self.text("files") or self.text("change")
        if changed and is_nothing(changed) and not self.claim.commits:
            return CycleResult.REJECTED if self.said("review") is CycleAnswer.FAIL else CycleResult.EMPTY
        return CycleResult.ACCEPTED if reflector is CycleAnswer.PASS or self.verdict else None

    def result(self, *, over: bool) -> CycleResult:
        """The cycle's result. `over` means that the loop has moved on or ended; a verified change is then accepted."""
        if self.stated_result:
            return CycleResult.UNSAID if over and self.stated_result is CycleResult.OPEN else self.stated_result
        reflecting = self.said("reflector") in (CycleAnswer.RETURN, CycleAnswer.PENDING)
        if not over and (reflecting or not self.text("residual risk")):
            return CycleResult.OPEN
        if CycleAnswer.FAIL in (self.said("review"), self.said("verify")):
            return CycleResult.REJECTED
        return CycleResult.ACCEPTED if self.said("verify") is CycleAnswer.PASS else CycleResult.UNSAID

    @property
    def _gate_fields(self) -> list[Field]:
        return [field for key in ("review", "verify", "reflector", "debug", "result") for field in self.all(key)]

    @cached_property
    def fix_attempts(self) -> int | None:
        """The highest number of fix attempts that the record shows.

        Each failure that something followed counts as one.
        """
        told = (field.value for field in self._gate_fields if "attempt" in field.value.lower())
        counts = [count for text in told for count in _counts(_ATTEMPTS, text)]
        counts += _counts(_ATTEMPTS, f"attempts {bare(self.text('fix attempts'))}")
        counts += (count for field in self.fields if "attempt " in field.key for count in _counts(_ATTEMPTS, field.key))
        for key in ("review", "verify", "reflector"):
            if failures := sum(said in (CycleAnswer.FAIL, CycleAnswer.RETURN) for said in self.sayings(key)[:-1]):
                counts.append(failures)
        return max(counts, default=None)

    @cached_property
    def reviewers(self) -> int | None:
        if named := self.text("reviewers") or self.text("reviewer"):
            return max(_counts(_REVIEWERS, f"{bare(named)} reviewers") or [len(entries(named.replace(" and ", ",")))])
        # The same review, held again, brings no new reviewer.
        text = " ".join({field.key: f"{field.key} {field.value}" for field in self.all("review")}.values()).lower()
        return max(sum(_counts(_REVIEWERS, text)), len(set(_NAMED_REVIEWER.findall(text)))) or None

    @cached_property
    def gravity(self) -> str | None:
        """`critical` or `security`, where the finding is labelled so. The word alone in a sentence is no label."""
        labels = " ".join(self.text(key) for key in ("severity", "angle", "probe", "source")).lower()
        if label := re.search(r"(?<![\w-])(critical|security)\b", labels):
            return label[1]
        finding = self.text("finding").replace("**", "")
        tag = _GRAVE_TAG.search(finding.lower()) or _GRAVE_OPENING.match(finding)
        return tag[1].lower() if tag else None
