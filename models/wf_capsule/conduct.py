"""What the transcripts show of a capsule's controller and of the packets that it sent."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..burn import Dispatch
from ..findings import Finding, Place, error, info
from ..markdown import Line
from ..transcripts.prompts import OPENING_CHARACTERS
from ..wording import counted, listed
from .agents import CapsuleAgents
from .capsule import Capsule
from .packets import FIELDS, Packet, field_runs, write_set
from .vocabulary import Tier
from .writers import Writer, overlaps


@lru_cache(maxsize=20_000)
def _packet(name: str, prompt: str) -> Packet:
    runs = field_runs(Line(number, text) for number, text in enumerate(prompt.split("\n"), 1))
    given = {key: value for _, run in reversed(list(runs)) for key, value in run.items()}
    return Packet(name, given, whole=0 < len(prompt) < OPENING_CHARACTERS)


def packet_sent(dispatch: Dispatch) -> Packet:
    return _packet(dispatch.name or dispatch.description or dispatch.id, dispatch.prompt)


def role_of(dispatch: Dispatch) -> str:
    own_type = "" if dispatch.agent_type == "general-purpose" else dispatch.agent_type
    return packet_sent(dispatch).given.get("Role", "")[:40] or own_type or dispatch.name or "no role named"


def packet_findings(packets: Sequence[Packet]) -> Iterator[Finding]:
    """Notes on incomplete packets, which cannot be mended once sent: one for each in a file, and one for the rest."""
    short = [packet for packet in packets if packet.whole and packet.lacks]
    for packet in short:
        if packet.place:
            message = f"the packet of {packet.name} lacks {listed(packet.lacks, len(FIELDS))}"
            yield info("packet-incomplete", message, packet.place.path, packet.place.line)
    if sent := [packet for packet in short if packet.place is None]:
        more = f"; {counted(len(sent) - 1, 'other')} lack fields too" if len(sent) > 2 else ""
        for packet in sent[: 1 if more else 2]:
            yield info("packet-incomplete", f"{packet.name} was sent without {listed(packet.lacks, 4)}{more}")


def controller_findings(capsule: Capsule, capsule_agents: CapsuleAgents) -> Iterator[Finding]:
    """The finding for a controller that edited source. Only MAX and the loop's modes forbid that outright."""
    if not capsule_agents.source_edits or not capsule.under_kernel:
        return
    edited = f"the controller edited {listed(list(dict.fromkeys(edit.path for edit in capsule_agents.source_edits)))}"
    if capsule.must_delegate:
        rule = "MAX" if capsule.tier is Tier.MAX else capsule.mode
        yield error("controller-edits-source", f"{edited}, which {rule} forbids")
    else:
        yield info("controller-edits-source", f"{edited} itself, in place of an implementer")


def live_overlaps(capsule: Capsule, capsule_agents: CapsuleAgents, now: float) -> list[Finding]:
    """Overlaps between the write sets sent to running dispatches.

    A manager, which only passes its set on, is skipped.
    """
    managers = {dispatch.parent for dispatch in capsule_agents.dispatches}
    writers = [
        Writer(capsule.id, packet_sent(dispatch).name, writes, dispatch.folder or "", Place(path=capsule.folder))
        for dispatch in capsule_agents.dispatches
        if not dispatch.ended and dispatch.id not in managers and not dispatch.is_quiet(now)
        if (writes := write_set(packet_sent(dispatch).given.get("WriteSet", "")))
    ]
    return [finding for _, finding in overlaps(writers)] if capsule.is_open else []
