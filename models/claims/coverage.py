"""Whether one run tests what another did."""

import posixpath
from collections.abc import Sequence

from harness_cockpit.models.claims.runs import StepRun
from harness_cockpit.models.runners.summary import Check

_FAILED_ONLY = ("--lf", "--last-failed", "--onlyFailures", "--only-failures")


def selection_of(run: StepRun) -> tuple[str, ...]:
    """What it was narrowed to. A project's own settings may deselect tests, so a bare command is never narrowed."""
    narrowed = (*run.purpose.paths, *run.purpose.filters)
    given = any("=" in word for word in run.step.words[1:]) and any(each.selected for each in run.summaries)
    return narrowed or (run.step.words[1:] if given else ())


def covers(later: StepRun, earlier: StepRun) -> bool:
    if not selection_of(later) or any(each in _FAILED_ONLY for each in later.purpose.filters):
        return True
    if not set(later.purpose.filters) <= set(earlier.purpose.filters):
        return False
    wide = [posixpath.normpath(path.removesuffix("...")) for path in later.purpose.paths]
    narrow = [posixpath.normpath(path) for path in earlier.purpose.paths]
    return not wide or (bool(narrow) and all(any(path.startswith(each) for each in wide) for path in narrow))


def is_apart(one: StepRun, other: StepRun, check: Check) -> bool:
    """Runs in two languages, or in two folders side by side, say nothing of each other."""
    languages = [{run.purpose.language, *(each.language for each in run.of(check))} - {""} for run in (one, other)]
    folders = sorted(f"{run.step.folder or ''}/" for run in (one, other))
    return bool(all(languages) and languages[0].isdisjoint(languages[1])) or not folders[1].startswith(folders[0])


def names(run: StepRun, subset: Sequence[str]) -> bool:
    """Whether it was narrowed to the tests that these words name."""
    selection = " ".join(selection_of(run)).lower()
    return any(posixpath.basename(word.rstrip("/")).removesuffix("s") in selection for word in subset if len(word) > 2)
