"""YAML frontmatter: read with its lines, and edited by lines so that comments stay."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TypeAlias

from .document import Document
from .findings import Finding, error
from .markdown import Markdown
from .yaml_data import BadData, Data, read_yaml, text_of

Setting: TypeAlias = str | Sequence[str] | None

_FIRST_LINE = 2
_MOST_LATE_LINES = 500
_KEY = re.compile(r"[a-z_][\w-]*:(?:\s|$)")
_COMMENT = re.compile(r"""(?<!\w)(?:"(?:[^"\\]|\\.)*"|'[^']*')|(?P<comment>(?:^|\s)#.*)""")


@dataclass(frozen=True)
class Frontmatter:
    values: dict[str, Data] = field(default_factory=dict)
    # The line of each top-level key.
    lines: dict[str, int] = field(default_factory=dict)
    # The line of the closing `---`; 0 when there is no frontmatter.
    end: int = 0
    problem: Finding | None = None

    @property
    def problems(self) -> tuple[Finding, ...]:
        return (self.problem,) if self.problem else ()

    def text(self, key: str) -> str | None:
        return text_of(self.values.get(key))

    def entries(self, key: str) -> list[Data]:
        """A list's entries. A lone value is a list of one."""
        value = self.values.get(key)
        return value if isinstance(value, list) else [value] if value else []

    def span(self, key: str) -> range:
        """A key's lines, with the comments and blank lines up to the next key."""
        first = self.lines[key]
        return range(first, min((line for line in self.lines.values() if line > first), default=self.end))


def _parse(source: str, end: int) -> Frontmatter:
    yaml = read_yaml(source, _FIRST_LINE)
    if yaml.data is None:
        return Frontmatter(end=end)
    if not isinstance(yaml.data, dict):
        raise BadData("it is not a mapping", yaml.line())
    return Frontmatter(yaml.data, {name: yaml.line(name) for name in yaml.data}, end)


def _late_start(lines: Sequence[str]) -> int | None:
    """The line of a block that would be frontmatter if no title or blank lines came first.

    No harness reads it there.
    """
    filled = [(number, line.rstrip()) for number, line in enumerate(lines[:_MOST_LATE_LINES], 1) if line.strip()]
    block = filled[1:] if filled and filled[0][1].startswith("#") else filled
    if len(block) < 3 or block[0][1] != "---":
        return None
    inside = [line for _, line in takewhile(lambda each: each[1] != "---", block[1:])]
    keys = [line for line in inside if not line.startswith(("#", " ", "- "))]
    return block[0][0] if keys and len(inside) < len(block) - 1 and all(map(_KEY.match, keys)) else None


def read_frontmatter(markdown: Markdown, path: str) -> Frontmatter:
    """The YAML frontmatter of a `Markdown` made with `frontmatter=True`. An error becomes the result's `problem`."""
    try:
        if markdown.frontmatter is not None:
            return _parse(markdown.frontmatter + "\n", markdown.frontmatter_end)
        if markdown.lines and markdown.lines[0].rstrip() == "---":
            raise BadData("it is never closed by ---")
        if start := _late_start(markdown.lines):
            above = "title" if any(map(str.strip, markdown.lines[: start - 1])) else "blank lines"
            raise BadData(f"it must start on line 1; take away the {above} above it", start)
    except BadData as problem:
        message = f"the frontmatter of {path.rpartition('/')[2]} is invalid: {problem}"
        return Frontmatter(problem=error("invalid-frontmatter", message, path, problem.line))
    return Frontmatter()


def _comment(line: str) -> str:
    return next((match["comment"] for match in _COMMENT.finditer(line) if match["comment"]), "")


def _written(key: str, value: Setting, comment: str = "") -> str:
    if value is None or isinstance(value, str):
        # Quoted, since a YAML 1.1 reader would turn a bare timestamp into a date.
        scalar = "null" if value is None else f"'{value}'" if ":" in value else value
        return f"{key}: {scalar}{comment}\n"
    return f"{key}:{'' if value else ' []'}{comment}\n" + "".join(f"  - {entry}\n" for entry in value)


def with_settings(document: Document, settings: Mapping[str, Setting], without: Sequence[str] = ()) -> Document:
    """The document with some top-level keys set or removed, and no other line changed. Raises `BadData`."""
    markdown = Markdown(document.text, frontmatter=True)
    old = read_frontmatter(markdown, document.path)
    if old.problem:
        raise BadData(old.problem.message, old.problem.line or 1)
    added = "".join(_written(key, value) for key, value in settings.items() if key not in old.values)
    changes = {(old.end, 0): added} if old.end else {(1, 0): f"---\n{added}---\n\n"}
    for key in old.values.keys() & {*settings, *without}:
        first, *rest = old.span(key)
        changes[first, 1] = _written(key, settings[key], _comment(markdown.lines[first - 1])) if key in settings else ""
        for number in rest:
            line = markdown.lines[number - 1]
            if line.strip() and not line.lstrip().startswith("#"):
                changes[number, 1] = f" {comment}\n" if (comment := _comment(line)) else ""
    edited = Document.decode(document.path, document.spliced(changes).after or b"")
    wanted = {key: value if value is None or isinstance(value, str) else list(value) for key, value in settings.items()}
    kept = {key: value for key, value in old.values.items() if key not in without}
    if read_frontmatter(Markdown(edited.text, frontmatter=True), document.path).values != {**kept, **wanted}:
        raise BadData("its frontmatter cannot be edited line by line; give each key a line of its own")
    return edited
