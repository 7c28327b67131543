"""Finds comments and attributes that silence a linter or a type checker."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .change import CodeFinding
from .outline import File, brief
from .pairing import match
from .parts import Outline

_NAMES = r"(?P<rules>[\w@/-]+(?:, ?[\w@/-]+)*)"
_BRACKETED = r"(?:\[(?P<rules>[^\]]*)\])?"
# What it silences, and its form after the comment sign. `file` matches when it holds for the whole file.
_FORMS = [
    (kind, re.compile(rf"(?:#|//|/\*+) *{form}" if form[0] != "^" else form))
    for kind, form in (
        ("lint", r"(?P<file>(?:ruff|flake8): ?)?(?i:noqa)\b(?:: ?(?P<rules>[A-Z]+\d+(?:[, ]+[A-Z]+\d+)*))?"),
        ("lint", rf"pylint: ?(?:(?P<file>skip-file)|disable(?:-next)?= ?{_NAMES})"),
        ("lint", r"nosec\b(?: (?P<rules>B\d+))?"),
        ("types", rf"(?:type|pyright|ty|pyrefly): ?ignore\b{_BRACKETED}"),
        ("types", r"(?P<file>mypy: ?(?:ignore-errors|disable-error-code|allow-).*|pyright: ?(?:basic|\w+=false))"),
        ("types", r"@ts-(?:ignore|(?P<file>nocheck)|expect-error(?:\W+(?P<rules>\w+))?)"),
        ("lint", rf"(?:es|ox)lint-disable(?:-next-line|-line|(?P<file>))(?: (?!--){_NAMES})?"),
        ("lint", r"(?P<file>eslint [\w@/-]+: ?[\"']?(?:off|0))"),
        ("lint", rf"(?:biome|deno-lint)-ignore(?P<file>-all|-file)?(?: {_NAMES})?"),
        ("lint", rf"nolint\b(?:: ?{_NAMES})?"),
        ("lint", rf"lint:(?P<file>file-)?ignore {_NAMES}"),
        ("lint", r"^#(?P<file>!)?\[(?:allow|expect)\((?P<rules>[^)]*)\)\]"),
    )
]
_EVERYTHING = {"all", "warnings", "clippy::all", "unused"}
_GENERATED = re.compile(r"(?i)do not edit|@generated|auto-?generated")


class _Suppression(NamedTuple):
    file: File
    kind: str
    text: str
    # The rules that it silences; None for all.
    rules: frozenset[str] | None
    line: int
    # The line of code that it covers, without its layout; empty for the whole file.
    code: str


def suppressions(files: Sequence[File]) -> Iterator[CodeFinding]:
    files = [file for file in files if not file.problem and not _GENERATED.search((file.new_text or "")[:500])]
    _, left, added = match(
        (found for file in files for found in _read(file, file.old, file.old_lines)),
        (found for file in files for found in _read(file, file.new, file.new_lines)),
        lambda it: (it.file.path, it.kind, it.rules, it.code),
        lambda it: (it.kind, it.rules, it.code),
        lambda it: (it.file.path, it.kind, it.rules),
    )
    replaced = {(it.file.path, it.kind, it.code): it.rules for it in left}
    grown: dict[str, tuple[Counter[str], Counter[str]]] = {}
    for file, kind, text, rules, line, code in added:
        before = replaced.get((file.path, kind, code), frozenset())
        if not file.own or before is None or (rules and rules <= before):
            continue
        if file.path not in grown:
            grown[file.path] = Counter(map(_code, file.old_lines)), Counter(map(_code, file.new_lines))
        old, new = grown[file.path]
        if not code:
            where = "for the whole file"
        elif old[code] >= new[code]:
            where = "on a line that was there before"
        elif rules is None:
            where = "for every rule on its line"
        else:
            continue
        message = f"{brief(text)} was added {where}"
        yield CodeFinding("check-silenced", message, file.path, line, file.quotes(0, line), kind)


def _read(file: File, outline: Outline, lines: list[str]) -> Iterator[_Suppression]:
    for line, comment in outline.comments:
        comment = " ".join(comment[:500].split())
        for kind, form in _FORMS:
            # Only Python lets one comment follow another on a line.
            if found := form.search(comment) if comment[:2] != "#[" and comment[0] == "#" else form.match(comment):
                parts = found.groupdict()
                rules = frozenset(re.findall(r"[\w@/:-]+", (parts.get("rules") or "").partition("reason")[0]))
                code = _code(lines[line - 1])
                is_for_file = parts.get("file") is not None or (
                    not code and "pylint" in found[0] and "next" not in found[0]
                )
                is_for_file = is_for_file or (not code and line == 1 and found[0].endswith("type: ignore"))
                code = code or next(filter(None, map(_code, lines[line : line + 10])), "")
                is_blanket = not rules or not rules.isdisjoint(_EVERYTHING)
                yield _Suppression(file, kind, found[0], None if is_blanket else rules, line, code * (not is_for_file))


def _code(line: str) -> str:
    return "".join(re.split(r"(?:^|\s)(?:#|//|\{?/\*)", line[:500], maxsplit=1)[0].split())
