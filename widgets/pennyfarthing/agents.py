"""Agent files: all of them in a table, and one with its rules and gates."""

from collections.abc import Sequence

from ...models.board import Item
from ...models.findings import Place
from ...models.markdown import is_bullet, plain
from ...models.pennyfarthing.agent_files import Passage
from ...models.pennyfarthing.agent_items import AGENT, TONES
from ...models.pennyfarthing.details import AgentDetail, RosterDetail
from ..ink import Ink, ink, toned
from ..sheet import Sheet


def draw_roster(item: Item, sheet: Sheet) -> None:
    assert isinstance(item.detail, RosterDetail)
    if item.detail.version:
        sheet.field("version", item.detail.version)
        sheet.blank()
    rows = item.detail.rows
    if any(state == "installed" for _, state, *_ in rows):
        sheet.line(ink("An installed file has not been edited lately, so its faults are only notes.", Ink.MUTED))
        sheet.blank()
    sheet.table(
        ("agent", "tags", "critical rules", "gates"),
        [
            (name.rpartition("/")[2], toned(state, TONES[state]), str(rules), str(gates))
            for name, state, rules, gates in rows
        ],
        targets=[item.key._replace(kind=AGENT, id=row[0]) for row in rows],
        right=(2, 3),
    )


def _draw_rules(sheet: Sheet, rules: Sequence[Passage], path: str) -> None:
    for rule in rules:
        for index, line in enumerate(rule.lines):
            lead = ink("  " if index else "! ", Ink.ATTENTION)
            sheet.line(plain(line.text.lstrip("# ")), lead=lead, target=Place(path=path, line=line.number))


def _draw_gate(sheet: Sheet, gate: Passage, path: str) -> None:
    """Draws a gate's checklist. It is gone through afresh each time, so no box is shown as ticked."""
    for line in gate.lines:
        text, place = plain(line.text), Place(path=path, line=line.number)
        if is_bullet(line.text):
            text = text[3:].strip() if text[:3].lower() in ("[ ]", "[x]") else text
            sheet.line(text, lead=ink("□ ", Ink.MUTED), target=place)
        else:
            sheet.line(ink(text.lstrip("# "), Ink.STRONG if text.startswith("#") else Ink.PLAIN), target=place)


def draw_agent(item: Item, sheet: Sheet) -> None:
    assert isinstance(item.detail, AgentDetail)
    file = item.detail.file
    if file.role:
        sheet.field("role", file.role)
    sheet.field("tags", ink(" ".join(f"<{name}>" for name in file.tags) or "none", Ink.MUTED))
    sheet.findings(item.findings)
    sheet.heading("Critical rules", "" if file.critical else "none")
    _draw_rules(sheet, file.critical, item.path)
    sheet.heading("Gates", "what it checks before it goes on" if file.gates else "none")
    for index, gate in enumerate(file.gates):
        if index:
            sheet.blank()
        _draw_gate(sheet, gate, item.path)
    sheet.notes(item.findings)
