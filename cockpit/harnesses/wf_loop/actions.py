"""Stop, resume and answer. None writes the journal: only the loop does, and its age shows that the loop is alive."""

from collections.abc import Mapping, Sequence

from ....models.document import refuse_unclosed_fence
from ....models.wf_loop.audit import CHECKPOINT_DUE, IDLE_ALARM, WEAK_SPARK
from ....models.wf_loop.cycle import CycleResult
from ....models.wf_loop.items import HARNESS, KIND, Loop, LoopDetail, State
from ....models.wf_loop.steering import answer_text, parse_directions, resume_text, stop_text
from ...api import (
    YES,
    Action,
    BadInput,
    Edit,
    Fact,
    FieldKind,
    FormField,
    Item,
    Lost,
    Markdown,
    Plan,
    Refused,
    Request,
    Shortcut,
    Tone,
    Workspace,
    fence_findings,
    item_named,
)
from ...workspace.files import read_bytes

_ONLY_A_REQUEST = "This is a request: the loop stops only if it looks for STOP. To be sure, interrupt its session."
_RECAP = 3


def _added_to_plan(request: Request, loop: Loop, text: str) -> Edit:
    document = request.workspace.read(loop.plan.path)
    if document is None:
        return Edit.creating(loop.plan.path, text)
    refuse_unclosed_fence(fence_findings(Markdown(document.text, loose=True), document.path))
    return document.appended(text)


class _LoopAction(Action):
    argument = "[LOOP]"
    acts_on = (HARNESS, KIND)

    def resolve(self, argument: str, items: Sequence[Item], workspace: Workspace) -> Item:
        """The loop to act on. With no name and two loops, the one that the action applies to."""
        open_to_it = [] if argument else [item for item in items if not self.refusal(item)]
        return item_named(argument, open_to_it or items, workspace, KIND)

    def misses(self, lost: Lost, item: Item) -> bool:
        """Whether a lost write is an error: only in the plan, and only until the loop starts its next cycle."""
        loop, written = LoopDetail.of(item).loop, lost.written
        said = parse_directions(written.after)
        return written.after.path == loop.plan.path and loop.journal.last_number in (
            said.answered_after,
            said.resumed_after,
        )

    def _loop_now(self, request: Request) -> Loop:
        """Reads the loop again, since it may have moved on while the form was open. Raises `Refused`."""
        item = request.reread()
        if refusal := self.refusal(item):
            raise refusal
        return LoopDetail.of(item).loop


class StopLoop(_LoopAction):
    name = "loop stop"
    title = "Ask the loop to stop"
    help = "Write STOP in the loop's folder. It is a request: the state is stop-requested until the journal confirms."
    shortcuts = (Shortcut("loop-stop", "S", "stop loop", "Ask a perpetual loop to stop"),)
    fields = (FormField(name="reason", label="Reason", help="For the loop to read.", required=False),)

    def refusal(self, item: Item) -> Refused | None:
        loop = LoopDetail.of(item).loop
        if loop.journal.mode.halted:
            return Refused("not-running", f"{loop.name} is already {loop.state}")
        return Refused("already-requested", f"{loop.stop.path} is already there") if loop.stop.exists else None

    def is_due(self, item: Item) -> bool:
        return item.state != State.NOT_STARTED

    def facts(self, request: Request) -> Sequence[Fact]:
        return (Fact(label="stop", text=_ONLY_A_REQUEST, tone=Tone.ATTENTION),)

    def plan(self, request: Request) -> Plan:
        loop = self._loop_now(request)
        last = loop.journal.last_number
        text = stop_text(last, request.value("reason"), request.who, request.now)
        return Plan(
            summary=f"requested that {loop.name} stop, after cycle {last}",
            edits=(Edit.creating(loop.stop.path, text),),
            notes=(_ONLY_A_REQUEST,),
        )


