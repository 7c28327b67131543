"""The sections of a brief that the cockpit acts on: the write scope, Verify, and the digest of rulings."""

import re
from collections.abc import Iterator

from ..findings import Finding, error
from ..markdown import Fence, Line, Markdown, Section, is_bullet, plain, without_bullet
from ..scopes import normalised
from ..value import Value

DIGEST_LINES = 15
# Whole ids only: R:1.2.1 is not the start of R:1.2.10.
RULING_ID = re.compile(r"(?<![\w:])(?:D:[a-z0-9]+(?:-[a-z0-9]+)*|R:[0-9A-Za-z]+(?:\.[0-9A-Za-z]+)*\.[0-9]+)(?![\w-])")

_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_NOT_CONTENT = re.compile(r"|#.*|<!--.*|[-*_]{3,}|none\.?|n/a", re.IGNORECASE)
_REMARK = re.compile(r" (?:\((?:new|new file|create|modify|edit|delete)d?\)|[—–] .*)$", re.IGNORECASE)
_FORBIDS = re.compile(
    r"\b(?:(?:do |must )?not|don['’]t|never|forbidden|out[ -]of[ -]scope|read[ -]only|except|excluded?|untouched)[ :]",
    re.IGNORECASE,
)
_COMMAND_START = re.compile(r"(?:[A-Z_][A-Z0-9_]*=|[a-z.(/\[!][\w./+-]*(?:\s|;|$))")
_PROSE_START = re.compile(r"(?:the|all|an?|no|each|every|manual(?:ly)?|see|ensure|expect(?:ed)?|make sure|should)\s")
_A_PATH = re.compile(r"(?!\./)\S+(?:/|\.(?!sh$)[a-z]{1,4})")
_JOINS_COMMANDS = re.compile(r"(?:^|[,;&]|\b(?:and|then|run|also|plus))\s*$", re.IGNORECASE)
_KEEPS_STATE = re.compile(r"(?:cd|pushd|export|source|\.|set) |\w+=\S*$")
_OPENS_A_BLOCK = re.compile(r"(?:for|while|until|if|case) |.*(?:<<|[{(|&]$)")


class ScopeEntry(Value):
    pattern: str
    line: int


class DigestRuling(Value):
    id: str
    text: str
    line: int


def is_placeholder(text: str) -> bool:
    return re.search(r"<[^<>]*>", text) is not None or text.upper() in ("TBD", "TODO", "...")


def _fences(page: Markdown, section: Section) -> list[Fence]:
    return [fence for fence in page.fences if section.heading.line < fence.start < section.end]


def _fenced_lines(page: Markdown, fence: Fence) -> list[Line]:
    return [Line(number, text) for number, text in enumerate(page.fenced(fence).split("\n"), fence.start + 1)]


def scope_entries(page: Markdown, section: Section | None) -> list[ScopeEntry]:
    if section is None:
        return []
    lines = [line for line in _permitting(page.body(section)) if not _NOT_CONTENT.fullmatch(without_bullet(line.text))]
    if any(is_bullet(line.text) for line in lines):
        # Beside a list, a line of several words is a remark on it.
        lines = [line for line in lines if is_bullet(line.text) or len(line.text.split()) == 1]
    fenced = (line for fence in _fences(page, section) for line in _fenced_lines(page, fence) if line.text.strip())
    return [
        ScopeEntry(pattern=normalised(pattern) or "**", line=line.number)
        for line in lines or fenced
        for pattern in _patterns(without_bullet(line.text))
    ]


def _permitting(lines: list[Line]) -> Iterator[Line]:
    """The section's lines without what it forbids: a line such as "Do not touch:", and the list beneath it."""
    forbidding = False
    for line in lines:
        text = line.words
        if text.endswith(":") or line.text.startswith("#"):
            forbidding = bool(_FORBIDS.search(text + " "))
        if not forbidding and not _FORBIDS.match(text):
            yield line


