"""What the options of runners mean, and a command's arguments sorted by that."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

# They change what is printed or how fast it runs, and not what is tested.
COSMETIC = re.compile(
    r"-[qvsx]+|-r[a-zA-Z]|-n(?:\d+|auto)|--|-count=1|--(?:quiet|verbose|silent|no-header|no-colou?r|disable-warnings"
    r"|exitfirst|bail|nocapture|runInBand|run|ci|no-cov|no-daemon|showlocals|pretty|watch(?:All)?=false)"
    r"|(?:--(?:tb|colou?r|durations|reporter|maxfail|timeout|capture|console|output-format)|-[np])(?:=.*)?"
)
# These select by their value in every tool that has them. A short option means another thing in each tool.
SELECTING = (
    *("-run", "--grep", "--filter", "--test", "--tests", "--deselect", "--ignore"),
    *("--testNamePattern", "--test-name-pattern", "--testPathPattern", "--workspace"),
)
LAST_FAILED = ("--lf", "--last-failed")
NOT_RUNNING = ("--co", "--collect-only", "--help", "-h", "--version", "--no-run")
WITH_VALUE = ("--tb", "--durations", "--reporter", "--maxfail", "--timeout", "--cov-report")
PYTEST_WITH_VALUE = ("-n", "-p", "-W", "-o", "-c", "--color")
PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
EVERYTHING = re.compile(r"\.|\.\.\.|tests?|specs?|src|discover")

_IDLE = (*NOT_RUNNING, "--dry-run", "--list", "--list-tests", "--listTests", "--init", "--show-config", "--showConfig")
_SETTINGS = (*WITH_VALUE, "--config", "--cwd", "--manifest-path", "--require", "--import", "--outputFile", "--format")
_SWITCHES = re.compile(
    r"--(?:no-.*|fix|write|strict|check|coverage|release|locked|offline|all.*|noEmit|watch|headed|force|forceExit"
    r"|passWithNoTests|detectOpenHandles|error-on-warnings)|-(?:race|cover|json|failfast)"
)
_CODE = re.compile(r"::|\.\.\.$|\.(?:py|[cm]?[jt]sx?|go|rs|rb|php|java|kt|cs)(?::\d+)?$|(?:^|/)(?:tests?|specs?)/")
_NOT_CODE = re.compile(r"config|setup|report|result|\.(?:xml|json|html|ini|toml|ya?ml|cfg|out|log|txt)$")
_WHOLE_GLOB = re.compile(r"(?:(?:tests?|specs?|src)/)?(?:\*\*/)?(?:test_)?\*\*?(?:[._][^/]*)?")


class Options(NamedTuple):
    """One tool's own options, each field a list with spaces between."""

    selecting: str = ""
    # They select, and take no value.
    narrowing: str = ""
    with_value: str = ""
    switches: str = ""
    # With one of these it runs no check.
    idle: str = ""


class Arguments(NamedTuple):
    operands: tuple[str, ...]
    filters: tuple[str, ...]
    idle: bool


def arguments_of(words: Sequence[str], options: Options, *, targets: bool = False) -> Arguments:
    """Sorts a command's arguments. A word after an unknown option counts only if it looks like code or is a target."""
    selecting, narrowing, with_value, switches, idle_ones = (field.split() for field in options)
    operands: list[str] = []
    filters: list[str] = []
    idle = doubtful = False
    at = 0
    while at < len(words):
        word, at = words[at], at + 1
        if not word.startswith("-"):
            if not doubtful or targets or (_CODE.search(word) and not _NOT_CODE.search(word.rpartition("/")[2])):
                operands.append(word)
            doubtful = False
            continue
        name, joined, value = word.partition("=")
        if len(word) > 2 and word[:2] in ("-k", "-m") and word[:2] in selecting and name != word[:2]:
            name, joined, value = word[:2], "=", word[2:]
        doubtful = False
        if name in switches:
            continue
        if name in narrowing or name in LAST_FAILED:
            filters.append(word)
        elif name in with_value or name in selecting or name in SELECTING or name in _SETTINGS:
            if not joined and at < len(words) and not words[at].startswith("-"):
                value, at = words[at], at + 1
                word = f"{word} {value}"
            if name not in with_value and name not in _SETTINGS and value not in ("", ".", ".*", "*", "./..."):
                filters.append(word)
        elif name in idle_ones or name in _IDLE:
            idle = True
        else:
            doubtful = not (joined or COSMETIC.fullmatch(word) or _SWITCHES.fullmatch(word))
    return Arguments(tuple(operands), tuple(filters), idle)


def limiting(paths: Sequence[str], folder: str | None) -> tuple[str, ...]:
    """The paths that narrow a run: none if one is probably the whole project. Variables are left out."""
    for path in paths:
        inside = posixpath.normpath(path)
        if folder and f"{inside}/".startswith(f"{folder}/"):
            inside = inside[len(folder) + 1 :] or "."
        if EVERYTHING.fullmatch(inside) or _WHOLE_GLOB.fullmatch(inside) or inside == "__tests__":
            return ()
    return tuple(path for path in paths if path and path[0] not in "$`")
