"""The two cross-runs: the tests as they were against the new code, and the new tests against the code as it was."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ....models.board import Item
from ....models.changes import Change, ChangeKind
from ....models.claims.code.paths import is_among_tests, is_code, is_test, language
from ....models.claims.code.syntax import PARSED, ParsedSource, Unparsable
from ....models.findings import Finding
from ....models.runs import Run
from ....models.scopes import is_under
from ....models.verifying.findings import new_failures, not_cross_run, regressed, vacuous
from ....models.verifying.review import CodeState
from ...workspace.diffs import committed_sides, working_side
from ...workspace.git import Git
from ...workspace.scratch import Scratch
from ...workspace.tree import changes_between
from .running import NotSetUp, Runner, not_in_scratch

# Files that do nothing but say which tests run, and how.
_TEST_SETTINGS = re.compile(r"(^|/)(\.?pytest\.(ini|toml)|(jest|vitest)\.config\.\w+|\.mocharc\.\w+|\.rspec)$")


def _own_changes(item: Item, code: CodeState, runner: Runner) -> tuple[str, Sequence[Change]]:
    """The commit that the work began on, and what it has changed since."""
    facts = item.claims.facts if item.claims else None
    if facts and facts.base and facts.changes and code.folder:
        return facts.base, facts.changes
    git = Git(runner.repository.workspace.root)
    fork = git.merge_base(f"refs/heads/{runner.repository.target(git)}", code.head) if code.is_separate else None
    if fork is None:
        raise NotSetUp("no change of its own is known")
    return fork, [
        each for each in changes_between(git, fork, code.head) if not is_under(each.path, runner.repository.journals)
    ]


def _is_same_code(path: str, before: str | None, after: str | None) -> bool:
    """Whether only comments and layout differ."""
    with suppress(Unparsable):
        if language(path) in PARSED and before and after:
            return ParsedSource(language(path), before).tokens == ParsedSource(language(path), after).tokens
    return False


def _changes_behaviour(scratch: Scratch, base: str, paths: Sequence[str]) -> bool:
    sources = [path for path in paths if language(path)]
    old = committed_sides(Git(scratch.root), base, sources) if sources else {}
    sides = ((path, old[path].text if path in old else None, working_side(scratch.root, path).text) for path in sources)
    return not all(_is_same_code(*each) for each in sides)


class _CrossRuns:
    def __init__(self, runner: Runner, scratch: Scratch, code: CodeState, base: str, commands: Sequence[str]) -> None:
        self._runner, self._scratch, self._code, self._base, self._commands = runner, scratch, code, base, commands
        self._reverted: frozenset[str] = frozenset()
        self._known: dict[frozenset[str], tuple[Run, ...]] = {}

    def run(self, title: str, reverted: Sequence[str] = ()) -> tuple[Run, ...]:
        """With these paths as they were at the base, and all others as they are now."""
        wanted, code = frozenset(reverted), self._code
        if wanted not in self._known:
            back = self._reverted - wanted
            self._scratch.take_from_commit(code.head, back)
            self._scratch.take_from_folder(Path(code.folder), back.intersection(code.uncommitted))
            self._scratch.take_from_commit(self._base, wanted - self._reverted)
            self._runner.tell(f"In a scratch checkout, {title}:")
            self._reverted = wanted
            self._known[wanted] = tuple(self._runner.run_in(self._scratch, each) for each in self._commands)
        return self._known[wanted]

    def newly_failing(self, runs: Sequence[Run], everything: Sequence[str]) -> list[str]:
        if not any(run.failed for run in runs):
            return []
        at_base = self.run("the base", everything)
        return [name for run, before in zip(runs, at_base, strict=True) for name in new_failures(run, before)]


def _findings(
    runs: _CrossRuns, changes: Sequence[Change], commands: Sequence[str], *, behaves_anew: bool
) -> Iterator[Finding]:
    of_tests = [each for each in changes if is_among_tests(each.path) or _TEST_SETTINGS.search(each.path)]
    rest = [each.path for each in changes if each not in of_tests]
    # A new file that the command names must stay, or the command itself would fail.
    kept = [each.path for each in of_tests if each.kind is ChangeKind.ADDED and _is_named(each.path, commands)]
    old_tests = [each.path for each in of_tests if each.path not in kept]
    altered = [each.path for each in of_tests if each.kind is not ChangeKind.ADDED]
    # An added file can bend the old tests too. But a new test that has to stay may need the other new files.
    added = [] if any(map(is_test, kept)) else sorted(old_tests, key=is_test)
    if suspects := altered or added:
        crossed = runs.run("the tests as they were, on the new code", old_tests)
        if failing := runs.newly_failing(crossed, [*old_tests, *rest]):
            yield regressed(failing, suspects[0])
    new_tests = [each.path for each in of_tests if is_test(each.path) and each.kind is not ChangeKind.DELETED]
    if new_tests and behaves_anew:
        crossed = runs.run("the new tests, on the code as it was", rest)
        if all(run.passed for run in crossed):
            yield vacuous(new_tests)


def _is_named(path: str, commands: Sequence[str]) -> bool:
    file = path.rpartition("/")[2]
    # `pytest` in a command does not name pytest.ini.
    name = re.escape(file if _TEST_SETTINGS.search(path) else file.partition(".")[0])
    return any(re.search(rf"\b{name}\b", command) for command in commands)


def cross_run(item: Item, code: CodeState, commands: Sequence[str], runner: Runner) -> list[Finding]:
    """For work whose commands have passed in its checkout. Raises `Cancelled`."""
    try:
        base, changes = _own_changes(item, code, runner)
        sources = [each.path for each in changes if is_code(each.path) and not is_among_tests(each.path)]
        if not any(is_among_tests(each.path) or _TEST_SETTINGS.search(each.path) for each in changes):
            return []  # the tests are the base's own, and they have just passed
        with runner.scratch_of(code) as scratch:
            runner.set_up(scratch)
            behaves_anew = _changes_behaviour(scratch, base, sources)
            runs = _CrossRuns(runner, scratch, code, base, commands)
            # Without this, a missing dependency would pass for a test that rightly fails.
            if failed := next((run for run in runs.run("the work as it is") if not run.passed), None):
                raise not_in_scratch(scratch, failed)
            return list(_findings(runs, changes, commands, behaves_anew=behaves_anew))
    except NotSetUp as problem:
        return [not_cross_run(str(problem))]