def _patterns(text: str) -> list[str]:
    """The patterns in one scope entry. Text after a path is a remark, unless it is only a list of paths."""
    text = re.sub(r"^\*\*([^*/][^*]*[^*/])\*\*$", r"\1", text)
    listed = re.match(r"(?:\*\*)?(?:\w+:(?:\*\*)? )?(`[^`]+`(?:(?:,| and|, and) `[^`]+`)*)", text)
    patterns = re.findall(r"`([^`]+)`", listed[1]) if listed else [_REMARK.sub("", text).replace("`", "")]
    return [pattern for pattern in patterns if pattern.strip() and not pattern.endswith(":")]


def verify_commands(page: Markdown, section: Section | None) -> tuple[str, ...]:
    if section is None:
        return ()
    found = [Line(line.number, command) for line in page.body(section) for command in _commands_in_prose(line.text)]
    found += (command for fence in _fences(page, section) for command in _commands_in_fence(page, fence))
    return tuple(dict.fromkeys(line.text for line in sorted(found, key=lambda line: line.number)))


def _commands_in_prose(line: str) -> list[str]:
    text = re.sub(r"^\[[ xX]\] ", "", without_bullet(line)).removeprefix("$ ")
    if matches := list(_SPAN.finditer(text[:2000])):
        return _commands_in_spans(text, matches)
    is_sentence = _NOT_CONTENT.fullmatch(text) or _PROSE_START.match(text) or re.search(r"[a-z][.:]$", text)
    return [text] if _COMMAND_START.match(text) and not is_sentence else []


def _commands_in_spans(text: str, matches: list[re.Match[str]]) -> list[str]:
    """The code spans that are commands. Beside a command, a span is often a file's name or the expected output."""
    commands: list[str] = []
    for match in matches:
        span = match[2].strip().removeprefix("$ ")
        names_a_file = len(matches) > 1 and _A_PATH.fullmatch(span)
        follows = _JOINS_COMMANDS.search(text[: match.start()][-20:]) or (" " in span and _COMMAND_START.match(span))
        if span and not names_a_file and (not commands or (follows and not span[0].isdigit())):
            commands.append(span)
    return commands


def _commands_in_fence(page: Markdown, fence: Fence) -> list[Line]:
    """A fence's commands. Each runs in its own shell, so lines that depend on one another become one command."""
    commands = list(_lines_in_fence(page, fence))
    if len(commands) > 1 and any(_OPENS_A_BLOCK.match(command.text) for command in commands):
        script = page.fenced(fence).replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
        return [Line(fence.start, f"set -e; eval $'{script}'")]
    if any(_KEEPS_STATE.match(command.text) for command in commands[:-1]):
        return [Line(fence.start, " && ".join(re.sub(r" +# .*", "", command.text) for command in commands))]
    return commands


def _lines_in_fence(page: Markdown, fence: Fence) -> Iterator[Line]:
    lines = [line._replace(text=line.text.strip()) for line in _fenced_lines(page, fence)]
    # Where commands have a prompt, the other lines are their output.
    prompted = any(line.text.startswith("$ ") for line in lines)
    begun = ""
    for number, text in lines:
        if begun or (text.startswith("$ ") if prompted else text and not text.startswith("#")):
            begun += text.removeprefix("$ ")
            if begun.endswith("\\"):
                begun = begun[:-1].rstrip() + " "
            else:
                yield Line(number, begun)
                begun = ""


def digest_rulings(page: Markdown, section: Section | None) -> tuple[DigestRuling, ...]:
    lines = ((line.number, plain(line.text)) for line in (page.body(section) if section else ()))
    return tuple(
        DigestRuling(id=match[0], text=text[match.end() :].lstrip(":—– "), line=number)
        for number, text in lines
        if (match := RULING_ID.match(text))
    )


def digest_findings(path: str, page: Markdown, section: Section | None) -> Iterator[Finding]:
    if section is None:
        return
    length = sum(bool(text.strip()) for text in page.lines[section.heading.line : section.end - 1])
    if length > DIGEST_LINES:
        message = f"Why and rulings has {length} lines; at most {DIGEST_LINES} are allowed"
        yield error("brief-digest", message, path, section.heading.line)
    for fence in _fences(page, section):
        yield error("brief-digest", "Why and rulings holds a fenced block", path, fence.start)
    seen = set()
    for ruling in digest_rulings(page, section):
        if ruling.id in seen:
            yield error("brief-digest", f"Why and rulings has {ruling.id} twice", path, ruling.line)
        seen.add(ruling.id)
