"""Bare repositories, and those that name their commits by SHA-256."""

import pytest

from harness_cockpit.models.markdown import Markdown, table
from harness_cockpit.models.oat.reviews import read_reviews
from support.freeharness import hand_off
from support.repo import Repo

TASKS = "openspec/changes/login/tasks.md"


def roots(repo, path):
    board = repo.cockpit("status", path, "--json").json
    assert not any("git" in limit for root in board["roots"] for limit in root["cannot_check"])
    return [root["root"] for root in board["roots"]], [item["detail"].get("guard") for item in board["items"]]


@pytest.mark.parametrize("name", [".git", ".bare", "shop.git"])
def test_a_bare_repository_is_no_root_and_its_worktrees_are(repo, name):
    holder = repo.root.parent / "holder"
    repo.git("clone", "-q", "--bare", ".", str(holder / name))
    if name == ".bare":
        (holder / ".git").write_text("gitdir: ./.bare\n")
    bare = Repo(holder / name, None)
    bare.git("worktree", "add", "-q", "../main", "main")
    bare.git("worktree", "add", "-q", "../feature")
    hand_off(Repo(holder / "feature", None))
    both = [str(holder / "main"), str(holder / "feature")]
    for path in (bare.root, holder / "main", *[holder] * (name != "shop.git")):
        assert roots(repo, path) == (both, ["passed", None])


def test_a_main_checkout_with_no_work_of_its_own_is_still_a_root(repo):
    repo.git("worktree", "add", "-q", "../feature")
    hand_off(Repo(repo.root.parent / "feature", None))
    assert roots(repo, repo.root)[0] == [str(repo.root), str(repo.root.parent / "feature")]


@pytest.fixture(params=["sha1", "sha256"])
def hashed(request, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GIT_DEFAULT_HASH", request.param)
    made = Repo.create(tmp_path.resolve() / "shop", capsys)
    monkeypatch.chdir(made.root)
    assert len(made.head()) == {"sha1": 40, "sha256": 64}[request.param]
    return made


def test_the_guard_and_the_diff_work_under_either_hash(hashed):
    hand_off(hashed, files=["README.md"], scope=["README.md"])
    assert hashed.item("checkout/1.1")["detail"]["guard"] == "passed"
    assert "-# shop\n+made by 1.1" in hashed.cockpit("diff", "checkout/1.1").out


def test_a_journal_that_a_worktree_inherited_is_one_row_under_either_hash(hashed):
    hashed.write(TASKS, "- [ ] 1.1 a\n")
    hashed.commit()
    hashed.git("worktree", "add", "-q", "../side")
    hashed.write(TASKS, "- [x] 1.1 a\n")
    assert len(hashed.status()["items"]) == 1
    hashed.write(f"../side/{TASKS}", "- [ ] 1.1 b\n")
    assert len(hashed.status()["items"]) == 2


def test_a_ledgers_full_commit_ids_give_the_tasks_diff_under_either_hash(hashed):
    base = hashed.head()
    hashed.write("a.py", "made\n")
    line = f"Task 1: complete (commits {base}..{hashed.commit()}, review clean)\n"
    hashed.write(".superpowers/sdd/login/progress.md", line)
    assert "+made" in hashed.cockpit("diff", "login/1").out


@pytest.mark.parametrize(("digits", "is_full"), [(40, True), (64, True), (12, False), (50, False)])
def test_an_oat_review_keeps_a_full_head_of_either_length(digits, is_full):
    text = f"| Scope | Type | Status | Reviewed Head |\n|-|-|-|-|\n| p01 | code | passed | {'a' * digits} |\n"
    [review], _ = read_reviews(table(Markdown(text).prose), "plan.md")
    assert review.head == ("a" * digits if is_full else None)
