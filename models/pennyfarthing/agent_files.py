"""Agent files: their `<critical>` rules and `<gate>` checklists, and a lint of their tags."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..document import Document, fence_findings
from ..findings import Finding, error, info, warning
from ..markdown import Line, Markdown

ORDER = ("persona", "role", "helpers", "critical", "gate", "info")
_KNOWN = {
    *ORDER,
    *("responsibilities", "skills", "context", "reasoning-mode", "on-activation", "exit"),
    *("agent-exit-protocol", "agent-command-protocol", "wrong-phase-detection"),
    *("parameters", "arguments", "run", "output", "purpose", "instructions"),
}
_HTML = {"a", "b", "br", "code", "details", "div", "em", "hr", "i", "img", "kbd", "p", "pre", "strong", "summary"}
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]{0,59})(?: [^<>]{0,200}?)?(/?)>")
_INLINE_CODE = re.compile(r"`[^`]*`")
_MOST_LINES = 300
_LATEST_LINE = {"critical": 30, "on-activation": 100}


class Tag(NamedTuple):
    name: str
    line: int
    closes: bool


class Block(NamedTuple):
    name: str
    line: int
    # The line of its closing tag. An unclosed one is taken to end before the next tag.
    end: int
    nested: bool


class Passage(NamedTuple):
    line: int
    lines: tuple[Line, ...]


@dataclass(frozen=True, eq=False)
class AgentFile:
    role: str
    tags: tuple[str, ...]
    critical: tuple[Passage, ...]
    gates: tuple[Passage, ...]
    findings: tuple[Finding, ...]

    def findings_given(self, known: Collection[str]) -> tuple[Finding, ...]:
        """Its findings in an install that knows these tags too."""
        withdrawn = {_unknown(name) for name in self.tags if name in known}
        return tuple(each for each in self.findings if each.message not in withdrawn)


def _unknown(name: str) -> str:
    return f"<{name}> is not one of Pennyfarthing's tags"


def listed_tags(document: Document) -> frozenset[str]:
    """The tags that an install's own guide, `xml-tags.md`, names."""
    return frozenset(tag[2].lower() for tag in _TAG.finditer(document.text))


def _is_known(name: str) -> bool:
    return name in _KNOWN or name.endswith(("mindset", "-discipline"))


def _tags(prose: Sequence[Line]) -> Iterator[Tag]:
    """The tags that start a line or are closed on it. Elsewhere `<story-id>` is a placeholder or a mention."""
    for line in prose:
        text = _INLINE_CODE.sub("…", line.text).strip()
        found = [tag for tag in _TAG.finditer(text) if not tag[3] and tag[2].lower() not in _HTML]
        closed = {tag[2].lower() for tag in found if tag[1]}
        for tag in found:
            name = tag[2].lower()
            if name in closed or (tag.start() == 0 and (_is_known(name) or tag.end() == len(text))):
                yield Tag(name, line.number, bool(tag[1]))


def _paired(tags: Sequence[Tag], end: int, path: str) -> tuple[list[Block], list[Finding]]:
    opened: list[int] = []
    depth: Counter[str] = Counter()
    ends: dict[int, int] = {}
    findings = []
    for index, tag in enumerate(tags):
        if not tag.closes:
            # No tag nests in itself, so a second one means that the first was left open.
            closing = tag.name if depth[tag.name] else None
        elif depth[tag.name]:
            closing = tag.name
        else:
            findings.append(error("tag-unopened", f"</{tag.name}> closes nothing", path, tag.line))
            continue
        while closing and depth[closing]:
            last = opened.pop()
            depth[tags[last].name] -= 1
            if tag.closes and tags[last].name == closing:
                ends[last] = tag.line
        if not tag.closes:
            opened.append(index)
            depth[tag.name] += 1
    blocks, outer_end = [], 0
    for index, tag in enumerate(tags):
        if tag.closes:
            continue
        if index not in ends:
            findings.append(error("tag-unclosed", f"<{tag.name}> is never closed", path, tag.line))
        last = ends.get(index) or max(tag.line, (tags[index + 1].line if index + 1 < len(tags) else end) - 1)
        blocks.append(Block(tag.name, tag.line, last, tag.line <= outer_end))
        outer_end = max(outer_end, last)
    return blocks, findings


def _style(blocks: Sequence[Block], path: str) -> Iterator[Finding]:
    """Unknown and misordered tags. Only the first of each counts: rules may be added further down."""
    for block in {block.name: block for block in reversed(blocks) if not _is_known(block.name)}.values():
        yield warning("tag-unknown", _unknown(block.name), path, block.line)
    seen: list[str] = []
    for block in blocks:
        if block.name in ORDER and block.name not in seen and not block.nested:
            if later := next((name for name in seen if ORDER.index(name) > ORDER.index(block.name)), None):
                # Pennyfarthing's own agent files break this order, and work.
                yield info("tag-order", f"<{block.name}> belongs before <{later}>", path, block.line)
            seen.append(block.name)


def _later_rules(page: Markdown, blocks: Sequence[Block], path: str) -> Iterator[Finding]:
    """What `pf validate agent` adds in later releases. They are notes, since older installs predate them."""
    first = {block.name: block.line for block in reversed(blocks)}
    # A subagent has the front matter of Claude Code's own agent files.
    wanted = (
        ["arguments"] if page.frontmatter_end else ["role", "helpers", "exit", *["parameters"] * ("helpers" in first)]
    )
    if missing := [f"<{name}>" for name in wanted if name not in first]:
        yield info("tag-missing", f"later releases ask for {', '.join(missing)}", path)
    for name, latest in _LATEST_LINE.items():
        if first.get(name, 0) > latest:
            yield info("tag-late", f"the first <{name}> comes after line {latest}", path, first[name])
    if len(page.lines) > _MOST_LINES:
        yield info("agent-too-long", f"{len(page.lines)} lines; later releases allow {_MOST_LINES}", path)
    inside = {number for block in blocks if not block.nested for number in range(block.line, block.end + 1)}
    loose = (line for line in page.prose if line.number not in inside and line.text.strip("- \t")[:1] not in ("", "#"))
    if stray := next(loose, None):
        yield info("text-outside-tags", "text outside any tag", path, stray.number)


def _passages(page: Markdown, blocks: Sequence[Block], name: str) -> tuple[Passage, ...]:
    own = re.compile(rf"</?{name}(?: [^<>]{{0,200}})?>", re.IGNORECASE)

    def passage(block: Block) -> Passage:
        lines = (Line(n, own.sub("", page.lines[n - 1]).rstrip()) for n in range(block.line, block.end + 1))
        return Passage(block.line, tuple(line for line in lines if line.text))

    return tuple(map(passage, {block.line: block for block in blocks if block.name == name}.values()))


def parse_agent(document: Document) -> AgentFile:
    page, path = Markdown(document.text, frontmatter=True, loose=True), document.path
    blocks, findings = _paired(list(_tags(page.prose)), page.end, path)
    findings += fence_findings(page, path)
    role = next((line.text.strip() for passage in _passages(page, blocks, "role") for line in passage.lines), "")
    return AgentFile(
        role,
        tuple(dict.fromkeys(block.name for block in blocks)),
        _passages(page, blocks, "critical"),
        _passages(page, blocks, "gate"),
        (*findings, *_style(blocks, path), *_later_rules(page, blocks, path)),
    )