class ResumeLoop(_LoopAction):
    name = "loop resume"
    title = "Let the loop go on"
    help = "Remove STOP, and ask a paused loop in PLAN.md to go on. It starts no agent."
    shortcuts = (Shortcut("loop-resume", "E", "resume loop", "Let a stopped or paused loop go on"),)
    fields = (FormField(name="direction", label="Direction", help="For the loop to read in PLAN.md.", required=False),)

    def refusal(self, item: Item) -> Refused | None:
        loop = LoopDetail.of(item).loop
        if loop.stop.exists or (loop.state is State.PAUSED and not loop.resumed):
            return None
        why = "was already asked to go on" if loop.state is State.PAUSED else f"is {item.state}, with no STOP to remove"
        return Refused("not-stopped", f"{loop.name} {why}; to start it, type {item.to_copy} in an agent's session")

    def facts(self, request: Request) -> Sequence[Fact]:
        return (Fact(label="resume", text=self._caveat(request.item)),)

    def _caveat(self, item: Item) -> str:
        return f"The cockpit starts no agent. If the loop has already halted, type {item.to_copy} in its session."

    def plan(self, request: Request) -> Plan:
        loop, direction, edits = self._loop_now(request), request.value("direction"), []
        if direction or (loop.state is State.PAUSED and not loop.resumed):
            text = resume_text(loop.journal.last_number, direction, request.who, request.now)
            edits.append(_added_to_plan(request, loop, text))
        if (stop := read_bytes(request.workspace.root, loop.stop.path)) is not None:
            edits.append(Edit(path=loop.stop.path, before=stop, after=None))
        return Plan(summary=f"let {loop.name} go on", edits=tuple(edits), notes=(self._caveat(request.item),))


class AnswerCheckpoint(_LoopAction):
    name = "loop answer"
    title = "Answer the checkpoint"
    help = "Add your answers to the checkpoint's two questions to the loop's PLAN.md."
    shortcuts = (Shortcut("loop-answer", "Q", "answer", "Answer a loop's checkpoint"),)
    fields = (
        FormField(
            name="aligned",
            label="On course?",
            help="Whether the loop is still aligned with what you want.",
            kind=FieldKind.CHOICE,
            choices=(YES, "no"),
        ),
        FormField(
            name="change", label="To change", help="What should change? Needed if it is off course.", required=False
        ),
        FormField(
            name="seldom",
            label="Ask seldom",
            help="Every 10 cycles, not every 5.",
            kind=FieldKind.SWITCH,
            required=False,
        ),
    )

    def refusal(self, item: Item) -> Refused | None:
        loop = LoopDetail.of(item).loop
        over = loop.state in (State.STOPPED, State.EXHAUSTED)
        return Refused("not-running", f"{loop.name} is {loop.state}, and asks nothing") if over else None

    def is_due(self, item: Item) -> bool:
        asking = item.state == State.CHECKPOINT and not LoopDetail.of(item).loop.answered
        return asking or any(finding.code in (CHECKPOINT_DUE, WEAK_SPARK, IDLE_ALARM) for finding in item.findings)

    def defaults(self, request: Request) -> Mapping[str, str]:
        return {"seldom": YES} if LoopDetail.of(request.item).loop.directions.seldom else {}

    def facts(self, request: Request) -> Sequence[Fact]:
        detail = LoopDetail.of(request.item)
        aims = [field.value for field in detail.loop.journal.closing if "direction" in field.key][-1:]
        recap = (
            Fact(
                label=f"cycle {each.cycle.number}",
                text=each.cycle.title + f" ({each.result})" * (each.result is not CycleResult.ACCEPTED),
                claimed=True,
            )
            for each in detail.audit.cycles[-_RECAP:]
        )
        return (*recap, *(Fact(label="direction", text=aim, claimed=True) for aim in aims))

    def plan(self, request: Request) -> Plan:
        loop, aligned, change = self._loop_now(request), request.value("aligned"), request.value("change")
        if aligned != YES and not change:
            raise BadInput("say what should change, since the loop is not on course")
        last, seldom = loop.journal.last_number, bool(request.value("seldom"))
        text = answer_text(last, aligned, change, request.who, request.now, seldom=seldom)
        return Plan(
            summary=f"answered {loop.name} after cycle {last}: {'on' if aligned == YES else 'off'} course",
            edits=(_added_to_plan(request, loop, text),),
            notes=("A loop that is waiting in its session goes on only when you tell it there to read PLAN.md.",),
        )
