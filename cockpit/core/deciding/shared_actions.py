"""Verify, accept, return and tell, for any piece of work. A harness's own action of the same name takes their place."""

from collections.abc import Sequence

from ....models.board import Item, Tone
from ....models.edits import Plan
from ....models.errors import BadInput, Refused
from ....models.forms import Fact, FormField
from ....models.hooks.items import LONGEST_MESSAGE, workers_of
from ....models.log import ACCEPT, RETURN
from ....models.verifying.findings import outcome_words
from ....models.verifying.items import doubts, has_code, has_stopped, obstacles
from ....models.verifying.review import RunStatus
from ....models.verifying.verdict import verdict_text
from ....models.wording import one_line, shortened, stamp
from ..action import Action, Request, Shortcut
from .dismiss import DismissFinding
from .messages import MESSAGE, NO_AGENT

VERIFY, TELL = "verify", "tell"
_LONGEST_TEXT = LONGEST_MESSAGE - 500
REASON = FormField(name="reason", label="Reason", help="Why, for whoever reads it next.", required=False)
OVERRIDE = FormField(
    name="override", label="Override", help="Why you accept although a check did not pass.", required=False
)


class _OnWork(Action):
    argument = "ITEM"
    acts_on = None

    def concerns(self, item: Item) -> bool:
        return has_code(item)

    def refusal(self, item: Item) -> Refused | None:
        if item.archived:
            return Refused("finished", f"{item.label} is archived")
        return None if has_code(item) else Refused("no-work", f"{item.label} has no code of its own")

    def is_due(self, item: Item) -> bool:
        return item.review is not None and item.review.waiting


class VerifyWork(_OnWork):
    name = VERIFY
    title = "Verify"
    help = "Run its tests, and decide nothing."
    shortcuts = (Shortcut(VERIFY, "t", "verify", "Run its tests now, and decide nothing"),)
    runs_commands, writes = True, False

    def facts(self, request: Request) -> Sequence[Fact]:
        tones = {True: Tone.CHECKED, False: Tone.BAD}
        return [Fact(label="you ran", text=outcome_words(run), tone=tones[run.passed]) for run in request.runs]


def refuse_without_override(request: Request, in_the_way: Sequence[str]) -> None:
    if in_the_way and not request.value("override"):
        raise Refused("needs-override", f"accepting needs an override that says why: {'; '.join(in_the_way)}")


class _Verdict(_OnWork):
    """It is kept in the store alone."""

    def refusal(self, item: Item) -> Refused | None:
        review = item.review
        if refusal := super().refusal(item):
            return refusal
        if item.is_session and not has_stopped(item) and not (review and review.verdict and item.idle):
            return Refused("at-work", f"{item.label} is still {item.state}")
        if review and review.landed:
            return Refused("landed", f"{item.label} has landed")
        return None

    def _plan(self, request: Request, word: str) -> Plan:
        item = request.item
        text = verdict_text(
            word,
            stamp(request.who, request.now),
            request.value("reason"),
            request.value("override"),
            request.runs,
            doubts(item),
            request.comments(),
        )
        fields = {"verdict": self.name, "reason": request.value("reason")}
        notes = tuple(each.message for each in doubts(item)) if self.name == ACCEPT else ()
        return Plan(summary=f"{item.label}: {word}", edits=(), record=text, fields=fields, notes=notes)


class AcceptWork(_Verdict):
    name = ACCEPT
    title = "Accept"
    help = "Accept verified work."
    shortcuts = (Shortcut(ACCEPT, "a", "accept", "Accept the work"),)
    fields = (REASON, OVERRIDE)

    def refusal(self, item: Item) -> Refused | None:
        if item.review and item.review.accepted and not item.review.waiting and not item.review.landed:
            return Refused("accepted", f"{item.label} is accepted already")
        return super().refusal(item)

    def is_due(self, item: Item) -> bool:
        return super().is_due(item) and bool(item.review and item.review.verification.status is RunStatus.PASSED)

    def plan(self, request: Request) -> Plan:
        refuse_without_override(request, obstacles(request.item))
        return self._plan(request, "accepted").model_copy(update={"accepts": True})


class ReturnWork(_Verdict):
    name = RETURN
    title = "Return"
    help = "Return work to its agent, with the failing tests and your comments."
    shortcuts = (Shortcut(RETURN, "x", "return", "Return the work to its agent"),)
    fields = (REASON,)

    def is_due(self, item: Item) -> bool:
        return super().is_due(item) or bool(item.review and item.review.can_land and item.review.left_out)

    def plan(self, request: Request) -> Plan:
        if not (request.value("reason") or doubts(request.item) or request.comments()):
            raise Refused("needs-reason", f"returning {request.item.label} needs a reason: nothing is found against it")
        return self._plan(request, "returned")


class TellAgent(Action):
    name = TELL
    title = "Tell its agent"
    help = "Leave a message for its agent."
    argument = "ITEM"
    acts_on = None
    shortcuts = (Shortcut(TELL, "i", "tell", "Leave a message for its agent"),)
    fields = (FormField(name="text", label="Message", help="The agent gets it once, at its next hook."),)

    def concerns(self, item: Item) -> bool:
        return item.work is not None or item.burn is not None

    def refusal(self, item: Item) -> Refused | None:
        return None if workers_of(item) else Refused("no-agent", NO_AGENT)

    def is_due(self, item: Item) -> bool:
        return not item.finished and any(each.signals for each in workers_of(item))

    def plan(self, request: Request) -> Plan:
        if len(text := request.value("text")) > _LONGEST_TEXT:
            raise BadInput(f"a message may have {_LONGEST_TEXT:,} characters, and this has {len(text):,}")
        return Plan(
            summary=f"{request.item.label}: told “{shortened(one_line(text), 60)}”", edits=(), fields={MESSAGE: text}
        )


SHARED_ACTIONS = (VerifyWork(), AcceptWork(), ReturnWork(), TellAgent(), DismissFinding())
