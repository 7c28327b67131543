import os

import pytest

from support.freeharness import brief, brief_path, handoff, report_path


@pytest.fixture
def guard(repo):
    for name in ("src/a.py", "src/b.py", "db.py"):
        repo.write(name, f"{name}\n")
    repo.write("src/logo.png", b"\0\1\2")
    repo.write(".gitignore", "*.log\n")
    base = repo.commit()
    repo.write(brief_path(), brief(base=base))

    def run(*claimed, more=()):
        repo.write(report_path(), handoff(claimed))
        result = repo.cockpit("handoff", report_path(), "--base", base, "--brief", brief_path(), *more)
        failures = [line.removeprefix("FAIL ") for line in result.out.splitlines() if line.startswith("FAIL")]
        assert result.code == bool(failures), result.err
        return failures

    return run


def test_all_four_outcomes_sorted(repo, guard):
    repo.write(brief_path("1.2"), brief("1.2", scope=["web/"]))
    for name in ("src/b.py", "db.py", "web/mine.ts", "web/theirs.ts"):
        repo.write(name, "changed\n")
    assert guard("src/a.py", "web/mine.ts", "web/never.ts", more=["--in-flight", brief_path("1.2")]) == [
        "changed-unclaimed db.py",
        "changed-unclaimed src/b.py",
        "claimed-unchanged src/a.py",
        "claimed-unchanged web/never.ts",
        "peer-scope web/mine.ts",
        "peer-scope web/never.ts",
        "scope db.py",
    ]


def test_committed_staged_and_untracked_work_all_count(repo, guard):
    repo.write("src/a.py", "committed\n")
    repo.commit()
    repo.write("src/b.py", "staged\n")
    repo.git("add", "src/b.py")
    for name in ("src/café.py", "src/new folder/日本.py", "debug.log"):
        repo.write(name, "untracked\n")
    assert guard("./src/a.py", "src/b.py", "src/café.py", "src/new folder/日本.py", report_path()) == []


def test_a_rename_is_a_deletion_and_an_addition(repo, guard):
    repo.git("mv", "db.py", "src/db.py")
    assert guard("src/db.py") == ["changed-unclaimed db.py", "scope db.py"]


def test_what_was_touched_put_back_or_only_unstaged_is_unchanged(repo, guard):
    repo.write("src/a.py", "edited\n")
    repo.commit()
    repo.write("src/a.py", "src/a.py\n")
    repo.git("rm", "-q", "--cached", "src/b.py")
    for name in ("db.py", "src/logo.png"):
        os.utime(repo.root / name, (1, 1))
    assert guard() == []


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_change_hidden_from_git_status_is_still_seen(repo, guard, flag):
    repo.git("update-index", flag, "db.py", "src/a.py")
    repo.write("db.py", "hidden\n")
    assert guard() == ["changed-unclaimed db.py", "scope db.py"]


def test_it_works_from_a_subfolder(repo, monkeypatch):
    repo.write(brief_path(), brief())
    repo.write("src/openspec/changes/.keep", "")
    repo.commit()
    repo.write("src/a.py", "x\n")
    repo.write("other.py", "x\n")
    repo.write(report_path(), handoff())
    monkeypatch.chdir(repo.root / "src")
    result = repo.cockpit("handoff", f"../{report_path()}", "--base", "HEAD")
    assert result.out == "FAIL changed-unclaimed other.py\n"


def test_a_pass_says_what_was_not_checked(repo):
    repo.write(report_path(), handoff([]))
    assert "no --base" in repo.cockpit("handoff", report_path()).out
    assert "no --brief" in repo.cockpit("handoff", report_path(), "--base", "HEAD").out


def test_a_schema_fault_fails_with_file_and_line(repo):
    repo.write(report_path(), handoff(status="done"))
    result = repo.cockpit("handoff", report_path())
    assert (result.code, result.out.split(": ")[0]) == (1, f"FAIL schema {report_path()}:4")


@pytest.mark.parametrize("base", ["--output=owned", "deadbeef", "<sha>", "", "HEAD:README.md"])
def test_a_bad_base_is_never_a_pass(repo, base):
    repo.write(report_path(), handoff([]))
    result = repo.cockpit("handoff", report_path(), f"--base={base}")
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert not (repo.root / "owned").exists()


def test_a_base_that_is_no_ancestor_warns(repo):
    aside = repo.commit("aside")
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.write(report_path(), handoff([]))
    result = repo.cockpit("handoff", report_path(), "--base", aside)
    assert (result.code, "no ancestor" in result.err) == (0, True)
