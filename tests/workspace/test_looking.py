"""Looking changes nothing, and runs nothing that the repository names."""

import os

import pytest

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
