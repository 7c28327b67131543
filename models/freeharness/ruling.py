"""`## Controller ruling`: reading one, and wording our own."""

import re

from ..markdown import Heading, Markdown, as_bullet, field, plain
from ..rounds import Ruling
from .handoff import LABEL

_PARTS = {
    "finding": r"(open |remaining )?findings?\b",
    "decision": r"(decision|ruling)\b",
    "cost": r"cost\b",
    "outcome": r"(labell?ed )?(outcome|label|stop condition)\b",
    "by": r"decided by\b",
}
_NAMES = {"finding": "finding", "decision": "decision", "cost": "cost if wrong", "outcome": "outcome label"}


def ruling_text(*, finding: str, decision: str, cost: str, outcome: str, decided_by: str) -> str:
    parts = {
        "Finding": finding,
        "Decision": decision,
        "Cost if wrong": cost,
        "Outcome": outcome,
        "Decided by": decided_by,
    }
    lines = (as_bullet(f"{label}:", text) for label, text in parts.items())
    return "\n".join(["## Controller ruling", "", *lines, ""])


def _part_named(name: str) -> str | None:
    return next((part for part, pattern in _PARTS.items() if re.match(pattern, name, re.IGNORECASE)), None)


def read_ruling(page: Markdown, heading: Heading, end: int) -> Ruling | None:
    """None when the section is empty or still a template. Prose with an outcome label is taken as the decision."""
    parts: dict[str, list[str]] = {}
    current = "prose"
    for line in page.prose_between(heading.line + 1, end):
        found, text = field(line), line.text.strip()
        if part := _part_named(plain(text.lstrip("#"))) if text.startswith("#") else None:
            current = part
        elif found and (part := _part_named(found.key)):
            current = part
            parts.setdefault(current, []).append(found.value)
        elif text:
            parts.setdefault(current, []).append(text.removeprefix(">").strip())
    said = {
        part: re.sub(r"(?i)^(?:<[^<>]*>|\W*(?:tbd|todo|pending)\W*)$", "", "\n".join(texts).strip())
        for part, texts in parts.items()
    }
    texts = (said.get("outcome", ""), heading.title, said.get("decision", "")[:20], said.get("prose", ""))
    # All five at once are the template's menu.
    outcome = next((labels[0] for text in texts if 0 < len(labels := LABEL.findall(text.lower())) < 5), "")
    decision = said.get("decision") or (said.get("prose", "") if outcome else "")
    if not decision:
        return None
    return Ruling(
        finding=said.get("finding", ""),
        decision=decision,
        cost=said.get("cost", ""),
        outcome=outcome,
        line=heading.line,
    )


def missing_parts(ruling: Ruling) -> list[str]:
    return [name for part, name in _NAMES.items() if not getattr(ruling, part)]
