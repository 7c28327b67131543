"""What is not committed inside a submodule is a change like any other."""

import os

import pytest

from harness_cockpit.cockpit.workspace.git import Git
from harness_cockpit.cockpit.workspace.tree import WorkingTree
from support.freeharness import dispatch, hand_off, handoff, report_path
from support.repo import Repo, codes

TASK = "checkout/1.1"


def add_submodule(repo, path, source):
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(source.root), path)
    repo.commit()
    inner = Repo(repo.root / path, None)
    inner.git("config", "user.name", "lead")
    inner.git("config", "user.email", "lead@example.invalid")
    return inner


@pytest.fixture
def source(tmp_path):
    made = Repo.create(tmp_path / "lib", None)
    made.write("lib.py", "one\ntwo\n")
    made.write(".gitignore", "*.log\n")
    made.commit()
    return made


@pytest.fixture
def lib(repo, source):
    return add_submodule(repo, "vendor/lib", source)


def faults(repo):
    return sorted((f["code"], f["path"]) for f in repo.item(TASK)["findings"] if f["severity"] == "error")


def stray(path):
    return [("changed-unclaimed", path), ("scope", path)]


def test_a_submodule_that_is_only_touched_or_holds_ignored_files_passes(repo, lib):
    hand_off(repo)
    os.utime(lib.root / "lib.py", (1, 1))
    lib.write("build.log", "noise\n")
    assert (repo.item(TASK)["detail"]["guard"], faults(repo)) == ("passed", [])


def test_an_edit_out_of_scope_fails_the_guard_and_is_in_the_diff(repo, lib):
    repo.git("config", "submodule.vendor/lib.ignore", "all")
    hand_off(repo)
    lib.write("lib.py", "one\nthree\n")
    assert (repo.item(TASK)["detail"]["guard"], faults(repo)) == ("failed", stray("vendor/lib/lib.py"))
    assert "\n one\n-two\n+three\n" in repo.cockpit("diff", TASK).out


def test_a_new_file_and_a_deleted_one_count_too(repo, lib):
    hand_off(repo)
    lib.write("new.py", "new\n")
    (lib.root / "lib.py").unlink()
    assert faults(repo) == sorted(stray("vendor/lib/lib.py") + stray("vendor/lib/new.py"))


def test_an_edit_that_is_claimed_and_in_scope_passes_and_its_folder_is_watched(repo, lib):
    hand_off(repo, files=["vendor/lib/deep/new.py"], scope=["vendor/lib/"])
    assert (repo.item(TASK)["detail"]["guard"], faults(repo)) == ("passed", [])
    assert {"vendor/lib", "vendor/lib/deep"} <= WorkingTree(Git(repo.root)).folders()


def test_a_commit_inside_is_one_change_of_the_submodule_itself(repo, lib):
    dispatch(repo, scope=["vendor/lib"])
    lib.write("lib.py", "newer\n")
    lib.commit()
    repo.write(report_path(), handoff(["vendor/lib"]))
    assert faults(repo) == []


def test_a_submodule_of_a_submodule_is_entered(repo, lib, source):
    inner = add_submodule(lib, "inner", source)
    repo.commit()
    hand_off(repo)
    inner.write("lib.py", "one\n")
    assert faults(repo) == stray("vendor/lib/inner/lib.py")
    assert "\n one\n-two\n" in repo.cockpit("diff", TASK).out


def test_a_file_in_a_submodule_that_is_not_checked_out_counts(repo, lib):
    repo.git("submodule", "deinit", "-q", "vendor/lib")
    hand_off(repo)
    assert faults(repo) == []
    lib.write("lib.py", "made up\n")
    assert faults(repo) == stray("vendor/lib/lib.py")


def test_a_submodule_that_sends_git_elsewhere_is_no_pass(repo, lib, source):
    hand_off(repo)
    lib.git("config", "core.worktree", str(source.root))
    item = repo.item(TASK)
    assert (item["detail"]["guard"], codes(item)) == (None, ["cannot-check"])


@pytest.mark.parametrize("key", ["core.fsmonitor", "diff.external", "diff.x.textconv", "filter.x.clean"])
def test_no_command_in_the_submodules_configuration_runs_and_its_index_is_not_written(repo, lib, tmp_path, key):
    hand_off(repo)
    own = repo.root / ".git/modules/vendor/lib"
    (own / "info").mkdir(exist_ok=True)
    (own / "info/attributes").write_text("* diff=x filter=x\n")
    lib.git("config", key, f"touch {tmp_path}/ran; false")
    lib.write("lib.py", "changed\n")
    os.utime(lib.root / "README.md", (1, 1))
    index = (own / "index").read_bytes()
    assert faults(repo) == stray("vendor/lib/lib.py")
    assert "+changed" in repo.cockpit("diff", TASK).out
    assert not (tmp_path / "ran").exists() and (own / "index").read_bytes() == index
