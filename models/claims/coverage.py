"""Whether one run tests what another did."""

import posixpath
import re
from collections.abc import Sequence

from ..runners.summary import Check
from .code.paths import is_test
from .runs import StepRun

_FAILED_ONLY = ("--lf", "--last-failed", "--onlyFailures", "--only-failures")
_UNIT = re.compile(r"\bunit\b")
_FILLERS = {"the", "test", "tests", "package", "module", "file"}
_BEYOND_UNIT = {"integration", "e2e", "end-to-end"}


def selection_of(run: StepRun) -> tuple[str, ...]:
    """The paths and filters that narrowed a run. A bare command has none, even if project settings deselect tests."""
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
    """Whether two runs are unrelated: in different languages, or in sibling folders."""
    languages = [{run.purpose.language, *(each.language for each in run.of(check))} - {""} for run in (one, other)]
    folders = sorted(f"{run.step.folder or ''}/" for run in (one, other))
    return bool(all(languages) and languages[0].isdisjoint(languages[1])) or not folders[1].startswith(folders[0])


def names(run: StepRun, subset: Sequence[str]) -> bool:
    """Whether the run was narrowed to the tests that `subset` names."""
    selection = " ".join(selection_of(run)).lower()
    return any(posixpath.basename(word.rstrip("/")).removesuffix("s") in selection for word in subset if len(word) > 2)


def fails_in(run: StepRun, subset: Sequence[str]) -> bool:
    """Whether the run's failures include what `subset` names: a test, a file, a part of the project, or a language."""
    summaries = run.of(Check.TEST)
    if len(subset) == 1 and subset[0] in {run.purpose.language, *(each.language for each in summaries)}:
        return True
    wanted = [_parts(word) for word in subset]
    failing = [_parts(name) for each in summaries for name in each.failing]
    return any(all(own and own <= name for own in wanted) for name in failing)


def _parts(name: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", name.lower().replace("'s", ""))) - _FILLERS


def leaves_out(run: StepRun, subset: Sequence[str]) -> bool:
    """Whether the run certainly skipped what `subset` names: another test file, or tests beyond the unit tests."""
    selection = " ".join(selection_of(run)).lower()
    files = [path.partition("::")[0] for path in run.purpose.paths]
    if files and all(map(is_test, files)) and any(is_test(word) for word in subset):
        return not names(run, subset)
    narrow = len(selection_of(run)) == 1 and bool(_UNIT.search(selection)) and "not " not in selection
    return narrow and not _BEYOND_UNIT.isdisjoint(subset) and not any(word in selection for word in _BEYOND_UNIT)
