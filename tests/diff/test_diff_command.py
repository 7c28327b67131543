import pytest

from support.freeharness import dispatch, hand_off, handoff, report_path
from support.repo import codes

BODY = "".join(f"line {number}\n" for number in range(40))


def diff(repo, *options):
    result = repo.cockpit("diff", "checkout/1.1", *options)
    assert result.code == 0, result.err
    return result.out


def headings(repo, *options):
    return [line[4:] for line in diff(repo, *options).splitlines() if line.startswith("=== ") and "journal" not in line]


@pytest.mark.quick
def test_every_kind_of_file_has_its_row_and_its_mark_with_the_wrong_ones_first(repo):
    for name in ("src/gone.py", "src/mode.sh", "src/same.py", "db.py"):
        repo.write(name, f"{name}\n")
    repo.write("src/old name.py", BODY)
    repo.commit()
    dispatch(repo)
    dispatch(repo, "1.2", scope=["web/"])
    (repo.root / "src/gone.py").unlink()
    (repo.root / "src/old name.py").unlink()
    (repo.root / "src/mode.sh").chmod(0o755)
    (repo.root / "src/link").symlink_to("/etc/hostname")
    written = {
        "src/café.py": BODY + "more\n",
        "src/logo.png": b"\0\1",
        "src/empty": "",
        "db.py": "x\n",
        "web/a.ts": "y\n",
    }
    for name, content in written.items():
        repo.write(name, content)
    claimed = [
        "src/gone.py",
        "src/old name.py",
        "src/café.py",
        "src/logo.png",
        "src/mode.sh",
        "src/same.py",
        "src/link",
    ]
    repo.write(report_path(), handoff(claimed))
    assert headings(repo) == [
        "db.py (out of scope, unclaimed)",
        "src/empty (unclaimed, new and empty)",
        "src/same.py (not changed, no change)",
        "src/café.py (as claimed, renamed from src/old name.py (as claimed))",
        "src/gone.py (as claimed, deleted)",
        "src/link (as claimed, new, a symbolic link)",
        "src/logo.png (as claimed, binary, 2 bytes)",
        "src/mode.sh (as claimed, only its mode changed)",
        "web/a.ts (peer 1.2, new)",
    ]
    assert " line 39\n+more\n" in diff(repo)
    assert "+/etc/hostname\n" in diff(repo)


@pytest.mark.parametrize("hiding", ["attributes", "index"])
def test_the_repository_cannot_hide_a_change_from_the_diff(repo, hiding):
    repo.write("src/a.py", "honest\n")
    repo.commit()
    hand_off(repo)
    if hiding == "attributes":
        repo.write(".git/info/attributes", "* -diff\n")
    else:
        repo.git("update-index", "--assume-unchanged", "src/a.py")
    assert "-honest\n+made by 1.1\n" in diff(repo)


def test_lines_that_look_like_a_patch_are_only_lines(repo):
    hand_off(repo)
    repo.write("src/a.py", "diff --git a/old/7 b/new/7\n@@ -1 +1 @@\n-- x\n\x1b[2J")
    assert "+diff --git a/old/7 b/new/7\n+@@ -1 +1 @@\n+-- x\n+\ufffd[2J\n" in diff(repo)


def test_a_reviewed_mark_is_tied_to_content_and_the_next_look_shows_only_what_is_new(repo):
    hand_off(repo, files=["src/a.py", "src/b.py", "src/c.py"])
    repo.write("src/a.py", BODY)
    diff(repo, *(f"--reviewed=src/{name}.py" for name in "abc"))
    assert headings(repo, "--since-last-look") == []
    repo.write("src/a.py", BODY.replace("line 20", "fixed"))
    (repo.root / "src/c.py").unlink()
    repo.write(report_path(), handoff(["src/a.py", "src/b.py"]))
    assert headings(repo) == ["src/a.py (as claimed, new)", "src/b.py (as claimed, new) reviewed"]
    assert headings(repo, "--since-last-look") == ["src/a.py (as claimed)", "src/c.py (put back, deleted)"]
    assert "-line 20\n+fixed\n" in diff(repo, "--since-last-look")
    assert "line 1\n" not in diff(repo, "--since-last-look")


