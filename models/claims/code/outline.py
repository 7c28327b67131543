"""Parses each text once, and caches the parts that are compared."""

from functools import lru_cache
from typing import NamedTuple

from ...wording import one_line
from . import paths
from .bodies import ASSIGNMENTS
from .change import ChangedFile
from .collection import Collection
from .functions import functions
from .parts import Outline
from .syntax import PARSED, Node, ParsedSource, SourceComment, Unparsable


class File(NamedTuple):
    """A changed file with both of its sides read. A side that is missing, or in another language, is empty."""

    path: str
    old_text: str | None
    new_text: str | None
    old: Outline
    new: Outline
    old_lines: list[str]
    new_lines: list[str]
    own: bool

    @property
    def problem(self) -> str:
        return self.new.problem or self.old.problem

    def quotes(self, old_line: int = 0, new_line: int = 0) -> tuple[str, ...]:
        lines = self.old_lines[old_line - 1 : old_line] + self.new_lines[new_line - 1 : new_line]
        return tuple(dict.fromkeys(line.strip()[:300] for line in lines))


def read(change: ChangedFile, own: bool) -> File:
    language = paths.language(change.path)
    is_read = language in PARSED and not paths.is_borrowed(change.path)
    texts = change.old or "", change.new or ""
    old, new = (
        _outline(language, text, paths.is_test(change.path), paths.is_among_tests(change.path))
        if is_read and text
        else Outline()
        for text in texts
    )
    return File(*change, old, new, texts[0].split("\n"), texts[1].split("\n"), own)


def brief(text: str, most: int = 60) -> str:
    text = one_line(text[: most * 10])
    return text if len(text) <= most else text[: most - 1] + "…"


@lru_cache(maxsize=128)
def _outline(language: str, text: str, is_test: bool, is_among_tests: bool) -> Outline:
    try:
        return _parts(ParsedSource(language, text), is_test, is_among_tests)
    except Unparsable as problem:
        return Outline(problem=str(problem))


def _parts(source: ParsedSource, is_test: bool, is_among_tests: bool) -> Outline:
    attributes = [node for node in source.root.walk() if node.kind.endswith("attribute_item")]
    comments = (*source.comments, *(SourceComment(node.line, node.written) for node in attributes))
    if is_test:
        found = Collection(source)
        return Outline(tuple(found.tests), frozenset(found.support), tuple(found.focus), comments=comments)
    code, outline, test_lines = list(source.tokens), Outline(), set[int]()
    if is_among_tests:
        # An assertion can move to a shared helper.
        outline = Outline(tuple(test for test in Collection(source).tests if not test.collected))
    elif source.language == "rust":
        found = Collection(source)
        for item in found.test_items:
            code[item.start : item.end] = [""] * (item.end - item.start)
            test_lines.update(range(item.line, item.last_line + 1))
        tests = tuple(test for test in found.tests if test.line in test_lines)
        outline = Outline(tests, frozenset(found.support))
        for node in attributes:
            if node.line in test_lines:
                code[node.start : node.end] = [""] * (node.end - node.start)
    return outline._replace(
        functions=tuple(function for function in functions(source) if function.line not in test_lines),
        defined=frozenset(name for name, line in _defined(source.root) if line not in test_lines),
        fingerprint=hash(tuple(filter(None, code))),
        comments=comments,
    )


def _defined(node: Node) -> list[tuple[str, int]]:
    """The names that a node defines, with their lines. Local variables are left out, since no test can name them."""
    name = node.get("name") or (node.get("left") if node.kind in ASSIGNMENTS else None)
    found = [(name.text, name.line)] if name and node.kind not in ("keyword_argument", "import_specifier") else []
    if node.get("parameters", "parameter") or node.kind.startswith(("import", "use_")):
        return found if node.get("parameters") else []
    return found + [pair for kid in node.kids for pair in _defined(kid)]
