"""A test command to offer when neither the brief nor the settings give one."""

import json
import posixpath
import re
import shlex
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from ..burn import Dispatch
from ..claims.runs import StepRun, runs_in
from ..runners.commands import Role
from ..runners.summary import Check

_BY_FILE = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "pom.xml": "mvn -q test",
    "gradlew": "./gradlew test",
    "mix.exs": "mix test",
    ".rspec": "bundle exec rspec",
}
_NODE_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun run", "bun.lockb": "bun run"}
_PYTHON_FILES = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "conftest.py")
_UNTIL_THE_END = r"[^|;&<>\n]*?(?=\s*(?:\d?>|[|;&<\n)]|$))"


def _as_typed(run: StepRun) -> str:
    """With what launched it, such as `uv run`, and without its pipes and redirections."""
    program, *arguments = run.step.words
    for part in re.split(r"&&|\|\||[;|\n(]", run.command.text):
        typed = found[0] if (found := re.match(_UNTIL_THE_END, part.strip())) else ""
        with suppress(ValueError):
            words = shlex.split(typed)
            if posixpath.basename(program) in typed and words[len(words) - len(arguments) :] == arguments:
                return typed
    return shlex.join(run.step.words)


def from_agents(agents: Sequence[Dispatch], checkout: str, *, partial: bool = False) -> str:
    """Their last run of all the tests, or with `partial` of some. Empty if they made none in this checkout."""
    found = [
        run
        for agent in agents
        for command in agent.activity.commands
        for run in runs_in(command)
        if run.purpose.role is Role.CHECKS and Check.TEST in run.purpose.checks[:1]
        if f"{run.step.folder}/".startswith(f"{checkout}/")
        if partial == bool(run.purpose.paths or run.purpose.filters)
    ]
    if not found:
        return ""
    best = max(found, key=lambda run: run.at)
    # It must also work in a scratch checkout, so it names no path in this one.
    folder, typed = posixpath.relpath(best.step.folder or checkout, checkout), _as_typed(best)
    return typed.replace(f"{checkout}/", "./") if folder == "." else f"cd {shlex.quote(folder)} && {typed}"


def from_project(names: Collection[str], text_of: Callable[[str], str]) -> str:
    """`names` are those at the top of the checkout. Empty if no known kind of project is there."""
    if "Makefile" in names and re.search(r"(?m)^test\s*:(?!=)", text_of("Makefile")):
        return "make test"
    with suppress(ValueError, LookupError, TypeError):
        if (
            "package.json" in names
            and "no test specified" not in json.loads(text_of("package.json"))["scripts"]["test"]
        ):
            return f"{next((tool for name, tool in _NODE_MANAGERS.items() if name in names), 'npm')} test"
    if command := next((command for name, command in _BY_FILE.items() if name in names), ""):
        return command
    if any(name in _PYTHON_FILES or name == "tests" or re.fullmatch(r"test_.*\.py", name) for name in names):
        python = "uv run python" if "uv.lock" in names else ".venv/bin/python" if ".venv" in names else "python3"
        return f"{python} -m pytest -q"
    return ""
