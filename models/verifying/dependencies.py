"""Installed dependencies, which git gives neither a worktree nor a scratch checkout."""

import re
from collections.abc import Iterable, Sequence

from ..runs import Run

INSTALLED = ("node_modules", ".venv", "venv")
# With those that some projects commit.
OFTEN_NEEDED = (*INSTALLED, "vendor", ".env", "deps", ".bundle")
_NO_MODULE = re.compile(
    r"No module named '?(?P<python>\w+)(?![\w.])"
    r"|(?:Cannot find (?:module|package)|Failed to resolve import) ['\"](?P<node>(?:@[\w.-]+/)?\w[\w.-]*)[/'\"]"
)
_ASSERTION = re.compile(r"(?i)assert|expect\(")


def missing_modules(output: Iterable[str]) -> list[str]:
    """For each that a run could not import, the pattern that finds it in a folder of installed dependencies."""
    found = (each for line in output for each in _NO_MODULE.finditer(line))
    patterns = (
        [each["node"]] if each["node"] else [f"lib/*/site-packages/{each['python']}{end}" for end in ("", ".*")]
        for each in found
    )
    return list(dict.fromkeys(pattern for each in patterns for pattern in each))


def has_failed_assertion(run: Run) -> bool:
    return any(_ASSERTION.search(each.cause) for each in run.failures)


def advice_on(lacking: Sequence[str]) -> str:
    """To add to a failure; empty if nothing is lacking."""
    if not lacking:
        return ""
    return (
        f"; it lacks {', '.join(lacking[:3])}, which `--link {lacking[0]}`, "
        "or `links` or `setup` in the settings, can supply"
    )


def unignored_in(uncommitted: Iterable[str]) -> str:
    """The first folder of installed dependencies among these paths; empty if there is none."""
    return next((folder for path in uncommitted for folder in path.split("/")[:-1] if folder in INSTALLED), "")
