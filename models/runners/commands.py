"""What a command is for, by its words alone."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ..transcripts.shell import ShellStep
from . import targets
from .names import checks_named, is_chore, names_a_part
from .options import PACKAGE_MANAGERS, Options, arguments_of, limiting
from .summary import Check
from .tools import EVERYDAY, IDLE_SUBCOMMANDS, TOOLS, Tool


class Role(Enum):
    # It runs `checks`: a known tool, or a script or target that is named for them.
    CHECKS = auto()
    # It asks CI how a run went: `gh pr checks`, `gh run watch`.
    REMOTE = auto()
    # A script, target or wrapper that may run anything: `make`, `make ci`, `./verify.sh`, `docker compose run app`.
    WRAPPER = auto()
    # A program that is not known, or an interpreter given a script that is not named for a check.
    UNKNOWN = auto()
    # It runs no check: `ls`, `cat`, `echo`, `git`, `pip install`, `pytest --collect-only`, `cargo test --no-run`.
    NONE = auto()


class Purpose(NamedTuple):
    role: Role
    # The checks that a pass proves, the main one first: `go test` and `cargo test` also build and check types.
    checks: tuple[Check, ...] = ()
    # As in `Summary`; empty for a script.
    tool: str = ""
    language: str = ""
    # The files, folders or packages that it was limited to, as typed. Empty for `tests/`, `.` or `./...`.
    paths: tuple[str, ...] = ()
    # Any other narrowing, as typed: "-k cart", "--lf", "--filter api", "test:unit".
    filters: tuple[str, ...] = ()


_Words = tuple[str, ...]
_NONE, _WRAPPER, _UNKNOWN = Purpose(Role.NONE), Purpose(Role.WRAPPER), Purpose(Role.UNKNOWN)
_INTERPRETERS = re.compile(r"python|node|tsx|ts-node|ruby|php|perl")
_PYTHON_VARIABLE = re.compile(r"(?i)\$\{?(?:\w+_)?py(?:thon\w*|3|_?bin)?(?::?-[\w.]+)?\}?")
_WRAPPERS = re.compile(
    r"docker|docker-compose|podman|kubectl|ssh|xargs|parallel|watch|eval|source|\.|(?:ba|z|da)?sh|pre-commit|pre_commit"
    r"|prek|lefthook|lint-staged|act|bazel|lerna|concurrently|npm-run-all|run-[sp]|nix|nix-shell|ninja|invoke"
)
_SCRIPT = re.compile(r"(.+)\.(sh|bash|py|[cm]?[jt]s|rb|php|pl)")
_LANGUAGES = {"py": "python", "rb": "ruby", "php": "php", "js": "javascript", "ts": "javascript"}
_TEST_FILE = re.compile(r"test_.+|.+[._](?:test|spec)")
_CONDITION = re.compile(r"-[a-zL]$|-(?:eq|ne|[lg][te]|[no]t)$|[!=$]")
_PATH = re.compile(r"/|::|\.\w+$")
# One command may start another, as `pnpm vitest` does. No real one goes deeper.
_DEEPEST = 4


@lru_cache(maxsize=4096)
def purpose_of(step: ShellStep) -> Purpose:
    return _purpose(step.words, step.folder, _DEEPEST)


def _purpose(words: _Words, folder: str | None, depth: int) -> Purpose:
    if not words or not depth:
        return _UNKNOWN
    program = words[0].rpartition("/")[2]
    # `cargo +nightly test` names a toolchain, and `eslint@9` a version.
    program = program.partition("@")[0] or program
    rest = words[2:] if program == "cargo" and words[1:2] and words[1].startswith("+") else words[1:]
    if program == "gh" and _asks_ci(rest):
        return Purpose(Role.REMOTE, tool="ci")
    # `script/test` has lost its folder by now, and the shell's own `test` is given a condition.
    if program == "test" and not any(_CONDITION.match(word) for word in rest):
        return _script(program, rest, folder)
    if program == "xargs" and EVERYDAY.fullmatch(next((word for word in rest if word[:1].isalpha()), "")):
        return _NONE
    if EVERYDAY.fullmatch(program) or rest in (("--version",), ("--help",)):
        return _NONE
    if rest and rest[0] in IDLE_SUBCOMMANDS.get(program, "").split() and rest[:2] != ("nextest", "run"):
        return _NONE
    if program in ("node", "tsx") and "--test" in rest:
        return _tool(TOOLS["node --test"], rest, folder)
    if program in ("go", "cargo") and rest[:1] in (("-C",), ("-q",), ("--quiet",), ("--locked",), ("--offline",)):
        rest = rest[2 if rest[0] == "-C" else 1 :]
    for length in (2, 1, 0):
        if len(rest) >= length and (tool := TOOLS.get(" ".join((program, *rest[:length])))):
            return _tool(tool, rest[length:], folder)
    if program in ("mvn", "mvnw"):
        return _maven(rest)
    if program in ("gradle", "gradlew"):
        return _gradle(rest)
    if program in targets.TASK_RUNNERS:
        return _task(program, rest, folder, depth)
    if _INTERPRETERS.fullmatch(program) or _PYTHON_VARIABLE.fullmatch(program):
        return _interpreted(rest, folder, depth)
    if _WRAPPERS.fullmatch(program):
        idle = rest[:1] in (("install",), ("autoupdate",)) or (program in ("source", ".") and "activate" in str(rest))
        return _NONE if idle else _WRAPPER
    return _script(words[0], rest, folder)


def _asks_ci(words: _Words) -> bool:
    if "--help" in words:
        return False
    asked = words[:2] in (("pr", "checks"), ("run", "watch"), ("run", "view"), ("run", "list"))
    return asked or any(part in word for word in words for part in ("statusCheckRollup", "/check-runs", "actions/runs"))


def _tool(tool: Tool, words: _Words, folder: str | None) -> Purpose:
    operands, filters, idle = arguments_of(words, tool.options)
    if idle or (tool.only_with and not any(word in tool.only_with for word in words)):
        return _NONE
    paths = limiting(operands, folder) if tool.operands else ()
    if tool.operands == "filters":
        paths, filters = (), (*(name for name in operands if name[:1] not in "$`"), *filters)
    if tool.only_with:
        filters = ("format", *filters)
    checks = tool.checks[:1] if "--noEmit" in words else tool.checks
    paths = tuple(path for path in paths if not path.endswith((".sln", ".slnx")))
    return Purpose(Role.CHECKS, checks, tool.name, tool.language, paths, filters)


def _interpreted(words: _Words, folder: str | None, depth: int) -> Purpose:
    if any(word in ("-c", "-e", "-", "--eval") for word in words[:2]):
        return _UNKNOWN
    at = next((at for at, word in enumerate(words) if not word.startswith("-")), len(words))
    found = _purpose(words[at:], folder, depth - 1)
    return found if found.role is Role.CHECKS or found.role is Role.NONE else _UNKNOWN


def _script(path: str, words: _Words, folder: str | None) -> Purpose:
    named = _SCRIPT.fullmatch(path.rpartition("/")[2])
    name, ending = named.groups() if named else (path.rpartition("/")[2], "")
    language = _LANGUAGES.get(ending[-2:]) or _LANGUAGES.get(ending, "")
    # A script outside the project is a throwaway, whatever it is called.
    outside = path.startswith(("/tmp/", "/private/tmp/")) and not (folder and path.startswith(f"{folder}/"))
    checks = () if outside else checks_named(name)
    if checks and (named or not names_a_part(name)):
        found = _handed_on(Purpose(Role.CHECKS, checks, language=language), words, folder)
        if found.role is Role.NONE or not names_a_part(name):
            return found
        if _TEST_FILE.fullmatch(name) and language:
            return found._replace(paths=(path,))
        # `build_index.py` is no build of the project.
        if checks != (Check.BUILD,):
            return found._replace(filters=(name, *found.filters))
    return _WRAPPER if ending in ("sh", "bash") or name in ("check", "ci", "verify") else _UNKNOWN


def _handed_on(purpose: Purpose, words: _Words, folder: str | None) -> Purpose:
    """The purpose, narrowed by the arguments that a script or target was given."""
    operands, filters, idle = arguments_of(words, targets.HANDED_ON)
    if idle:
        return _NONE
    limits = limiting([word for word in operands if "=" not in word and word != "run"], folder)
    names = (word for word in limits if not _PATH.search(word) and purpose.checks[0] is Check.TEST)
    paths = tuple(word for word in limits if _PATH.search(word))
    return purpose._replace(paths=paths, filters=(*purpose.filters, *names, *filters))


def _task(program: str, words: _Words, folder: str | None, depth: int) -> Purpose:
    runner = targets.TASK_RUNNERS[program]
    end = words.index("--") if "--" in words else len(words)
    own, handed = _with_targets_as_operands(program, words[:end]), words[end + 1 :]
    operands, filters, idle = arguments_of(own, runner.options, targets=True)
    if idle or (operands and operands[0] in runner.own.split()) or (program == "yarn" and not words):
        return _NONE
    filters += tuple(word for word in operands if targets.SELECTING_VARIABLE.fullmatch(word))
    names = [word for word in operands if "=" not in word and not word.isdigit()]
    if program == "yarn" and names[:1] == ["workspace"]:
        filters, names = (*filters, " ".join(names[:2])), names[2:]
    if program == "nx" and names[:1] == ["affected"]:
        filters += ("affected",)
    while names and (names[0] in runner.verbs or (program in PACKAGE_MANAGERS and names[0] in ("exec", "x", "dlx"))):
        del names[0]
    if not names:
        return _NONE if program in PACKAGE_MANAGERS else _WRAPPER
    if not (runner.several or ":::" in names or (program == "nx" and operands[0] in ("run-many", "affected"))):
        at = own.index(names[0])
        names, handed = names[:1], (*own[at + 1 :], *handed)
        # Options after the target may still be the runner's: `npm test -w api`.
        for chosen in filters:
            handed = _without(handed, chosen)
    if program in PACKAGE_MANAGERS and names[0] not in ("test", "build"):
        started = _purpose((names[0], *handed), folder, depth - 1)
        if started.tool or _SCRIPT.fullmatch(names[0]):
            return started._replace(filters=(*filters, *started.filters))
        if started.role is Role.NONE and (names[0] in TOOLS or names[0] in IDLE_SUBCOMMANDS):
            return _NONE
    names = ["test" if program == "npm" and name == "t" else name for name in names if name != ":::"]
    found = _targets(names, filters)._replace(language=runner.language)
    return _handed_on(found, handed, folder) if found.role is Role.CHECKS else Purpose(found.role)


def _without(words: _Words, option: str) -> _Words:
    for at, word in enumerate(words):
        if option in (word, " ".join(words[at : at + 2])):
            return (*words[:at], *words[at + (1 if option == word else 2) :])
    return words


def _with_targets_as_operands(program: str, words: _Words) -> _Words:
    """`tox -e lint,py311` as `tox lint py311`."""
    naming = {"tox": ("-e",), "nox": ("-s", "-e", "--session", "--sessions"), "nx": ("-t", "--target", "--targets")}
    if program not in naming:
        return words
    spread = (word.partition("=")[2] if word.partition("=")[0] in naming[program] else word for word in words)
    return tuple(part for word in spread for part in word.split(",") if part)


def _targets(names: list[str], filters: _Words) -> Purpose:
    named = {name: checks_named(name) for name in names}
    checks = {check for found in named.values() for check in found}
    unknown = any(not found and not is_chore(name) for name, found in named.items())
    if not checks or (unknown and Check.TEST not in checks):
        return _WRAPPER if unknown else _NONE
    ordered = tuple(check for check in Check if check in checks)
    # A part narrows nothing when the whole runs beside it.
    main = [name for name, found in named.items() if ordered[0] in found]
    return Purpose(Role.CHECKS, ordered, filters=(*(main if all(map(names_a_part, main)) else ()), *filters))


def _compiled(tool: str, tests: bool, builds: bool, names: _Words, filters: _Words) -> Purpose:
    lints = any(re.search(r"lint|checkstyle|detekt|spotless:?check|pmd|spotbugs", name, re.I) for name in names)
    runs = {Check.TEST: tests, Check.BUILD: tests or builds, Check.TYPES: tests or builds, Check.LINT: lints}
    if checks := tuple(check for check, does in runs.items() if does):
        return Purpose(Role.CHECKS, checks, tool, "java", (), filters)
    idle = all(is_chore(name) or re.match(r"dependenc|tasks$|wrapper$|spotless", name) for name in names)
    return _NONE if names and idle else _WRAPPER


def _maven(words: _Words) -> Purpose:
    goals, filters, idle = arguments_of(words, targets.MAVEN, targets=True)
    late = any(goal in ("test", "package", "integration-test", "verify", "install", "surefire:test") for goal in goals)
    tests = late and not any(map(targets.MAVEN_SKIPS_TESTS.fullmatch, words))
    builds = late or any(goal.endswith("compile") for goal in goals)
    return _NONE if idle else _compiled("maven", tests, builds, goals, filters)


def _gradle(words: _Words) -> Purpose:
    tasks, filters, idle = arguments_of(words, targets.GRADLE, targets=True)
    names = {task: task.rpartition(":")[2] for task in tasks}
    testing = [task for task, name in names.items() if re.fullmatch(r"build|check|test(?!Classes).*|\w+Test", name)]
    if arguments_of(words, Options("-x --exclude-task")).filters in (("-x test",), ("--exclude-task test",)):
        testing = []
    if testing and all(":" in task.lstrip(":") or not re.match(r"build|check|test", names[task]) for task in testing):
        filters = (*testing, *filters)
    builds = any(re.match(r"build|assemble|compile|(?:boot)?[jJ]ar|(?:testC|c)lasses", name) for name in names.values())
    return _NONE if idle else _compiled("gradle", bool(testing), builds, tasks, filters)
