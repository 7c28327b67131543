"""Cuts a text into paragraphs, list items and table rows, each with what its headings say of it."""

from collections.abc import Iterator
from typing import NamedTuple

from ...markdown import Line, Markdown, field, is_bullet, plain, table, without_bullet
from .leads import LeadIn, lead_of
from .phrases import TICK, Phrase, word_set

_LONGEST_LINE = 4000
_MOST_JOINED = 30
# Text is wrapped at about this width or more, so a shorter line was ended on purpose.
_WRAPPED = 55

_HEADING = Phrase(r"(#{1,6})[ \t]+")
_BOLD_LINE = Phrase(r"(?:\*\*|__)[^*]{1,100}(?:\*\*|__):?")
_BOX = Phrase(r"\[(.?)\](?:\s+|$)|([☐⬜])\s*")
_RULE = Phrase(r"[\s|:=*_-]+")
_RESULT = Phrase(r"[*_]*(?:results?|outcome|status|output|actual|exit code)[*_]*:|→|->|=>")
_EXPECTED = Phrase(r"[*_]*expect(?:ed|s)?[*_]*:")
_OPEN_END = Phrase(
    r"(?:,|\b(?:the|an?|all|and|or|but|if|when|that|to|of|in|not|is|are|should|will|until|once|sure|as|with))$"
)
_CLOSED_END = Phrase(r"(?:[.!?:]|\b(?:pass(?:e[sd]|ing)?|clean|green|ok|done))[*_]*$")
_COUNT_COLUMNS = {"passed": "passed", "pass": "passed", "passing": "passed", "failed": "failed", "fail": "failed"}
_WANTED_COLUMNS = word_set("expected expectation target criteria criterion requirement before baseline goal red")
_SHELLS = ("", "bash", "sh", "shell", "zsh")
_SILENCING = (LeadIn.WANTED, LeadIn.ELSEWHERE)


class Passage(NamedTuple):
    line: int
    # With its line breaks, so that each clause knows its own line.
    text: str
    lead: LeadIn
    # The nearest heading or line with a colon above it, in lower case.
    title: str
    boxed: bool = False
    is_heading: bool = False


class _Above(NamedTuple):
    # For a heading, negative by its level. For a line with a colon, its indent.
    depth: int
    lead: LeadIn
    title: str


class _Block(NamedTuple):
    line: Line
    rest: list[str]


def passages_in(text: str) -> Iterator[Passage]:
    markdown = Markdown(text, loose=True)
    commands = {
        fence.start: range(fence.start + 1, fence.end)
        for fence in markdown.fences
        if fence.end and fence.language in _SHELLS
    }
    above: list[_Above] = []
    titles: tuple[str, ...] = ()
    in_list, previous_end = False, 0
    for line, rest in _blocks(markdown.prose):
        start = line.text.strip()
        heading, listed = _HEADING.starts(start), is_bullet(start) or start[0] in "|✅✓✔❌"
        depth = _depth(line, len(heading[1]) if heading else 0, listed)
        _leave(above, depth, ends_list=in_list and depth == 0, follows=line.number == previous_end + 1)
        in_list, previous_end = listed or line.indent > 1, line.number + len(rest)
        body = "\n".join([start[heading.end() :] if heading else without_bullet(start), *rest])
        if start[0] == "|":
            if _RULE.fills(start):
                continue
            cells = table([line])[0].cells
            if line.number < len(markdown.lines) and _is_table_rule(markdown.lines[line.number]):
                titles = tuple(plain(cell).lower() for cell in cells)
                continue
            body = _row(cells, titles)
        else:
            titles = ()
        box = _BOX.starts(body)
        lead = next((one.lead for one in above if one.lead in _SILENCING), above[-1].lead if above else LeadIn.NONE)
        title = plain(body[-300:]).lower().replace("’", "'").replace("✅", TICK).replace("\n", " ")
        opens = depth < 0 or title.endswith(":")
        own = lead_of(title, introduces=title.endswith(":") and not heading) if opens else LeadIn.NONE
        if box and box[1] not in ("x", "X", TICK):
            opens, own = True, LeadIn.WANTED
        elif start[0] != ">":
            nearest = above[-1].title if above else ""
            yield Passage(line.number, body[box.end() :] if box else body, lead, nearest, bool(box), depth < 0)
        if opens:
            above.append(_Above(depth, own, title))
            del above[:-12]
        if own is LeadIn.PASSED and lead not in _SILENCING:
            # The one code block that is read: the commands beneath "Verified with:".
            gap = previous_end < len(markdown.lines) and not markdown.lines[previous_end].strip()
            for number in commands.get(previous_end + 1 + gap, ()):
                yield Passage(number, f"`{markdown.lines[number - 1][:300].strip().removeprefix('$ ')}`", own, title)


