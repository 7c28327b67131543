"""Settings that now run fewer tests or checks, or demand less of them."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...wording import listed
from . import paths
from .change import CodeFinding
from .commands import CheckCommand, lessened, narrowing, runs
from .entries import SettingEntry, entries
from .outline import File, brief
from .syntax import Unparsable

# Paths that nobody means to test or lint.
_CLUTTER = re.compile(
    r"(?i)node_modules|(?<![a-z])(dist|build|out|coverage|vendor|target|fixtures|migrations|docs|next|git|tox)(?![a-z])"
    r"|venv|cache|generated|worktree|\.d\.ts|^\.\.\.|^!|__main__|TYPE_CHECKING|pragma|\.config\.|setup\.py"
)
_LEVELS = {"off": 0, "0": 0, "allow": 0, "none": 0, "false": 0, "warn": 1, "1": 1, "warning": 1, "basic": 1}
_LEVELS |= {"error": 2, "2": 2, "deny": 2, "forbid": 2, "standard": 2, "true": 2, "strict": 3}
_MOST = 500


def _excludes(old: list[str], new: list[str]) -> str:
    known = set(old)
    added = [value for value in new if value not in known and not _CLUTTER.search(value)]
    # A value that replaced another is probably a rename.
    return f"now also has {brief(listed(added))}" if added and len(new) > len(known) else ""


def _omits(old: list[str], new: list[str]) -> str:
    """Like `_excludes`, but ignores test paths: leaving them out of coverage or a build loses nothing."""
    return _excludes(*([value for value in side if not re.search("test|spec", value)] for side in (old, new)))


def _includes(old: list[str], new: list[str]) -> str:
    if not old:
        are_files = all(paths.is_test(value) and "*" not in value for value in new)
        is_narrow = are_files or (len(new) == 1 and re.match(r"tests?/\w+/?$", new[0]))
        return f"now has only {brief(listed(new))}" if is_narrow else ""
    old, new = old[:_MOST], new[:_MOST]
    is_within = all(any(_contains(before, after) for before in old) for after in new)
    is_all_kept = all(any(_contains(after, before) for after in new) for before in old)
    return f"went from {brief(listed(old))} to {brief(listed(new))}" if new and is_within and not is_all_kept else ""


def _contains(whole: str, part: str) -> bool:
    """Whether one folder, pattern or lint-rule prefix includes another."""
    stem, start = (value.partition("*")[0].rstrip("/") for value in (whole, part))
    if whole == "ALL" or (whole.isupper() and re.fullmatch(re.escape(whole) + r"\d+", part)):
        return True
    return whole == part or (stem != start and (not stem or start.startswith(f"{stem}/")))


def _floor(old: list[str], new: list[str]) -> str:
    was, now = (
        [float(it) for value in side for it in re.findall(r"^-?\d{1,9}(?:\.\d{1,9})?", value)] for side in (old, new)
    )
    if was and not new and was[0]:
        return f"is gone; it was {was[0]:g}"
    return next((f"is {b:g}, not {a:g}" for a, b in zip(was, now, strict=False) if b < a and len(was) == len(now)), "")


def _demand(old: list[str], new: list[str]) -> str:
    if "false" in new and "false" not in old:
        return "is now false"
    return "is gone; it was true" if "true" in old and not new else ""


def _default_demand(old: list[str], new: list[str]) -> str:
    return _demand(old, new) if new else ""


def _waiver(old: list[str], new: list[str]) -> str:
    return "is now true" if new.count("true") > old.count("true") else ""


def _level(old: list[str], new: list[str]) -> str:
    was, now = (sorted((_LEVELS[value], value) for value in side if value in _LEVELS) for side in (old, new))
    is_lower = now and now[0][0] < (was[0][0] if was else 1)
    return f"is now {now[0][1]}" if is_lower else ""


def _options(old: list[str], new: list[str]) -> str:
    before, after = (shlex.join(side) if side[1:] else "".join(side) for side in (old, new))
    return narrowing(*(CheckCommand("", f"pytest {options}", "tests", "pytest") for options in (before, after)))


def _hook(old: list[str], new: list[str]) -> str:
    return next((f"{name} can now skip tests or change their outcome" for name in new if name not in old), "")


_SCRIPT_RUNNERS = r"(jest|vitest\.test|vite\.test|playwright|mocha)"
_RULES: list[tuple[str, str, Callable[[list[str], list[str]], str]]] = [
    ("tests", r"pytest\.addopts", _options),
    ("tests", r"pytest\.hook", _hook),
    ("tests", r"pytest\.(norecursedirs|collect_ignore(_glob)?)", _excludes),
    ("tests", r"pytest\.(testpaths|python_(files|functions|classes))", _includes),
    ("tests", r"coverage\..*fail_under|codecov\..*target|build\.minimum", _floor),
    ("tests", r"(jest|vitest|vite|nyc|c8)\.(.*\.)?(lines|branches|functions|statements)", _floor),
    ("tests", r"coverage\..*(omit|exclude_lines|exclude_also)|(nyc|c8|vite.*\.coverage)\.exclude", _omits),
    ("tests", r"jest\.coveragePathIgnorePatterns", _omits),
    (
        "tests",
        _SCRIPT_RUNNERS
        + r"\.((test|module)PathIgnorePatterns|exclude|ignore|testIgnore|grep(Invert)?|testNamePattern)",
        _excludes,
    ),
    ("tests", _SCRIPT_RUNNERS + r"\.(testMatch|include|roots|spec|testDir)", _includes),
    ("tests", _SCRIPT_RUNNERS + r"\.(passWithNoTests|dangerouslyIgnoreUnhandledErrors)", _waiver),
    ("tests", r"build\.(skipTests|maven\.test\.skip|testFailureIgnore|ignoreFailures)", _waiver),
    ("tests", r"build\.exclude\w*|nextest\..*default-filter", _excludes),
    ("tests", r"build\.enabled|Cargo\.(package\.autotests|lib\.(doc)?test|(bin|test)\.\d+\.test)", _default_demand),
    (
        "lint",
        r"(ruff|flake8)\.(lint\.)?(extend.)?(ignore|exclude|per.file.ignores.*)|(pylint\.)?.*(?i:messages.control)\.disable",
        _excludes,
    ),
    ("lint", r"(ruff|flake8)\.(lint\.)?(extend.)?select|golangci\.linters\.enable", _includes),
    ("lint", r"eslint\w*\.(ignores|ignorePatterns)|golangci\.(linters\.disable|.*(exclu|skip-).*)", _excludes),
    ("lint", r"(eslint\w*|biome)\.(.*\.)?rules\..*|Cargo\.(workspace\.)?lints\..*", _level),
    ("types", r"mypy\.(.*\.)?(strict\w*|disallow_\w+|check_untyped_defs|warn_\w+)", _demand),
    ("types", r"mypy\.((.*\.)?(ignore_errors|allow_\w+)|ignore_missing_imports)", _waiver),
    ("types", r"mypy\.((.*\.)?disable_error_code|exclude)|pyright\.(exclude|ignore)", _excludes),
    ("types", r"pyright\.(typeCheckingMode|report\w+)", _level),
    ("types", r"tsconfig\.compilerOptions\.(strict|checkJs)", _demand),
    ("types", r"tsconfig\.compilerOptions\.(strict\w+|no(Implicit|Unused|Unchecked)\w+)", _default_demand),
    ("types", r"tsconfig\.compilerOptions\.noCheck", _waiver),
    ("types", r"tsconfig\.exclude", _omits),
]


class _Read(NamedTuple):
    file: File
    old: tuple[SettingEntry, ...]
    new: tuple[SettingEntry, ...]


def lowered_settings(files: Sequence[File]) -> Iterator[CodeFinding]:
    read = []
    for file in files:
        if paths.is_settings(file.path) and not paths.is_borrowed(file.path) and not file.problem:
            try:
                read.append(
                    _Read(file, entries(file.path, file.old_text or ""), entries(file.path, file.new_text or ""))
                )
            except Unparsable as problem:
                if file.own and file.new_text:
                    yield CodeFinding(
                        "cannot-check", f"{file.path} was not compared: one of its two texts {problem}", file.path
                    )
    yield from _lowered_values(read)
    commands = [
        (file, runs(file.path, file.old_text or "", old), runs(file.path, file.new_text or "", new))
        for file, old, new in read
    ]
    gained = [run for _, old, new in commands for known in [set(old)] for run in new if run not in known][:_MOST]
    for file, before, after in commands:
        for was, now, message in lessened(before, after, gained) if file.own else ():
            key = re.findall(r"\(([\w-]+)", now.excuse) if now else []
            yield _finding(was.kind, message, file, was.command, now.command if now else "", *key)


def _lowered_values(read: list[_Read]) -> Iterator[CodeFinding]:
    """Findings for weakened settings. A folder's files are compared together, as settings can move between them."""
    values: defaultdict[tuple[str, tuple[str, ...]], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    places, tools = {}, (set[str](), set[str]())
    for side in (0, 1):
        for file, *sides in read:
            for route, value in sides[side]:
                key = posixpath.dirname(file.path), route
                values[key][side].append(value)
                places[key] = file
                tools[side].update(route[:1])
    is_migration = bool((tools[1] - tools[0]) and (tools[0] - tools[1]))
    found = []
    for key, (old, new) in values.items():
        name = ".".join(key[1])[:300]
        rule = next((rule for rule in _RULES if re.fullmatch(rule[1], name)), None) if old != new else None
        found.append((key[1], rule, rule[2](old, new) if rule else "", places[key], old, new))
    # A tool that gets its first settings, and not only waivers, is being set up.
    set_up = (
        {route[0] for route, _, how, *_ in found if route and not how and route[-1] != "module"}
        - tools[0]
        - {"pytest", "build"}
    )
    for route, rule, how, file, old, new in [it for it in found if it[2]][:_MOST]:
        if rule and file.own and route[0] not in set_up and not (is_migration and not (old and new)):
            label = brief(".".join(part for part in route if part != "build" and not part.isdigit()))
            message = f"the hook {how}" if rule[2] is _hook else f"{label} {how}"
            changed = [value for value in new[:_MOST] if value not in old and len(value) > 5]
            yield _finding(rule[0], message, file, route[-1], *changed[:1], route[-1])


def _finding(kind: str, message: str, file: File, old_text: str, *new_texts: str) -> CodeFinding:
    """Builds a finding. The settings readers keep no line numbers, so this looks for a changed line with the text."""

    def line(lines: list[str], other: set[str], *texts: str) -> int:
        numbers = [number for text in filter(None, texts) for number, it in enumerate(lines, 1) if text in it]
        return min(numbers, key=lambda number: lines[number - 1] in other, default=0)

    old, new = (
        line(file.old_lines, set(file.new_lines), old_text),
        line(file.new_lines, set(file.old_lines), *new_texts),
    )
    if not (old or new):
        # The command may be put together from variables.
        known = set(file.old_lines)
        new = next((number for number, text in enumerate(file.new_lines, 1) if text not in known), 0)
    code, name = ("test-disabled", "") if kind == "tests" else ("check-silenced", kind)
    return CodeFinding(code, message, file.path, new or old or None, file.quotes(old, new), name)
