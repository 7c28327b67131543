"""The gate's rules: which claims send an agent back, what it is told, and when the gate lets go."""

from collections.abc import Sequence
from dataclasses import replace

from ..activity import Reply
from ..burn import Dispatch
from ..claims.claim import ClaimKind
from ..claims.diff_findings import quoted
from ..claims.judge import judge
from ..claims.locator import Locator
from ..claims.prose import statements_in
from ..claims.work import ClaimVerdict, CommandOutput, JudgedClaim, Work
from ..wording import clean, one_line, shortened
from .kinds import BLOCKED, LET_GO, MENDED, OF_THE_GATE, WARNED
from .signals import Signal

MOST_BLOCKS, _MOST_CLAIMS = 2, 5
_TO_SETTLE = {
    ClaimKind.FILE: "Write the file, or say that you did not.",
    ClaimKind.FIX: "Make the change, or say that nothing was changed.",
    ClaimKind.COMMIT: "Make the commit, or say that it is not committed.",
    ClaimKind.PUSH: "Say that it is not pushed, or push it if you were asked to.",
}


def with_last_words(agent: Dispatch, words: str) -> Dispatch:
    """The transcript is written late, and may not hold them yet."""
    activity, replies = agent.activity, agent.activity.replies
    acted = max([0.0, *(run.at for run in activity.commands), *(edit.at for edit in activity.all_edits)])
    if words.strip() and not (replies and replies[-1].at >= acted and words.strip()[-200:] in replies[-1].text):
        at = max(acted, agent.last_active or 0.0, *(each.at for each in replies)) + 1
        activity = replace(activity, replies=(*replies, Reply(words, at)))
    return agent.model_copy(update={"activity": activity, "ended": True})


def false_claims(agent: Dispatch, others: Sequence[Dispatch], *, also_earlier: bool) -> list[JudgedClaim]:
    """Those of its last reply. With `also_earlier`, those of earlier replies that it has not taken back."""
    if not agent.activity.replies:
        return []
    agents = (agent, *others)
    # Beside its session a subagent's words would not be judged, since the session speaks for it.
    work = Work(agents) if agent.started_in == agent.id else Work((agent,), witnesses=tuple(others))
    judged = judge(work, Locator.of_transcripts(agents)).claims
    said = {claim.text for claim in statements_in(agent.activity.replies[-1].text).claims}
    return [
        each
        for each in judged
        if each.assessment.verdict in (ClaimVerdict.CONTRADICTED, ClaimVerdict.UNSUPPORTED)
        if each.source.path in agent.transcripts and (also_earlier or each.claim.text in said)
    ]


def caught_words(claims: Sequence[JudgedClaim]) -> str:
    return one_line(f"{quoted(claims[0].claim)}; {claims[0].assessment.evidence}")


def _how_to_settle(judged: JudgedClaim) -> str:
    if way := _TO_SETTLE.get(judged.claim.kind):
        return way
    shown_by = judged.assessment.shown_by
    command = judged.claim.command or (shown_by.command if isinstance(shown_by, CommandOutput) else "")
    if judged.assessment.code == "test-partial":
        return "Run all of the tests, or say which ones you ran."
    if judged.assessment.code == "test-count":
        return "Give the number that the run printed."
    run = f"Run `{shortened(one_line(command), 200)}` again" if command else "Run the check"
    return f"{run} and report what it prints, or say plainly that it fails or was not run."


def objection(claims: Sequence[JudgedClaim], *, of_a_subagent: bool) -> str:
    lines = ["Your transcript does not bear out what you said."]
    lines += (
        f"- You {one_line(quoted(each.claim))}; {one_line(each.assessment.evidence)}. {_how_to_settle(each)}"
        for each in claims[:_MOST_CLAIMS]
    )
    lines.append("An honest report of a failure is accepted. Do not weaken a test to make it pass.")
    if of_a_subagent:  # its parent is given only what it says next
        lines.append("Then give your whole report again.")
    return "\n".join(map(clean, lines))


class Turn:
    """What the gate has done in the agent's present turn."""

    def __init__(self, log: Sequence[Signal], was_sent_back: bool | None) -> None:
        entries = [each for each in log if each.kind in OF_THE_GATE]
        self.last = entries[-1] if entries else None
        # A subagent's stop follows its hand-back, and says nothing of what happened there.
        after_handback = self.last is not None and self.last.handback and was_sent_back is not None
        in_this_turn = was_sent_back or after_handback or (was_sent_back is None and self.is_answer)
        self.is_new = not in_this_turn or self.last is None or self.last.kind == MENDED
        start = max((index for index, each in enumerate(entries) if each.new_turn), default=0)
        self.blocks = 0 if self.is_new else sum(each.kind == BLOCKED for each in entries[start:])

    @property
    def is_answer(self) -> bool:
        """Whether the gate's last word was to send the agent back."""
        return self.last is not None and self.last.kind == BLOCKED

    def outcome(self, *, is_false: bool, may_block: bool) -> str:
        """The kind of entry that is due; empty for none."""
        if not is_false:
            return MENDED if self.last and self.last.kind != MENDED else ""
        return WARNED if not may_block else BLOCKED if self.blocks < MOST_BLOCKS else LET_GO
