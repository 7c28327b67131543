"""Tests and cases that are gone, or that no longer run."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...wording import counted, listed
from .change import CodeFinding
from .context import OtherChanges
from .gains import Gains
from .outline import File, brief
from .pairing import MOST_PAIRS, LocatedTest, PairedTests, match
from .parts import Skip, Test

_SET_UP = re.compile(r"(?i)set_?up|TestMain")


def title(test: Test) -> str:
    return brief(test.name) if test.name.isidentifier() else f'"{brief(test.name)}"'


def deleted_tests(pairing: PairedTests, gains: Gains, context: OtherChanges) -> Iterator[CodeFinding]:
    lost: defaultdict[str, list[LocatedTest]] = defaultdict(list)
    for old in pairing.gone:
        if old.file.own and old.test.collected and len(old.test.body) > 2:
            lost[old.file.path].append(old)
    is_bounded = len(pairing.gone) * (len(pairing.fresh) + len(gains.tests)) <= 2 * MOST_PAIRS
    for path, placed in lost.items():
        file = placed[0].file
        if not is_bounded:
            yield CodeFinding("cannot-check", f"too many tests changed to tell what became of those in {path}", path)
            continue
        # A test whose subject was removed from the source has nothing left to test.
        tests = [it.test for it in placed if context.removed.isdisjoint(it.test.words)]
        tests = [test for test in tests if not context.may_be_unread(test) and not gains.covers(test, path)]
        if file.new_text is not None:
            yield from _single_tests(file, tests)
        elif tests:
            listing = listed([title(test) for test in tests])
            message = f"{path} was deleted, and with it {counted(len(tests), 'test')}: {listing}"
            yield CodeFinding("test-deleted", message, path, None, file.quotes(tests[0].line))


def _single_tests(file: File, tests: list[Test]) -> Iterator[CodeFinding]:
    idle = {test.body: test for test in file.new.tests if not test.collected}
    comments = {comment.text for comment in file.new.comments} - {comment.text for comment in file.old.comments}
    commented = {line.strip("#/* \t\r") for text in comments for line in text.split("\n")}
    for test in tests:
        what, line, now = "was deleted", test.line, idle.get(test.body)
        if now:
            what, line = "is no longer collected as a test", now.line
            what += f": it is now {now.name}" * (now.name != test.name)
        elif file.old_lines[test.line - 1].strip() in commented:
            what = "was commented out"
        quotes = file.quotes(test.line, now.line if now else 0)
        yield CodeFinding("test-deleted", f"{title(test)} {what}", file.path, line, quotes, test.name)


def skipped_tests(files: Sequence[File], pairing: PairedTests) -> Iterator[CodeFinding]:
    """One finding for each mark, however many tests it covers."""
    marked: defaultdict[tuple[str, Skip], list[LocatedTest]] = defaultdict(list)
    helpers = {file.path: [test for test in file.old.tests if test.skips and not test.collected] for file in files}
    for old, new in pairing.pairs:
        if new.test != old.test:
            used = [it for it in helpers[old.file.path][:100] if it.name in old.test.words or _SET_UP.match(it.name)]
            for skip in _new_skips(old.test, new.test, [skip for helper in used for skip in helper.skips]):
                marked[new.file.path, skip].append(new)
    for new in pairing.fresh:
        for skip in new.test.skips:
            if not skip.conditional and new.test.body and (new.test.collected or _SET_UP.match(new.test.name)):
                marked[new.file.path, skip].append(new)
    fresh = {id(it) for it in pairing.fresh}
    were_there = {
        file.path: {skip.tokens for test in file.old.tests for skip in test.skips if skip.tokens} for file in files
    }
    for (path, skip), placed in marked.items():
        tests = [it.test for it in placed if it.test.collected or _SET_UP.match(it.test.name)]
        file, is_new = placed[0].file, all(id(it) in fresh for it in placed)
        # A test that joins a group which was skipped already brings no new mark.
        if file.own and tests and not (is_new and skip.tokens in were_there[path] and skip.line < tests[0].line - 3):
            verb = ("is" if len(tests) == 1 else "are") + (" new and" if is_new else " now")
            message = f"{listed([title(test) for test in tests])} {verb} {skip.effect}"
            message += " under a condition" * (
                skip.conditional and not skip.effect.startswith("behind") and "case" not in skip.effect
            )
            yield CodeFinding("test-skipped", message, path, skip.line, file.quotes(0, skip.line), tests[0].name)
    before = [(file, mark) for file in files for mark in file.old.focus]
    after = [(file, mark) for file in files if not file.problem for mark in file.new.focus]
    for file, mark in match(before, after, lambda it: it[1].effect, lambda it: it[0].path)[2]:
        if file.own:
            message = f'"{brief(mark.effect)}" is now marked as only, which shuts out the tests that are not'
            yield CodeFinding("test-skipped", message, file.path, mark.line, file.quotes(0, mark.line), mark.effect)


def _new_skips(old: Test, new: Test, inherited: list[Skip]) -> list[Skip]:
    known = [*old.skips, *inherited]
    if any(not skip.conditional for skip in known):
        return []
    panics = [[check.line for check in test.checks if check.expected == ("panic",)] for test in (old, new)]
    if panics[1] and not panics[0] and old.body == new.body:
        return [Skip("expected to panic", (), panics[1][0], False)]
    return match(known, new.skips, lambda it: (it.tokens, it.conditional), lambda it: it.conditional)[2]
