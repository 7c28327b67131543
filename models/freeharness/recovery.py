"""Rebuilds a handoff from what a worker said, when its dispatch ended without a clean reply."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..document import Document
from ..edits import Edit, Plan
from ..errors import Refused
from ..findings import Finding, errors
from ..markdown import Fence, Markdown
from ..transcripts.lines import SYNTHETIC_MODEL, Message, blocks_of, decode_line, sent_by, text_of
from ..wording import counted, listed, one_line
from .handoff import read_handoff
from .report import read_report

_OPENING = re.compile(r"(?:^|(?<=[\s:.]))(`{3,}|~{3,})[ \t]*json(?:[ \t][^`]*)?$", re.IGNORECASE)
_STRUCTURE = re.compile(r"(?m)^(?:[ \t]*(?:```|~~~)|#{2,6} )")
_PIECE_OF_JSON = re.compile(r'\s*(?:[{}\]"]|\[\s*(?:$|["{\]])|(?:-?[\d.]+|true|false|null),?\s*$|$)')


class Block(NamedTuple):
    """The text between a json fence's markers."""

    body: str

    @property
    def faults(self) -> list[str]:
        handoff = read_handoff(self.body, "")
        found = (handoff,) if isinstance(handoff, Finding) else errors(handoff.findings)
        return [finding.message for finding in found]

    @property
    def fenced(self) -> str:
        marker = "`" * max([3, *(len(run) + 1 for run in re.findall(r"(?m)^[^\S\n]*(`{3,})", self.body))])
        return f"{marker}json\n{self.body}\n{marker}\n"

    def __str__(self) -> str:
        return f"task {self._stated('task')}, status {self._stated('status')}"

    def _stated(self, key: str) -> str:
        """A field's value, read from a broken block too where possible; else "unknown"."""
        try:
            value = json.loads(self.body)[key]
        except (ValueError, LookupError, TypeError, RecursionError):
            found = re.search(rf'"{key}"\s*:\s*"([^"\n]*)"', self.body)
            value = found[1] if found else None
        return "unknown" if value in (None, "") else one_line(str(value))[:80]


class Recovered(NamedTuple):
    transcript: str
    block: Block
    # What else the same text says.
    rest: str
    unreadable_lines: int


def _candidates(message: Message) -> Iterator[str]:
    blocks = blocks_of(message)
    yield text_of(blocks)
    yield from filter(None, map(sent_by, blocks))


def _last_block(text: str) -> tuple[Block, str] | None:
    """The last complete block, and the text without it. A block that was cut short does not swallow the next."""
    if "json" not in text.lower():
        return None
    lines = re.split(r"\r\n|\r|\n", text.replace("\0", "\ufffd"))
    opened: tuple[int, re.Match[str]] | None = None
    found = None
    for number, line in enumerate(lines):
        if opening := _OPENING.search(line):
            opened = (number, opening)
        elif opened and re.fullmatch(rf"\s*{opened[1][1]}+\s*", line):
            found, opened = (*opened, number), None
        elif line.lstrip().startswith("```"):
            opened = None
    if found is None:
        return None
    start, opening, end = found
    before = "\n".join([*lines[:start], lines[start][: opening.start()]]).rstrip().lstrip("\n")
    after = "\n".join(lines[end + 1 :]).rstrip().lstrip("\n")
    return Block("\n".join(lines[start + 1 : end])), "\n\n".join(filter(None, (before, after)))


def recover(lines: Iterable[bytes], transcript: str) -> Recovered:
    """The last block that the assistant wrote. Raises `Refused` when there is none."""
    found, answered, unreadable = None, False, 0
    for raw in lines:
        line = decode_line(raw)
        if line is None:
            unreadable += not raw.isspace()
        elif line.type == "assistant":
            answered = True
            if isinstance(line.message, Message) and line.message.model != SYNTHETIC_MODEL:
                for text in _candidates(line.message):
                    found = _last_block(text) or found
    if found is None:
        lack = "no complete fenced json block" if answered else "no assistant line"
        skipped = f" ({counted(unreadable, 'unreadable line')} skipped)" if unreadable else ""
        raise Refused("nothing-to-recover", f"{transcript} has {lack}{skipped}")
    return Recovered(transcript, *found, unreadable)


def _is_json(path: str) -> bool:
    return path.lower().endswith(".json")


def _first_fence(page: Markdown) -> tuple[Fence, int, bool] | None:
    """The first json fence, the line after its block, and whether it is closed."""
    fence = next((fence for fence in page.fences if fence.language == "json"), None)
    if fence is None:
        return None
    inside = page.lines[fence.start : (fence.end or page.end) - 1]
    # An open fence seems to be closed by the end of any later one, and to hold the report up to there.
    size = next((count for count, line in enumerate(inside) if not _PIECE_OF_JSON.match(line)), len(inside))
    out_of_step = any(later.end is None or _STRUCTURE.search(page.fenced(later)) for later in page.fences)
    if fence.end and (size == len(inside) or not out_of_step or not Block(page.fenced(fence)).faults):
        return fence, fence.end + 1, True
    size = next((count + 1 for count, line in enumerate(inside[:size]) if line.rstrip() == "}"), size)
    while size and not inside[size - 1].strip():
        size -= 1
    return fence, fence.start + 1 + size, False


def standing_block(report: Document | None) -> Block | None:
    """The block that recovery would replace."""
    if report is None or not report.text.strip():
        return None
    if _is_json(report.path):
        return Block(report.text)
    page = Markdown(report.text, loose=True)
    if (first := _first_fence(page)) is None:
        return None
    fence, end, closed = first
    return Block(page.text(fence.start + 1, end - closed))


def is_accepted(report: Document | None) -> bool:
    """Whether the report's own first block is complete and passes the schema."""
    handoff = read_report(report).handoff if report else None
    return handoff is not None and handoff.valid


def _edit(recovered: Recovered, path: str, report: Document | None) -> Edit:
    block = recovered.block
    if report is None or not report.text.strip():
        rest = f"\n{recovered.rest}\n" if recovered.rest else ""
        text = f"{block.body}\n" if _is_json(path) else block.fenced + rest
        return Edit.creating(path, text) if report is None else report.rewritten(text)
    if _is_json(path):
        return report.rewritten(f"{block.body}\n")
    if (first := _first_fence(Markdown(report.text, loose=True))) is None:
        return report.spliced({(1, 0): f"{block.fenced}\n"})
    fence, end, closed = first
    if closed:
        return report.spliced({(fence.start + 1, end - fence.start - 2): f"{block.body}\n"})
    return report.spliced({(fence.start, end - fence.start): block.fenced})


def recovery_plan(recovered: Recovered, path: str, report: Document | None, *, force: bool) -> Plan:
    """The plan that writes a recovered handoff. One that fails the schema is still written, for the lead to see."""
    standing, block = standing_block(report), recovered.block
    if is_accepted(report) and not force:
        raise Refused("handoff-exists", f"{path} already has a valid handoff ({standing}); --force replaces it")
    notes = [f"the recovered block fails the schema: {listed(block.faults)}"] if block.faults else []
    if recovered.unreadable_lines:
        notes.append(f"skipped {counted(recovered.unreadable_lines, 'unreadable line')} of {recovered.transcript}")
    replaced = f"; replaced the block of {standing}" if standing else ""
    return Plan(
        summary=f"recovered the handoff ({block}) into {path}{replaced}",
        edits=(_edit(recovered, path, report),),
        notes=tuple(notes),
    )
