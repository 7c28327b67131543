"""Tells a run that failed for want of another checkout's installed dependencies from one whose tests failed."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...models.runs import Ending, Run
from ...models.verifying.dependencies import INSTALLED, OFTEN_NEEDED, advice_on, has_failed_assertion, missing_modules
from .git import Git, GitError, split_nul


def lacking_in(folder: Path, checkouts: Sequence[Path]) -> list[str]:
    """What tests often need, and these checkouts have among their ignored files, that `folder` does not have."""
    names: list[str] = []
    for checkout in checkouts:
        with suppress(GitError):
            git = Git(checkout)
            ignored = git.read("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
            names += (git.from_root(each.rstrip("/")) for each in split_nul(ignored))
    usual = (each for each in dict.fromkeys(names) if each.rpartition("/")[2] in OFTEN_NEEDED)
    return [each for each in usual if not os.path.lexists(folder / each)]


def allowing_for_dependencies(run: Run, output: Sequence[str], folder: Path, checkouts: Sequence[str]) -> Run:
    """The run as one that could not run, if it missed a module that is installed elsewhere and no assertion failed."""
    if run.passed or run.ending is not Ending.EXITED or has_failed_assertion(run):
        return run
    modules = missing_modules(output)
    if not (modules or run.could_not_run):
        return run
    others = [Path(each) for each in checkouts if each != str(folder)]
    lacking = [name for name in lacking_in(folder, others) if name.rpartition("/")[2] in INSTALLED]
    if run.could_not_run:
        lacking.sort(key=lambda name: name not in run.command)
        return run.model_copy(update={"last_line": run.last_line + advice_on(lacking)})
    for name in lacking:
        if found := next((path for each in others for module in modules for path in (each / name).glob(module)), None):
            why = f"{found.name} is not installed{advice_on([name])}"
            return run.model_copy(update={"runner_missing": True, "counts": None, "failures": (), "last_line": why})
    return run
