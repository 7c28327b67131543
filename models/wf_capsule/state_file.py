"""`STATE.json`, in each shape that agents write it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from ..document import Document
from ..findings import Finding, Place, info
from ..yaml_data import Route
from .claims import RecordedClaim, RecordedVerdict, check_named, claims_in, verdict_of
from .located_json import LocatedJson, first_of, read_object, words_of
from .packets import Packet, bare, is_packet, packet_fields, write_set
from .vocabulary import first_known, instant_of, is_nothing, quoted, state_of, tier_of

QUEUES = ("ready", "running", "blocked", "done")
_NAMING = ("id", "title", "name", "task", "text", "description", "summary", "decision", "path", "status")


class StatedValue(NamedTuple):
    text: str
    place: Place


class DispatchStatus(StrEnum):
    PENDING = "pending"
    READY = "ready"
    RUNNING = "running"
    DONE = "done"
    BLOCKED = "blocked"
    SKIPPED = "skipped"
    FAILED = "failed"
    UNSTATED = "unstated"


_STANDINGS = {standing.value: standing for standing in DispatchStatus} | {
    **dict.fromkeys(
        ("complete", "completed", "returned", "finished", "pass", "passed", "approved"), DispatchStatus.DONE
    ),
    **dict.fromkeys(("progress", "dispatched", "active"), DispatchStatus.RUNNING),
    "fail": DispatchStatus.FAILED,
    "queued": DispatchStatus.PENDING,
}


class DispatchEntry(NamedTuple):
    """One dispatch in the ledger."""

    name: str
    role: str
    agent: str
    standing: DispatchStatus
    status: str
    result: str
    # None when it declares none, which is not the same as an empty one.
    writes: tuple[str, ...] | None
    worktree: str
    waits_for: str
    packet: Packet | None
    place: Place


@dataclass(frozen=True, eq=False)
class StateFile:
    json: LocatedJson
    # Only those that the file has.
    queues: Mapping[str, tuple[StatedValue, ...]]
    ledger: tuple[DispatchEntry, ...]
    # The ledger's running entries, and those of the running queue that declare a write set of their own.
    running: tuple[DispatchEntry, ...]
    claims: tuple[RecordedClaim, ...]
    findings: tuple[Finding, ...]

    def said(self, key: str) -> StatedValue | None:
        text = quoted(words_of(self.json.data.get(key)))
        return StatedValue(text, self.json.place(key)) if text else None

    def listed(self, key: str) -> tuple[StatedValue, ...]:
        return _listed(self.json, self.json.data.get(key), (key,))

    def instant(self, *keys: str) -> float | None:
        return next(filter(None, (instant_of(first_of(self.json.data, key)) for key in keys)), None)

    @property
    def question(self) -> StatedValue | None:
        asked = self.json.data.get("activeQuestion")
        text = quoted(words_of(asked))
        if isinstance(asked, dict) and (wording := first_of(asked, "question", "text", "prompt")):
            options = first_of(asked, "options", "choices")
            text = f"{wording} ({options})" if options else wording
        is_none = is_nothing(text) and "?" not in text
        return None if is_none else StatedValue(text, self.json.place("activeQuestion"))


def _as_list(value: object) -> list[Any]:
    if isinstance(value, dict):
        return [{"id": key, **(each if isinstance(each, dict) else {"text": each})} for key, each in value.items()]
    return value if isinstance(value, list) else [value] if value else []


def _listed(json: LocatedJson, value: object, route: Route) -> tuple[StatedValue, ...]:
    def named(each: object) -> str:
        parts = [first_of(each, key) for key in _NAMING] if isinstance(each, dict) else []
        return quoted(" · ".join(filter(None, parts)) or words_of(each))

    entries = ((named(each), index) for index, each in enumerate(_as_list(value)))
    return tuple(StatedValue(text, json.place(*route, index)) for text, index in entries if text)


def _entry(written: object, place: Place, number: int) -> DispatchEntry:
    outer = written if isinstance(written, dict) else {"id": written}
    inner = outer.get("packet")
    given = {bare(key): value for key, value in {**(inner if isinstance(inner, dict) else {}), **outer}.items()}
    status, result = first_of(given, "status"), first_of(given, "verdict", "result", "evidence")
    agent = first_of(given, "agent", "agentname")
    role = first_of(given, "role") or agent
    name = first_of(given, "id") or agent or role or f"entry {number}"
    declared = next((given[key] for key in ("writeset", "fileclaim", "claim") if given.get(key) is not None), None)
    carried = packet_fields((key, words_of(value)) for key, value in given.items() if value not in (None, ""))
    return DispatchEntry(
        name=name,
        role=role,
        agent=agent,
        standing=first_known(status, _STANDINGS)
        or (DispatchStatus.DONE if result and not status else DispatchStatus.UNSTATED),
        status=status,
        result=result,
        writes=None if declared is None else write_set(words_of(declared)),
        worktree=first_of(given, "worktree", "isolation"),
        waits_for=first_of(given, "blockedby"),
        packet=Packet(name, carried, place) if isinstance(inner, dict) or is_packet(carried) else None,
        place=place,
    )


def _ledger_claims(entry: DispatchEntry) -> list[RecordedClaim]:
    if entry.standing in (DispatchStatus.PENDING, DispatchStatus.READY, DispatchStatus.RUNNING, DispatchStatus.SKIPPED):
        return []
    check = check_named(entry.role)
    only_done = (
        entry.standing is DispatchStatus.DONE and entry.result and verdict_of(entry.status) is not RecordedVerdict.PASS
    )
    text = entry.result if only_done else ": ".join(filter(None, (entry.status, entry.result)))
    return claims_in(check, entry.agent or entry.role, text, entry.place, "ledger")


def _claims(
    json: LocatedJson, ledger: tuple[DispatchEntry, ...], done: tuple[StatedValue, ...]
) -> Iterator[RecordedClaim]:
    for entry in ledger:
        yield from _ledger_claims(entry)
    for said in done:
        # A step's name is no result, unless it holds one.
        found = claims_in(check_named(said.text), "", said.text, said.place, "done queue")
        yield from (claim for claim in found if claim.verdict is RecordedVerdict.PASS)
    for key, value in json.data.items():
        if (check := check_named(key)) and not any(word in bare(key) for word in ("plan", "command", "required")):
            for each in value if isinstance(value, list) else [value]:
                yield from claims_in(check, key, words_of(each), json.place(key), "keys")


def _doubts(json: LocatedJson) -> Iterator[Finding]:
    for key, read in (("status", state_of), ("tier", tier_of)):
        if (text := first_of(json.data, key)) and read(text) is None:
            yield info(f"unknown-{key}", f"could not read the {key} {text!r}", json.path, json.place(key).line)
    for key, shapes in (("queues", dict), ("dispatchLedger", list | dict)):
        if json.data.get(key) and not isinstance(json.data[key], shapes):
            yield info("state-shape", f"could not read {key}, whose shape is new", json.path, json.place(key).line)


def parse_state(document: Document) -> StateFile:
    json = read_object(document)
    nested = json.data.get("queues")
    holder, above = (nested, ("queues",)) if isinstance(nested, dict) else (json.data, ())
    queues = {name: _listed(json, holder[name], (*above, name)) for name in QUEUES if name in holder}

    def entries(value: object, *route: str) -> tuple[DispatchEntry, ...]:
        return tuple(_entry(each, json.place(*route, n), n + 1) for n, each in enumerate(_as_list(value)) if each)

    ledger = entries(json.data.get("dispatchLedger"), "dispatchLedger")
    running = [entry for entry in ledger if entry.standing is DispatchStatus.RUNNING]
    known = {entry.name for entry in running}
    running += [e for e in entries(holder.get("running"), *above, "running") if e.writes and e.name not in known]
    claims = tuple(_claims(json, ledger, queues.get("done", ())))
    return StateFile(json, queues, ledger, tuple(running), claims, tuple(_doubts(json)))
