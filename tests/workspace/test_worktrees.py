import pytest

from support.repo import Repo
from support.screen import cockpit
from support.transcripts import Transcript

TASKS = "openspec/changes/login/tasks.md"
LEDGER = ".superpowers/sdd/login/progress.md"
RULING = ("--finding", "no key", "--decision", "use mine", "--cost", "none")


def add_worktree(repo, name):
    repo.git("worktree", "add", "-q", f"../{name}")
    return Repo(repo.root.parent / name, repo._capsys)


def rows(repo):
    return sorted((item["id"], item["root"].rpartition("/")[2]) for item in repo.status()["items"])


@pytest.fixture
def side(repo):
    repo.write(TASKS, "- [ ] 1.1 a\n- [ ] 1.2 b\n")
    repo.commit()
    return add_worktree(repo, "side")


def test_a_journal_that_is_inherited_unchanged_is_one_row_even_once_the_original_has_moved_on(repo, side):
    add_worktree(repo, "third")
    assert rows(repo) == [("login", "shop")]
    repo.write(TASKS, "- [x] 1.1 a\n- [ ] 1.2 b\n")
    repo.commit()
    assert rows(repo) == [("login", "shop")]
    side.write(TASKS, "- [ ] 1.1 a\n- [x] 1.2 b\n")
    assert rows(repo) == [("login", "shop"), ("login", "side")]
    assert len(repo.status(side.root)["items"]) == 2


def test_an_action_and_its_undo_reach_the_worktree_that_holds_the_item(repo, side):
    side.write(LEDGER, "Task 1: BLOCKED — no key\n")
    assert repo.cockpit("rule", "login/1", *RULING).code == 0
    assert ("Ruling: use mine" in side.read(LEDGER), (repo.root / LEDGER).exists()) == (True, False)
    assert repo.cockpit("log", "--json").json["entries"][0]["root"] == str(side.root)
    assert (repo.cockpit("undo").code, side.read(LEDGER)) == (0, "Task 1: BLOCKED — no key\n")


def test_a_session_in_a_worktree_counts_once(repo, side):
    side.write(LEDGER, "Task 1: dispatched\n")
    Transcript.lead(side.root).dispatch(None, "Read .superpowers/sdd/login/task-1-brief.md").call(cache_read=70)
    assert repo.item("login/1")["detail"]["burn"]["cache_read"] == 70


async def test_worktrees_come_and_go(repo):
    async with cockpit(repo.root) as lead:
        side = add_worktree(repo, "side")
        side.write(LEDGER, "Task 1: BLOCKED — no key\n")
        await lead.sees("blocked: no key", "+ 1 worktree")
        repo.git("worktree", "remove", "--force", str(side.root))
        await lead.sees("no agent's work found")
        await lead.no_longer_sees("worktree")
