"""A ledger's rulings: reading one, and wording our own."""

import re

from ..rounds import Ruling
from ..wording import one_line

PARKED = "parked"
RULING = re.compile(r"ruling(?: [A-Z]{0,2}[0-9]{1,4})?(?: ?\((?P<about>[^()]{0,200})\))? ?[:：—–]", re.IGNORECASE)
_ENTRY_WORDS = re.compile(rf"{RULING.pattern}|\bTask [^:]{{1,24}}:", re.IGNORECASE)
_DASH = " — "
_OURS = re.compile(r" \((?:outcome: (?P<outcome>[^;]{1,200}); )?decided by .{1,200} UTC\)$")
_COST = re.compile(r"(?i)^(?:cost(?: if wrong)?|if wrong):? ")


def _before_its_bracket_closes(text: str) -> str:
    """The text up to an unmatched `)`, since a ruling in mid-line may be inside brackets."""
    depth = 0
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        if depth < 0:
            return text[: bracket.start()]
    return text


def read_ruling(text: str, line: int, about: str = "") -> Ruling | None:
    """`Ruling: decision — why — cost`. Where it follows a finding on one line, `about` is that line."""
    word = next((match for match in RULING.finditer(text) if not text[: match.start()][-1:].isalnum()), None)
    if word is None:
        return None
    said = text[word.end() :].strip()
    ours = _OURS.search(said)
    said = said[: ours.start()] if ours else _before_its_bracket_closes(said) if word.start() else said
    decision, *rest = (part.strip() for part in said.split(_DASH))
    cost = _COST.sub("", rest.pop()) if len(rest) > 1 or (rest and _COST.match(rest[0])) else ""
    finding = RULING.split(about)[0].strip(" —–-;,(") or _DASH.join(rest)
    outcome = PARKED if text.lower().startswith(PARKED) else (ours and ours["outcome"]) or ""
    return Ruling(finding=finding, decision=decision, cost=cost, outcome=outcome, line=line) if decision else None


def _part(text: str) -> str:
    """One part of a ruling, on one line and with nothing that would read as the ledger's own punctuation."""
    joined = one_line("; ".join(filter(str.strip, text.splitlines())))
    return _ENTRY_WORDS.sub(lambda words: words[0][:-1] + ",", joined.replace("—", "-"))


def ruling_line(task: str, *, finding: str, decision: str, cost: str, outcome: str, decided_by: str) -> str:
    finding, decision, cost, outcome = map(_part, (finding, decision, cost, outcome.replace(";", ",")))
    if outcome.lower() == PARKED:
        return f"Task {task}: parked — {finding} — ruling: {decision} — cost if wrong: {cost} (decided by {decided_by})"
    label = f"outcome: {outcome}; " * bool(outcome)
    return f"Task {task}: Ruling: {decision} — {finding} — {cost} ({label}decided by {decided_by})"
