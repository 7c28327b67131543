"""The verdict: the reviewing agent's latest in time. Position says nothing, since some files are newest first."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .assessments import AgentAssessment, ReviewerVerdict, VerdictLine
from .session import Session
from .workflows import APPROVED, FINISH, Workflow


class StoryVerdict(NamedTuple):
    verdict: ReviewerVerdict | None = None
    # How the latest verdict was identified, or why it could not be.
    why: str = ""
    # The lines that may be the latest. They agree, unless it is ambiguous.
    statements: tuple[VerdictLine, ...] = ()


class Reviews(NamedTuple):
    """What Phase History says of the review phase."""

    # For each review that has ended: the story went on, or went back.
    outcomes: tuple[ReviewerVerdict, ...]
    one_is_open: bool
    # False when the history stops short of the present phase.
    whole: bool


def reviews_in(session: Session, workflow: Workflow) -> Reviews:
    review, path = workflow.review.name, [visit.phase for visit in session.visits]
    order = [phase.name for phase in workflow.phases]
    ahead = {FINISH, APPROVED, *(order[order.index(review) + 1 :] if review in order else ())}
    if path[-1:] == [review] and session.phase not in (None, review):
        path.append(str(session.phase))
    outcomes, behind = [], set(order) - ahead
    for phase, following in pairwise(path):
        if phase == review and following != review:
            went_back = following in behind or "fix" in following or "rework" in following
            outcomes.append(ReviewerVerdict.REJECTED if went_back else ReviewerVerdict.APPROVED)
        elif phase not in ahead:
            behind.add(phase)
    whole = bool(path) and (session.phase in (None, path[-1]) or {session.phase, path[-1]} <= ahead)
    return Reviews(tuple(outcomes), path[-1:] == [review], whole)


def reviewing(session: Session, workflow: Workflow) -> list[AgentAssessment]:
    return [each for each in session.assessments if each.agent in (workflow.review.owner, None)]


def _statements(assessment: AgentAssessment) -> list[VerdictLine]:
    """An assessment's verdict lines. Beside a real verdict, `Verdict: clean` is only a remark on one check."""
    known = [each for each in assessment.statements if each.verdict]
    return known or (assessment.statements[:1] if assessment.agent else [])


def _by_round(statements: Sequence[VerdictLine]) -> Sequence[VerdictLine]:
    """The verdict lines of the last round. Unnumbered ones fill missing rounds if they fit, else follow the last."""
    rounds = {each.round for each in statements if each.round is not None}
    if not rounds:
        return statements
    bare = [each for each in statements if each.round is None]
    last = [each for each in statements if each.round == max(rounds)]
    missing = set(range(1, max(rounds))) - rounds
    if bare and not missing:
        return bare
    # A re-assessment cannot be the first round.
    fits = len(bare) <= len(missing) and sum(each.later for each in bare) <= len(missing - {1})
    return last if fits else [*last, *bare]


def _by_history(count: Counter[ReviewerVerdict | None], reviews: Reviews) -> ReviewerVerdict | None:
    """The latest verdict according to Phase History, which needs at least two reviews to order them."""
    if not reviews.whole or len(reviews.outcomes) + reviews.one_is_open < 2:
        return None
    if not reviews.one_is_open:
        return reviews.outcomes[-1]
    # Each review that ended accounts for one verdict. What is left over belongs to the open one.
    left = count - Counter[ReviewerVerdict | None](reviews.outcomes)
    return reviews.outcomes[-1] if not left else next(iter(left)) if len(left) == 1 else None


def _agree(statements: Sequence[VerdictLine]) -> bool:
    return len({each.verdict for each in statements}) == 1


def _latest(statements: Sequence[VerdictLine], reviews: Reviews) -> tuple[Sequence[VerdictLine], str]:
    latest = _by_round(statements)
    if _agree(statements):
        marked = [each for each in latest if each.later]
        return marked or latest, "the only review" if len(statements) == 1 else "every review agrees"
    told = _by_history(Counter(each.verdict for each in statements), reviews)
    # That a bare heading follows the numbered ones is only an inference, which Phase History outranks.
    if _agree(latest) and (latest[0].round is not None or told in (None, latest[0].verdict)):
        return latest, "the latest, by round number"
    if by_history := [each for each in (statements if _agree(latest) else latest) if told and each.verdict is told]:
        return by_history, "the latest, by Phase History"
    if (marked := [each for each in latest if each.later]) and _agree(marked):
        return marked, "the latest, by its heading"
    return latest, ""


def judge(session: Session, workflow: Workflow) -> StoryVerdict:
    statements = [each for assessment in reviewing(session, workflow) for each in _statements(assessment)]
    if not statements:
        return StoryVerdict()
    reviews = reviews_in(session, workflow)
    latest, how = _latest(statements, reviews)
    verdict, own = latest[0].verdict, tuple(latest)
    if not how:
        return StoryVerdict(
            ReviewerVerdict.AMBIGUOUS, "the verdicts disagree, and nothing tells which is the latest", own
        )
    if verdict is None:
        return StoryVerdict(ReviewerVerdict.AMBIGUOUS, "its leading word neither approves nor rejects", own)
    ended = reviews.outcomes
    if len(ended) > len(statements) and ended[-1] is not verdict:
        went = "went on" if ended[-1] is ReviewerVerdict.APPROVED else "went back"
        return StoryVerdict(
            ReviewerVerdict.AMBIGUOUS, f"the story {went} after a later review that wrote no verdict", own
        )
    return StoryVerdict(verdict, how, own)