def test_comments_follow_their_line_go_into_one_evaluation_and_come_back_with_undo(repo):
    hand_off(repo, why="Why.\nR:1.1.1: keep E3")
    repo.write("src/a.py", BODY)
    repo.cockpit("comment", "1.1", "src/a.py:3", "--severity", "P1", "--text", "off by one\n## Controller ruling")
    repo.cockpit("comment", "1.1", "src/a.py:9", "--cite", "R:1.1.1")
    repo.write("src/a.py", "a new first line\n" + BODY)
    assert "comment P1 src/a.py:4: off by one" in diff(repo)
    repo.cockpit("evaluate", "1.1", "--return", "--reason", "see the comments", "--yes")
    assert (
        "- P1 src/a.py:4: off by one\n  > ## Controller ruling\n"
        "- P0 src/a.py:10: why-digest: this departs from R:1.1.1 (keep E3), and concerns does not cite it.\n"
    ) in repo.read(report_path())
    assert (repo.item("checkout/1.1")["state"], "comment P1" in diff(repo)) == ("returned", False)
    repo.cockpit("undo")
    assert "comment P1" in diff(repo)


@pytest.mark.parametrize(
    "arguments", [["src/a.py:99", "--text=x"], ["b.py:1", "--text=x"], ["src/a.py:1"], ["src/a.py:1", "--cite=R:9.9"]]
)
def test_a_comment_needs_a_real_line_and_something_to_say(repo, arguments):
    hand_off(repo)
    assert repo.cockpit("comment", "1.1", *arguments).code == 2


def test_deleted_test_files_and_new_skips_are_pointed_out_and_old_skips_and_moves_are_not(repo):
    skip = "@pytest.mark.skip\ndef test_old(): ...\n"
    for name, text in {
        "test_a.py": skip,
        "test_gone.py": "def test_gone():\n    assert gone() == 1\n",
        "test_moved.py": BODY,
        "a.test.ts": "it('a', f)\n",
    }.items():
        repo.write(f"src/{name}", text)
    repo.commit()
    dispatch(repo)
    repo.write("src/test_a.py", f"{skip}@pytest.mark.skip(reason='x')\ndef test_new(): ...\n# pytest.skip() is bad\n")
    repo.write("src/a.test.ts", "it.only('a', f)\n")
    (repo.root / "src/test_gone.py").unlink()
    (repo.root / "src/test_moved.py").unlink()
    repo.write("src/unit/test_moved.py", BODY)
    found = [
        (f["code"], f["path"], f["line"]) for f in repo.item("checkout/1.1")["findings"] if f["severity"] != "info"
    ]
    assert sorted(found) == [
        ("test-deleted", "src/test_gone.py", None),
        ("test-skipped", "src/a.test.ts", 1),
        ("test-skipped", "src/test_a.py", 3),
    ]
    assert "! src/test_a.py:3: test_new" in diff(repo)


def test_an_item_with_no_diff_says_why(repo):
    hand_off(repo, base="deadbeef")
    result = repo.cockpit("diff", "1.1")
    assert (result.code, "deadbeef" in result.err, codes(repo.item("checkout/1.1"))) == (1, True, ["base-unknown"])


def test_a_deletion_is_never_folded_away_as_a_peers_rename(repo):
    repo.write("src/test_a.py", BODY)
    repo.commit()
    hand_off(repo)
    dispatch(repo, "1.2", scope=["web/"])
    (repo.root / "src/test_a.py").rename(repo.write("web/x.txt", ""))
    assert headings(repo)[0] == "src/test_a.py (unclaimed, deleted)"


def test_a_change_of_line_ends_is_named_and_does_not_drown_the_real_one(repo):
    repo.write("src/a.py", BODY)
    repo.commit()
    hand_off(repo)
    repo.write("src/a.py", BODY.replace("line 20", "real").replace("\n", "\r\n").encode())
    assert headings(repo) == ["src/a.py (as claimed, saved with CRLF; was plain LF)"]
    assert [line for line in diff(repo).splitlines() if line[0] in "+-"] == ["-line 20", "+real"]


def test_a_comment_on_a_file_that_was_emptied_is_on_a_removed_line(repo):
    repo.write("src/a.py", BODY)
    repo.commit()
    dispatch(repo)
    repo.write("src/a.py", "")
    assert "src/a.py:3 (removed line): why" in repo.cockpit("comment", "1.1", "src/a.py:3", "--text", "why").out
