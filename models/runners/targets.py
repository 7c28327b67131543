"""The programs that run a project's named scripts and targets."""

import re
from typing import NamedTuple

from .options import Options


class TaskRunner(NamedTuple):
    options: Options = Options()
    # Words that come before the target, as `run` in `npm run test`.
    verbs: tuple[str, ...] = ("run",)
    # Its own subcommands, which run no target.
    own: str = ""
    # Whether every operand is a target. Otherwise those after the first are the target's arguments.
    several: bool = False
    language: str = ""


_PACKAGES = (
    "install i ci add remove rm uninstall update up upgrade ls list view info why outdated audit init create link "
    "pack publish version config cache store prune dedupe rebuild pm pkg whoami"
)
_VERBS = ("run", "run-script")
_JS = "javascript"
_MAKE = Options(with_value="-C -f --file --directory -I", idle="-n --just-print -v")
_JUST = Options(with_value="-f --justfile -d", idle="-l -n -s --show --summary")
_TASK = Options(with_value="-d --dir -t --taskfile", idle="-l -a --list-all -n --dry --summary")
_PNPM = Options("-F", with_value="-C --dir --workspace-concurrency", switches="-w")
_NX = Options("-p --projects --exclude", with_value="--base --head --parallel -c --configuration")

TASK_RUNNERS = {
    **dict.fromkeys(("make", "gmake"), TaskRunner(_MAKE, (), several=True)),
    "just": TaskRunner(_JUST, ()),
    "task": TaskRunner(_TASK, (), several=True),
    "mise": TaskRunner(Options(with_value="-C --cd -j"), ("run", "r"), "install i use ls list tasks trust doctor env"),
    "npm": TaskRunner(Options("-w", with_value="--prefix --loglevel"), _VERBS, _PACKAGES, language=_JS),
    "pnpm": TaskRunner(_PNPM, _VERBS, _PACKAGES, language=_JS),
    "yarn": TaskRunner(Options(), ("run", "workspaces", "foreach"), _PACKAGES, language=_JS),
    "bun": TaskRunner(Options("-F"), _VERBS, _PACKAGES, language=_JS),
    "deno": TaskRunner(Options(), ("task",), "install add fmt cache", language=_JS),
    "turbo": TaskRunner(Options("-F", "--affected", "--concurrency", idle="--dry"), own="ls prune", several=True),
    "nx": TaskRunner(_NX, ("run", "run-many", "affected"), "show graph list reset generate g"),
    "tox": TaskRunner(Options(with_value="-c", idle="-l -a --notest"), ("run", "r", "p"), "list", True, "python"),
    "nox": TaskRunner(Options("-k", with_value="-f -p --python", idle="-l"), (), "", True, "python"),
    "rake": TaskRunner(Options(with_value="-f", idle="-T --tasks -n"), (), several=True, language="ruby"),
    "rails": TaskRunner(Options(), (), "generate g routes new", language="ruby"),
    "composer": TaskRunner(Options(with_value="-d"), _VERBS, f"{_PACKAGES} require dump-autoload", language="php"),
    "poe": TaskRunner(language="python"),
}

# A script passes its arguments to an unknown runner, so only options that select in most runners count.
HANDED_ON = Options(
    selecting="-k -t -g -m --testPathPatterns --project --shard",
    narrowing="--onlyChanged --changed --findRelatedTests",
    with_value="-c -n -w --cov",
)
# `make test TEST=cart` selects, and `make test V=1` does not.
SELECTING_VARIABLE = re.compile(r"(?:TESTS?|SPEC|FILES?|PKGS?|PACKAGES?|FILTER|PATTERN|RUN|K)=(?!\./\.\.\.$).+")

MAVEN = Options("-pl --projects -Dtest -Dit.test -Dgroups", with_value="-f -s -T -P", idle="-v")
MAVEN_SKIPS_TESTS = re.compile(r"-D(?:skipTests|maven\.test\.skip)(?:=true)?")
GRADLE = Options(with_value="-x --exclude-task -p --project-dir --console --warning-mode", idle="-m -v")