def _depth(line: Line, level: int, listed: bool) -> int:
    if level:
        return level - 8
    return -1 if _BOLD_LINE.fills(line.text.rstrip()) else line.indent + listed


def _leave(above: list[_Above], depth: int, *, ends_list: bool, follows: bool) -> None:
    """Drops the leads that do not reach a block at this depth."""
    while above and above[-1].depth >= depth:
        if depth == above[-1].depth == 0 and follows and not ends_list:
            return  # plain lines straight beneath a line with a colon
        above.pop()
    # A message's closing paragraph does not belong to its last heading.
    if above and depth == 0 and (ends_list or (above[-1].depth == -1 and not follows)):
        above.pop()


def _is_table_rule(text: str) -> bool:
    return "|" in text and "-" in text and _RULE.fills(text[:_LONGEST_LINE]) is not None


def _row(cells: tuple[str, ...], titles: tuple[str, ...]) -> str:
    """A table row as a phrase: `| unit | 12 |` beneath `| Suite | Passed |` is "unit | 12 passed"."""
    said: list[str] = []
    for at, cell in enumerate(cells):
        title = titles[at] if at < len(titles) else ""
        if at and title.partition(" ")[0] in _WANTED_COLUMNS:
            continue
        if title in _COUNT_COLUMNS and cell.isdigit():
            cell = f"{cell} {_COUNT_COLUMNS[title]}"
        elif at and title in ("commit", "commits", "tests", "lint", "build"):
            cell = f"{title}: {cell}"
        elif not at and title in ("suite", "test suite") and not cell.lower().endswith(("tests", "suite", "`")):
            cell = f"{cell} suite"
        said.append(cell)
    return " | ".join(said)


def _blocks(prose: list[Line]) -> list[_Block]:
    blocks: list[_Block] = []
    last = Line(0, "")
    for whole in prose:
        line = Line(whole.number, whole.text[:_LONGEST_LINE])
        start = line.text.strip()
        if not start:
            continue
        gap = line.number - last.number - 1
        open_block = blocks and len(blocks[-1].rest) < _MOST_JOINED and last.text.lstrip()[0] not in "#|>"
        after_command = open_block and gap < 2 and ("`" in last.text or "`" in blocks[-1].line.text)
        if after_command and _RESULT.starts(without_bullet(start).lower()):
            blocks[-1].rest.extend([""] * gap + [f"| {without_bullet(start)}"])
        elif after_command and _EXPECTED.starts(without_bullet(start).lower()):
            blocks[-1].rest.extend([""] * (gap + 1))  # the block would separate the command from its result
        elif open_block and not gap and _goes_on(last, line):
            blocks[-1].rest.append(start)
        else:
            blocks.append(_Block(line, []))
        last = line
    return blocks


def _goes_on(last: Line, line: Line) -> bool:
    before, start = last.text.rstrip(), line.text.lstrip()
    if is_bullet(start) or not (start[0].isalnum() or start[0] in '`("*') or _EXPECTED.starts(start.lower()):
        return False
    if _OPEN_END.within(before[-8:]) or before.count("`") % 2:
        return True
    if field(line) or before.endswith((":", ":**")) or _BOLD_LINE.fills(before):
        return False
    if len(before) >= _WRAPPED:
        return not start[0].isupper() or not _CLOSED_END.within(before[-12:])
    return start[0].islower() and not _CLOSED_END.within(before[-12:])
