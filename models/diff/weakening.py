"""Ways to make a suite pass without making the code right: deleting a test file, or skipping a test."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from harness_cockpit.models.changes import Change, ChangeKind
from harness_cockpit.models.findings import Finding, warning

_TEST_FILE = re.compile(
    r"(?:^|/)(?:tests?|__tests__|spec)/.*\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs|swift|sh|exs|c|cc|cpp)$"
    r"|(?:^|/)test_[^/]*\.\w+$|[._](?:test|spec)\.\w+$|[a-z0-9](?:Tests?|IT|Spec)\.\w+$"
)
_PROSE = (".md", ".rst", ".txt", ".json", ".svg", ".html")
_SKIP = re.compile(
    r"(?:pytestmark ?= ?\[?|@|.{0,200}\bmarks=)?(?:pytest\.)?mark\.(?:skip|skipif|xfail)\b"
    r"|(?:pytest\.(?:skip|xfail)|self\.skipTest|raise (?:unittest\.)?SkipTest)\b"
    r"|@(?:unittest\.)?(?:skip|skipIf|skipUnless|expectedFailure)\b"
    r"|(?:it|test|describe|context|suite|this)(?:\.\w+)?\.(?:skip|skipIf|only|todo|fixme)\b"
    r"|(?:xit|xtest|xdescribe|fit|fdescribe)[( ]['\"`]"
    r"|[tb]\.Skip(?:f|Now)?\(|#\[ignore\b|@(?:Disabled|Ignore)\b"
)


def deleted_tests(changes: Sequence[Change]) -> Iterator[Finding]:
    """A file that is added elsewhere, with the same name and length, was moved."""
    added = [change for change in changes if change.kind is ChangeKind.ADDED and _TEST_FILE.search(change.path)]
    moved = {(posixpath.basename(change.path), change.added) for change in added}
    for change in changes:
        is_test = change.kind is ChangeKind.DELETED and change.removed and _TEST_FILE.search(change.path)
        if is_test and (posixpath.basename(change.path), change.removed) not in moved:
            yield warning("test-deleted", f"a test file was deleted: {change.path}", change.path)


def skips(path: str, text: str) -> list[tuple[int, str]]:
    """The lines that switch a test off, or switch off all others."""
    lines = () if path.lower().endswith(_PROSE) else enumerate(text.split("\n"), 1)
    return [(number, stripped) for number, line in lines if _SKIP.match(stripped := line.strip())]


def new_skips(path: str, old_text: str, new_text: str) -> list[Finding]:
    known, found = Counter(text for _, text in skips(path, old_text)), []
    for number, text in skips(path, new_text):
        known[text] -= 1
        if known[text] < 0:
            found.append(warning("test-skipped", f"a test is newly skipped: {text[:80]}", path, number))
    return found
