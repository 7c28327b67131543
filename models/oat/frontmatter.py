"""YAML frontmatter: read with its lines, and edited by lines so that comments stay."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from harness_cockpit.models.document import Document
from harness_cockpit.models.findings import Finding, error
from harness_cockpit.models.markdown import Markdown
from harness_cockpit.models.wording import one_line

# Scalars stay as they were written: a short SHA such as 0123456 or 12e4567 is no number.
Data: TypeAlias = "str | list[Data] | dict[str, Data] | None"
Setting: TypeAlias = str | Sequence[str] | None

MOST_CHARACTERS = 500_000
# Aliases can make a few lines stand for billions of values, or for a value that holds itself.
MOST_VALUES, MOST_DEPTH = 50_000, 40
_FIRST_LINE = 2
_COMMENT = re.compile(r"""(?<!\w)(?:"(?:[^"\\]|\\.)*"|'[^']*')|(?P<comment>(?:^|\s)#.*)""")


class BadFrontmatter(Exception):
    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.line = line


def text_of(data: Data) -> str | None:
    """An empty string, the word null and a template's `{placeholder}` all mean that nothing is set."""
    text = one_line(data) if isinstance(data, str) else ""
    return None if text in ("", "null") or text[0] + text[-1] == "{}" else text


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


class _Walk:
    """Turns YAML's nodes into plain data, within the limits."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._left = MOST_VALUES

    def line(self, mark: Any) -> int:
        return _FIRST_LINE + self._source.count("\n", 0, min(mark.index, len(self._source) - 1))

    def data(self, node: Any, depth: int = 0) -> Data:
        self._left -= 1 + len(node.value) // 100
        if self._left < 0 or depth > MOST_DEPTH:
            raise BadFrontmatter("it nests too deeply or its aliases expand too far", self.line(node.start_mark))
        if node.id == "scalar":
            return None if str(node.tag).endswith(":null") else str(node.value)
        if node.id == "sequence":
            return [self.data(entry, depth + 1) for entry in node.value]
        mapping: dict[str, Data] = {}
        for key, value in node.value:
            name = str(self.data(key, depth + 1))
            if name in mapping:
                raise BadFrontmatter(f"the key {name} is there twice", self.line(key.start_mark))
            mapping[name] = self.data(value, depth + 1)
        return mapping


def _parse(source: str, end: int) -> Frontmatter:
    from ruamel.yaml import YAML  # slow to import, and only OAT projects need it
    from ruamel.yaml.error import YAMLError

    if len(source) > MOST_CHARACTERS:
        raise BadFrontmatter(f"it is longer than {MOST_CHARACTERS:,} characters")
    walk, yaml = _Walk(source), YAML(typ="safe", pure=True)
    yaml.composer.warn_double_anchors = False
    try:
        root = yaml.compose(source)
    except YAMLError as problem:
        # An unclosed quote or bracket is noticed far from where it opened.
        opened = getattr(problem, "context_mark", None) if "block" not in str(getattr(problem, "context", "")) else None
        mark = opened or getattr(problem, "problem_mark", None)
        cause = getattr(problem, "problem", None) or str(problem).partition("\n")[0]
        raise BadFrontmatter(one_line(cause), walk.line(mark) if mark else 1) from None
    except RecursionError:
        raise BadFrontmatter("it nests too deeply") from None
    except (ValueError, OverflowError, AssertionError):  # the scanner's own, for an escape or a version out of range
        raise BadFrontmatter("it holds an escape or a directive that YAML does not allow") from None
    if root is None:
        return Frontmatter(end=end)
    values = walk.data(root)
    if not isinstance(values, dict):
        raise BadFrontmatter("it is not a mapping", walk.line(root.start_mark))
    lines = {name: walk.line(key.start_mark) for name, (key, _) in zip(values, root.value, strict=True)}
    return Frontmatter(values, lines, end)


def read_frontmatter(markdown: Markdown, path: str) -> Frontmatter:
    try:
        if markdown.frontmatter is not None:
            return _parse(markdown.frontmatter + "\n", markdown.frontmatter_end)
        if markdown.lines and markdown.lines[0].rstrip() == "---":
            raise BadFrontmatter("it is never closed by ---")
    except BadFrontmatter as problem:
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
    """The document with some top-level keys set or removed, and no other line changed. Raises `BadFrontmatter`."""
    markdown = Markdown(document.text, frontmatter=True)
    old = read_frontmatter(markdown, document.path)
    if old.problem:
        raise BadFrontmatter(old.problem.message, old.problem.line or 1)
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
        raise BadFrontmatter("its frontmatter cannot be edited line by line; give each key a line of its own")
    return edited
