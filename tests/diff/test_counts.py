"""The overview, the diff and git count the same lines."""

import pytest

from harness_cockpit.cockpit.workspace.diffs import base_sides, diff_files, working_side
from harness_cockpit.cockpit.workspace.git import Git
from harness_cockpit.cockpit.workspace.tree import WorkingTree
from harness_cockpit.models.board import Tone
from harness_cockpit.models.diff.change_set import MarkedFile
from support.freeharness import hand_off
from support.repo import codes


@pytest.mark.parametrize(
    ("before", "after", "counts"),
    [
        (None, b"a\nb\n", (2, 0)),
        (None, b"a\rb\nc\n", (2, 0)),
        (None, b"a\rb\r", (1, 0)),
        (b"a\n", b"a\nb\rc\rd\n", (1, 0)),
        (b"a\rb\nc\n", b"c\n", (0, 1)),
        (b"a\nb\n", b"a\rb\n", (1, 2)),
        (b"a\r\n", b"a\r\nb\r\r\nc\n", (2, 0)),
    ],
)
def test_a_carriage_return_inside_a_line_ends_no_line(repo, before, after, counts):
    if before:
        repo.write("a.txt", before)
    base = repo.commit()
    repo.write("a.txt", after)
    git = Git(repo.root)
    [change] = WorkingTree(git).changes_since(base)
    file = MarkedFile(path="a.txt", change=change, mark="", tone=Tone.BUSY)
    [diff] = diff_files([file], base_sides(git, base, ["a.txt"]), {"a.txt": working_side(repo.root, "a.txt")})
    assert (change.added, change.removed) == (diff.added, diff.removed) == counts


def test_what_follows_a_carriage_return_is_shown_and_read_as_code(repo):
    test = b"def test_a():\n    assert total() == 3\n"
    repo.write("tests/test_a.py", b"import pytest\n" + test)
    repo.commit()
    hand_off(repo, files=["tests/test_a.py"], scope=["tests/"])
    repo.write("tests/test_a.py", b"import pytest\n# note\r@pytest.mark.skip\n" + test)
    out = repo.cockpit("diff", "checkout/1.1").out
    assert "lone CRs" in out and "+# note\ufffd@pytest.mark.skip\n" in out
    assert "test-skipped" in codes(repo.item("checkout/1.1"))
