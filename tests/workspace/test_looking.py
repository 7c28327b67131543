"""Looking changes nothing, and runs nothing that the repository names."""

import os

import pytest

from harness_cockpit.cockpit.workspace.git import Git, one_look
from support.freeharness import hand_off
from support.repo import codes


def test_reading_writes_nothing_not_even_gits_index(repo):
    hand_off(repo)
    os.utime(repo.root / "README.md", (1, 1))

    def everything():
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in repo.root.rglob("*")}

    before = everything()
    assert codes(repo.item("checkout/1.1"), "error") == []
    assert everything() == before


@pytest.mark.parametrize(
    "key", ["core.fsmonitor", "diff.external", "diff.x.textconv", "filter.x.clean", "filter.x.process"]
)
def test_no_command_in_the_repositorys_configuration_runs(repo, tmp_path, key):
    repo.write(".gitattributes", "* diff=x filter=x\n")
    repo.write("src/a.py", "old\n")
    repo.write("src/logo.png", b"\0")
    repo.commit()
    hand_off(repo)
    os.utime(repo.root / "src/logo.png", (1, 1))
    repo.git("config", "filter.x.required", "true")
    repo.git("config", key, f"touch {tmp_path}/ran; false")
    assert repo.item("checkout/1.1")["detail"]["guard"] == "passed"
    assert not (tmp_path / "ran").exists()


def test_the_users_own_filters_still_apply(repo, empty_home):
    (empty_home / ".gitconfig").write_text('[filter "upper"]\n\tclean = tr a-z A-Z\n')
    repo.write(".gitattributes", "*.txt filter=upper\n")
    file = repo.write("notes.txt", "quiet\n")
    repo.commit()
    hand_off(repo)
    os.utime(file, (1, 1))
    assert repo.item("checkout/1.1")["detail"]["guard"] == "passed"


def test_an_answer_is_kept_for_one_look_and_no_longer(repo):
    first = repo.head()
    with one_look():
        assert Git(repo.root).commit_id("HEAD") == first
        second = repo.commit()
        assert Git(repo.root).commit_id("HEAD") == first
    assert Git(repo.root).commit_id("HEAD") == second
