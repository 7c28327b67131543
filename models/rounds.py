"""Review rounds and rulings. Shared by all harnesses."""

from .board import Need, Urgency
from .forms import Fact, FormField
from .value import Value
from .wording import counted


class ReviewFinding(Value):
    """What a reviewer found. `round` is 0 for the first review, which comes before any fix."""

    severity: str
    text: str
    line: int
    round: int = 0
    resolved: bool = False
    # Its file, where that is not the one that holds the rounds.
    path: str | None = None

    def __str__(self) -> str:
        return f"{self.severity} {self.text}"


class Round(Value):
    """One fix and its re-review. A count that the journal does not give is None."""

    number: int
    cap: int
    addressed: int | None
    open: int | None
    line: int
    note: str = ""

    @property
    def at_cap(self) -> bool:
        return self.number >= self.cap

    @property
    def of_cap(self) -> str:
        return f"{self.number}/{self.cap}"

    def public(self) -> dict[str, object]:
        return self.model_dump(exclude={"line", "note"})


class Ruling(Value):
    finding: str
    decision: str
    cost: str
    outcome: str
    line: int


class Review(Value):
    """The rounds since the review began, or began again."""

    rounds: tuple[Round, ...] = ()
    findings: tuple[ReviewFinding, ...] = ()
    ruling: Ruling | None = None
    # How many findings are open; None when the journal does not say.
    open: int | None = 0
    # Whether any review has taken place.
    held: bool = False

    @property
    def last_round(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    @property
    def needs_ruling(self) -> bool:
        """Whether the round cap is reached with a finding still open and no ruling yet."""
        last = self.last_round
        return last is not None and last.at_cap and self.open != 0 and self.ruling is None

    @property
    def open_findings(self) -> tuple[ReviewFinding, ...]:
        """The latest list that a reviewer gave. Older lists stay in the file, long after they were dealt with."""
        latest = max((finding.round for finding in self.findings), default=0)
        listed = tuple(finding for finding in self.findings if finding.round == latest and not finding.resolved)
        return listed if self.open != 0 else ()

    @property
    def open_by_round(self) -> tuple[tuple[int, int | None], ...]:
        """(round, findings open after it), from the first review on."""
        first = sum(finding.round == 0 for finding in self.findings)
        return (*([(0, first)] if first else []), *((each.number, each.open) for each in self.rounds))

    @property
    def stalled(self) -> bool:
        """Whether two rounds in a row have failed to reduce the open findings."""
        counts = [count for _, count in self.open_by_round if count is not None]
        return len(counts) >= 3 and counts[-1] > 0 and counts[-1] >= counts[-2] >= counts[-3]


def ruling_due(last: Round, still_open: int | None) -> Need:
    findings = "findings may be" if still_open is None else counted(still_open, "finding")
    return Need(urgency=Urgency.RULING, reason=f"ruling due: {findings} open at round {last.of_cap}")


def ruling_fields(finding_help: str) -> tuple[FormField, ...]:
    """The form fields common to every ruling. Each harness adds its own outcome field."""
    return (
        FormField(name="finding", label="Finding", help=finding_help),
        FormField(name="decision", label="Decision", help="What you decide."),
        FormField(name="cost", label="Cost if wrong", help="What it costs if the decision is wrong."),
    )


def review_facts(review: Review) -> list[Fact]:
    last = review.last_round
    if last is None:
        return [Fact(label="round", text="no round yet")]
    trend = " → ".join("?" if count is None else str(count) for _, count in review.open_by_round)
    return [Fact(label="round", text=f"{last.number} of {last.cap}; open findings went {trend}")]
