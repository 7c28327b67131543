"""The policy's views: the registry, the generated agent files, and a verdict with its chain."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from textual.content import Content

from ..models.board import Item, Tone
from ..models.findings import Place
from ..models.policy.evidence import short
from ..models.policy.items import AgentsDetail, EvidenceDetail, RegistryDetail, evidence_key
from ..models.policy.rendering import CURRENT
from ..models.policy.risk import PROFILES
from ..models.wording import counted
from .claim_table import ClaimTable
from .ink import Ink, claimed, fit, ink, refuted, remarked, toned, unchecked, verified
from .review_sheets import ago
from .sheet import Sheet, View


def views_of(item: Item) -> Sequence[View]:
    if isinstance(item.detail, RegistryDetail):
        return (View("Overview", _registry), *[View("Rules", _rules)] * bool(item.detail.registry.modules))
    return (View("Overview", _agents if isinstance(item.detail, AgentsDetail) else _evidence),)


def _registry(item: Item, sheet: Sheet) -> None:
    assert isinstance(item.detail, RegistryDetail)
    modules, work = item.detail.registry.modules, item.detail.work
    if not modules:
        sheet.line(ink("Until this is mended, nothing is checked and the hooks refuse every edit.", Ink.MUTED))
    elif work and work.revision and work.risk:
        changes = counted(len(work.revision.changes), "uncommitted file")
        sheet.field("revision", remarked(ink(short(work.revision.id), Ink.CODE), changes))
        level = toned(work.risk.level, work.risk.facts[0].tone or Tone.WAITING)
        sheet.field("risk", remarked(level, work.risk.reason))
        sheet.field("profile", remarked(work.risk.profile, PROFILES[work.risk.profile]))
    else:
        sheet.field("risk", unchecked(work.problem if work else "checking…"))
    sheet.findings(item.findings)
    if modules:
        touched = work.risk.modules if work and work.risk else ()
        sheet.heading("Modules", "◐ has uncommitted changes" if touched else "")
        rows = [
            (
                toned(module.id, Tone.BUSY) if module.id in touched else ink(f"  {module.id}"),
                ink(module.role, Ink.MUTED),
                ink(module.path, Ink.CODE),
                ink(", ".join(module.depends_on) or "–", Ink.MUTED),
            )
            for module in modules
        ]
        targets = [Place(path=item.path, line=module.line) for module in modules]
        sheet.table(("  module", "role", "path", "may use"), rows, targets=targets)


def _rules(item: Item, sheet: Sheet) -> None:
    assert isinstance(item.detail, RegistryDetail)
    registry = item.detail.registry
    used = {module.role for module in registry.modules}
    tables: dict[str, tuple[str, Mapping[str, Sequence[str]]]] = {
        "roles": ("Forbidden imports", {role: names for role, names in registry.roles.items() if role in used}),
        "unsafe_patterns": ("Unsafe code", {"code that": list(registry.unsafe_patterns.values())}),
        "risk": ("Risk by path", registry.risk),
        "agents": ("What each verdict must give", registry.agents),
    }
    for key, (title, table) in tables.items():
        if table:
            sheet.heading(title, "the registry's, over the defaults" if key in registry.overrides else "defaults")
        width = min(max(map(len, table), default=0) + 2, sheet.width // 2)
        for name, entries in table.items():
            text = ", ".join(entries) or "none"
            sheet.line(text, lead=fit(ink(name, Ink.MUTED), width))
            if len(text) > sheet.width - width:
                sheet.blank()


def _agents(item: Item, sheet: Sheet) -> None:
    assert isinstance(item.detail, AgentsDetail)
    files = item.detail.files
    sheet.field("source", remarked(ink(item.path, Ink.CODE), "for Claude Code, Codex and Antigravity"))
    if item.need:
        sheet.field(
            "drifted",
            remarked("a generated file differs from what its source gives", sheet.hint("render-agents", "writes it")),
        )
    sheet.findings(item.findings)
    sheet.notes(item.findings)
    if current := [each.path for each in files.generated if each.state == CURRENT]:
        sheet.heading("Current", f"{len(current)} of {len(files.generated)} are as their sources give them")
        sheet.listing([Place(path=path) for path in current], lambda index: verified(current[index]))


def _claims(values: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if values.get("behavior_change") is not None:
        yield "change", "behaviour changed" if values["behavior_change"] else "no change of behaviour"
    for key, label, noun in (("red_tests", "red", "red test"), ("violations", "found", "violation")):
        if isinstance(value := values.get(key), list) and value:
            yield from ((label, str(each)) for each in value[:20])
        elif value is not None:
            yield label, counted(value or 0, noun)
    for run in values.get("commands") or ():
        yield "ran", f"{run['command']}: exit {run['exit']}"
    if values.get("reason"):
        yield "reason", str(values["reason"])


def _standing(detail: EvidenceDetail) -> Content:
    work = detail.work
    if detail.current is None or work is None or work.revision is None:
        return unchecked(work.problem if work and work.problem else "checking…")
    if detail.taken_in:
        return ink("committed since", Ink.MUTED)
    return verified("the code is still this") if detail.current else refuted(f"it is now {short(work.revision.id)}")


def _evidence(item: Item, sheet: Sheet) -> None:
    detail = item.detail
    assert isinstance(detail, EvidenceDetail)
    record, place = detail.record, Place(path=item.path)
    if record.values:
        table = ClaimTable(sheet)
        table.row("verdict", claimed(record.verdict), verified("complete and consistent"), place)
        table.row("revision", claimed(short(record.revision)), _standing(detail))
        for key in ("tests", "spec"):
            if counts := record.values.get(key):
                words = ", ".join(f"{count} {name}" for name, count in counts.items())
                table.row(key, claimed(words), unchecked("it adds up, and is the agent's word"))
        for label, words in _claims(record.values):
            table.row(label, claimed(words), unchecked("the agent's word"))
        sheet.line(ink("revision: the last commit, and a hash of the work that is not committed", Ink.MUTED))
    sheet.findings(item.findings)
    sheet.notes(item.findings)
    if detail.upstream or detail.downstream:
        sheet.heading("Chain", f"the other verdicts on {record.task}")
    for link in detail.upstream:
        said = (
            refuted(f"{link.agent} {link.trouble}")
            if link.trouble
            else verified(f"{link.agent} was ready at the same revision")
        )
        sheet.field(
            "rests on", said, target=evidence_key(item.key.root, record.task, link.agent) if link.recorded else None
        )
    for agent in detail.downstream:
        sheet.field("supports", agent, target=evidence_key(item.key.root, record.task, agent))
    if source_hash := record.values.get("source_hash"):
        sheet.blank()
        sheet.field(
            "recorded",
            ink(f"{ago(sheet, record.modified)}, from a source with hash {str(source_hash)[:12]}", Ink.MUTED),
        )
