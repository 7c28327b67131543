"""Reads the test, lint and type commands of scripts, targets and CI jobs, and finds those that now check less."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .entries import SettingEntry
from .outline import brief

_RUNNER = re.compile(
    r"(?:^|[\s/(])(?:(?P<tests>pytest|unittest|jest|vitest|mocha|ava|rspec|phpunit|tox|nox|node --test|cargo nextest"
    r"|(?:go|cargo|bun|deno|dotnet|playwright) test|coverage report"
    r"|(?:mvnw?|gradlew?)(?= .{0,80}\b(?:test|verify|check|build)\b))"
    r"|(?P<lint>ruff check|flake8|pylint|eslint|cargo clippy|golangci-lint|go vet|biome (?:check|lint))"
    r"|(?P<types>mypy|pyright|tsc)"
    r"|(?:make|just|npm|pnpm|yarn)(?: run)? (?P<target>test|lint|type-?check|check|ci)[\w:-]*)(?=\s|$)"
)
_TARGETS = {"lint": "lint", "typecheck": "types", "type-check": "types"}
_IDLE = re.compile(r"(echo|printf|true|exit|cd|:|set|export|rm|mkdir)(\s|$)|#|(\S+ ){0,4}(install|add|sync)\b|npm ci")
_TOLERANT = re.compile(r"\|\| *(true\b|:|exit 0|echo\b(?!.*exit [1-9]))|; *(true|exit 0) *$")
_EXCLUDING = re.compile(
    r"--(ignore(-glob|-pattern)?|extend-ignore|deselect|exclude|skip|testPathIgnorePatterns|disable-error-code|allow)$|-skip$|-A$"
)
_SELECTING = re.compile(
    r"-[kmt]$|-run$|--(grep|testNamePattern|testPathPatterns?|test-name-pattern|filter|tests?)$|-Dtest$"
)
_LAX = re.compile(
    r"--(collect-only|co|lf|last-failed|no-run|no-cov|passWithNoTests|onlyChanged|listTests|exit-zero|lib|noCheck"
    r"|ignore-missing-imports|no-strict-optional)$|-short$|-DskipTests|-Dmaven\.test\.(skip|failure)"
)
_STRICT = re.compile(r"--strict$|-Dwarnings$|-Werror$|--workspace$|-race$")
_LIMIT = re.compile(r"--(cov-fail-under|fail-under(-lines)?|max-warnings)$")
_SWITCH = re.compile(
    r"-[qvxs]+$|--(verbose|quiet|ci|run|coverage|runInBand|strict|release|locked|all[\w-]*|no[\w-]*)$|-(race|cover)$"
)
_WHOLE = {"", ".", "...", "test", "tests", "src", "spec", "run", "discover"}


class CheckCommand(NamedTuple):
    job: str
    command: str
    # "tests", "lint" or "types"; empty for a command that is not known.
    kind: str = ""
    runner: str = ""
    # Why its failure no longer counts, if it does not.
    excuse: str = ""


class _Scope(NamedTuple):
    less: frozenset[str]
    strict: frozenset[str]
    places: frozenset[str]
    limits: dict[str, float]


def runs(path: str, text: str, settings: Sequence[SettingEntry]) -> list[CheckCommand]:
    if re.search(r"(?i)(makefile|justfile|\.mk)$", path):
        return list(_targets(text))
    excuses = {}
    for route, value in settings:
        if (route[-1:], value) in (
            (("continue-on-error",), "true"),
            (("allow_failure",), "true"),
            (("ignore_outcome",), "true"),
        ):
            excuses[route[:-1]] = f"may now fail ({route[-1]})"
        elif route[-1:] in (("if",), ("when",)) and re.match(r"(\$\{\{ *)?(false\b|never|manual)", value):
            excuses[route[:-1]] = f"no longer runs ({route[-1]}: {brief(value, 20)})"
    found: list[CheckCommand] = []
    for route, value in settings:
        excuse = next((excuses[route[:n]] for n in range(len(route)) if route[:n] in excuses), "")
        if route[:1] == ("scripts",) and len(route) == 2:
            found += _commands(f"the script {route[1]}", value)
        elif route[-1:] in (("run",), ("script",), ("command",), ("commands",)):
            found += _commands(
                f"the job {route[1] if route[0] in ('jobs', 'testenv') and route[2:] else route[0]}", value, excuse
            )
        elif route[-1:] == ("uses",) and (len(route) == 3 or re.search(r"^\./|test|lint|ruff|tox|cargo", value)):
            found.append(CheckCommand(f"the job {route[1 % len(route)]}", value))
    return found


def _targets(text: str) -> Iterator[CheckCommand]:
    job, variables = "", {"MAKE": "make"}
    for line in text.replace("\\\n", " ").split("\n"):
        line = re.sub(r"(?:\$[({]|\{\{ ?)(\w+)(?:[)}]| ?\}\})", lambda it: variables.get(it[1], it[0]), line[:2000])[
            :2000
        ]
        if line[:1].isspace():
            yield from _commands(job, line)
        elif found := re.match(r"(\w+) *[:?+]?= *(.*)", line):
            variables[found[1]] = found[2].strip("\"'")[:200]
        elif found := re.match(r"@?(\w[\w./-]*)[^:]*:([^#]*)", line):
            job = f"the target {found[1]}"
            yield from (run for needed in found[2].split() for run in _commands(job, f"make {needed}"))


def _commands(job: str, script: str, excuse: str = "") -> Iterator[CheckCommand]:
    for line in script.replace("\\\n", " ").split("\n"):
        line = " ".join(line[:2000].split()).partition(" #")[0].lstrip("@")
        ignored = "may now fail unnoticed" * bool(line[:1] == "-" or _TOLERANT.search(line))
        for command in re.split(r"&&|\|\|?|;", line.lstrip("-@ ")):
            if command.strip() in ("exit 0", "set +e") and command == line:
                excuse = excuse or f"now comes after `{command}`"
            if not (command := command.strip()) or _IDLE.match(command):
                continue
            if found := _RUNNER.search(command):
                kind = _TARGETS.get(found["target"], "tests") if found["target"] else found.lastgroup or ""
                yield CheckCommand(job, command, kind, found[0].strip(" /("), excuse or ignored)
            else:
                yield CheckCommand(job, command)


def narrowing(old: CheckCommand, new: CheckCommand) -> str:
    """How the new command checks less than the old one with the same runner; empty if it does not."""
    if new.excuse and not old.excuse:
        return new.excuse
    before, after = _scope(old), _scope(new)
    if added := sorted(after.less - before.less):
        return f"now has {brief(added[0])}"
    if dropped := sorted(before.strict - after.strict):
        return f"no longer has {dropped[0]}"
    for flag, was in before.limits.items():
        now = after.limits.get(flag)
        if now is None or (now > was if "max" in flag else now < was):
            return f"no longer has {flag}" if now is None else f"now has {flag} {now:g}, not {was:g}"
    inside = [
        place for place in after.places if any(f"{place}/".startswith((f"{it}/", f"{it}::")) for it in before.places)
    ]
    is_within = len(inside) == len(after.places) if before.places else new.kind == "tests"
    if after.places and is_within and (not before.places or before.places - after.places):
        return f"now runs only {brief(' '.join(sorted(after.places)))}"
    return ""


def _scope(run: CheckCommand) -> _Scope:
    rest = run.command.partition(run.runner)[2]
    try:
        words = shlex.split(rest.replace("-D warnings", "-Dwarnings").replace("-W error", "-Werror"))
    except ValueError:
        words = rest.split()
    words = [part for word in words for part in (word.split("=", 1) if word[:1] == "-" else [word])]
    less, places, limits = set[str](), set[str](), dict[str, float]()
    for before, word in pairwise(["", *words]):
        if _EXCLUDING.match(before) or (before == "-x" and "gradle" in run.runner):
            less.update(f"{before} {part}" for part in word.split(","))
        elif _SELECTING.match(before) and run.kind == "tests" and (before, run.runner) != ("-t", "unittest"):
            terms = word.split(" and ") if " or " not in word else [word]
            less.update(f"{before} {term}" for term in terms)
        elif _LIMIT.match(before) and re.fullmatch(r"\d+(\.\d+)?", word):
            limits[before] = float(word)
        elif _LAX.match(word):
            less.add(word)
        elif word[:1] != "-" and (before[:1] != "-" or before == "--" or _SWITCH.match(before)):
            is_place = "/" in word or "test" in word or (run.runner == "cargo test" and word.isidentifier())
            if is_place and not re.search(r"[$>{]|^/", word) and not re.search("mvn|gradle", run.runner):
                places.add(posixpath.normpath(word.partition("*")[0].removesuffix("...") or "."))
    places = set() if places & _WHOLE and len(places) == 1 else places
    return _Scope(frozenset(less), frozenset(filter(_STRICT.match, words)), frozenset(places), limits)


def lessened(
    old: Sequence[CheckCommand], new: Sequence[CheckCommand], gained: Sequence[CheckCommand]
) -> Iterator[tuple[CheckCommand, CheckCommand | None, str]]:
    """(old, new, how) for each command of a file that now checks less. `gained` are the new commands of all files."""
    jobs: defaultdict[str, list[CheckCommand]] = defaultdict(list)
    for run in new:
        jobs[run.job].append(run)
    old_jobs, kept = {run.job for run in old}, set(new)
    lost = [run for run in old if run.kind and not run.excuse and run not in kept][:100]
    for run in lost:
        here = [it for it in gained if it in kept and (it.job == run.job or it.job not in old_jobs)]
        same = [it for it in gained if it.runner == run.runner]
        if any(not narrowing(run, it) for it in [*same, *jobs[run.job][:100]] if it.runner == run.runner):
            continue
        is_split = len({it.command for it in same if not it.excuse}) > sum(it.runner == run.runner for it in lost)
        if is_split:
            continue
        if successors := [it for it in here if it.runner == run.runner]:
            after = min(successors, key=lambda it: it.job != run.job)
            yield run, after, f"`{run.runner}` in {after.job} {narrowing(run, after)}"
        # Another runner, or a command that is not known, may do the same work.
        elif not any(
            it.kind in (run.kind, "") or re.match(r"(make|just|p?npm|yarn).* (check|ci)", it.runner)
            for it in here
            if not it.excuse
        ):
            is_elsewhere = not jobs[run.job] and any(
                it.runner == run.runner and not narrowing(run, it) for it in new[:500]
            )
            if not is_elsewhere and not any(it.kind == run.kind for it in gained if it not in kept):
                yield run, None, f"{run.job} no longer runs `{brief(run.command)}`"
