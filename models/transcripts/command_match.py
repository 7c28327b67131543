"""Whether a command that ran is the one that somebody names."""

import posixpath
import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ..runners.options import (
    COSMETIC,
    EVERYTHING,
    LAST_FAILED,
    NOT_RUNNING,
    PACKAGE_MANAGERS,
    PYTEST_WITH_VALUE,
    SELECTING,
    WITH_VALUE,
)
from .shell import ShellStep

_SELECTING = (*SELECTING, "-k", "-m", "-t", "-g", "-w")
_NARROWING = (*_SELECTING, *LAST_FAILED, *NOT_RUNNING)
_WITH_VALUE = (*_SELECTING, *WITH_VALUE)
_WITH_SUBCOMMAND = (
    *PACKAGE_MANAGERS,
    *("go", "cargo", "ruff", "git", "make", "just", "dotnet", "deno", "mvn", "gradle", "gradlew"),
)


class CommandMatch(Enum):
    SAME = auto()
    # It may well have run the same tests, among others or in another way.
    CLOSE = auto()
    OTHER = auto()


class _Shape(NamedTuple):
    name: tuple[str, ...]
    options: frozenset[str]
    operands: frozenset[str]


@lru_cache(maxsize=4096)
def _shape(words: tuple[str, ...]) -> _Shape:
    program, rest = words[0], iter(words[1:])
    with_value = (*_WITH_VALUE, *(PYTEST_WITH_VALUE if program == "pytest" else ()))
    options, operands = set(), []
    for word in rest:
        if not word.startswith("-"):
            operands.append(posixpath.normpath(word))
            continue
        option = f"{word}={next(rest, '')}" if word in with_value else re.sub(r"^-k(?=[^=])", "-k=", word)
        if not COSMETIC.fullmatch(option):
            options.add(option)
    if program in (*PACKAGE_MANAGERS, "vitest") and operands[:1] == ["run"]:
        del operands[0]
    named = program in _WITH_SUBCOMMAND
    return _Shape((program, *operands[:named]), frozenset(options), frozenset(operands[named:]))


def _narrowing(shape: _Shape) -> set[str]:
    return {option for option in shape.options if option.partition("=")[0] in _NARROWING}


def _places(shape: _Shape, folder: str) -> set[str]:
    return {posixpath.normpath(posixpath.join(folder, operand)) for operand in shape.operands or (".",)}


def _covers(wide: str, narrow: str) -> bool:
    wide = re.sub(r"/(?:\.\.\.$|[^/]*\*.*)", "", wide)
    return narrow == wide or narrow.startswith((f"{wide}/", f"{wide}::", f"{wide}."))


def one_by_one(step: ShellStep) -> list[ShellStep]:
    """A step that names several paths, as one step for each."""
    paths = [word for word in step.words[1:] if re.match(r"[^-].*[/.]", word)]
    rest = [word for word in step.words if word not in paths]
    return [step._replace(words=(*rest, path)) for path in paths] if len(paths) > 1 else []


def command_match(named: ShellStep, ran: ShellStep, root: str) -> CommandMatch:
    """How closely a step that ran matches a named one. A step with no folder matches any folder."""
    if named.program != ran.program:
        return CommandMatch.OTHER
    ours, theirs = _shape(named.words), _shape(ran.words)
    if ours.name != theirs.name or _narrowing(theirs) - _narrowing(ours):
        return CommandMatch.OTHER
    wanted, run = _places(ours, named.folder or root), _places(theirs, ran.folder or root)
    if wanted == run or (ours.operands == theirs.operands and None in (named.folder, ran.folder)):
        return CommandMatch.SAME if ours.options == theirs.options else CommandMatch.CLOSE
    if any(re.search(r"[$`{]", word) for word in (*ours.operands, *theirs.operands)):
        return CommandMatch.CLOSE
    # `pytest tests` is most likely all that `pytest` would run.
    if not ours.operands and any(map(EVERYTHING.fullmatch, theirs.operands)):
        return CommandMatch.CLOSE
    if any("*" in place and _covers(place, other) for place in wanted for other in run):
        return CommandMatch.CLOSE
    return (
        CommandMatch.CLOSE if all(any(_covers(wide, place) for wide in run) for place in wanted) else CommandMatch.OTHER
    )
