"""`land --remove` removes what has landed or says why not, and the work stays on the board."""

import pytest

from support.freeharness import TASKS
from support.morning import feature, module
from support.sessions import Claude


@pytest.mark.parametrize("at_once", [True, False])
def test_a_worktree_whose_journals_are_all_tracked_is_removed(morning, repo, at_once):
    repo.write(TASKS, "- [ ] 1.1 Do the work\n")
    repo.commit()
    tree = morning.worktree("task")
    morning.task("1.1", feature("part"), tree=tree, journals=tree)
    tree.commit()
    repo.cockpit("verify", "--all", "--yes")
    repo.cockpit("accept", "--clean")
    tree.commit()
    if not at_once:
        assert (morning.land().code, tree.root.exists()) == (0, True)
    assert (morning.land("--remove").json["removed"], tree.root.exists()) == (["task"], False)
    assert "Nothing that has landed is left to remove" in repo.cockpit("land", "--accepted", "--remove").out


@pytest.mark.parametrize(("path", "is_work"), [("notes.txt", False), ("shop/more.py", True)])
def test_a_note_in_a_landed_worktree_keeps_it_and_is_not_new_work(morning, repo, path, is_work):
    agent = morning.session("a")
    morning.accept_all()
    morning.land()
    agent.tree.write(path, module(1))
    assert (repo.item(agent.id)["state"] == "landed") == (not is_work)
    result = morning.land("--remove")
    [kept] = result.json["kept"]
    assert (result.code, path in kept["reason"], agent.tree.read(path)) == (int(is_work), True, module(1))


@pytest.mark.parametrize("started", ["in the worktree", "in the main checkout", "in the main checkout, and moved"])
def test_a_session_is_still_there_once_its_removal_is_undone(morning, repo, started):
    tree = morning.worktree("a")

    def starting(root, prompt):
        agent = Claude(root if started == "in the worktree" else repo.root, prompt)
        agent.root = root
        if "moved" in started:
            agent.file.fields["cwd"] = str(root)
        return agent

    agent = morning.session("a", tree=tree, kind=starting)
    morning.accept_all()
    assert morning.land("--remove").json["removed"] == ["a"]
    assert repo.item(agent.id)["state"] == "landed"
    repo.cockpit("undo")
    row = repo.item(agent.id)
    assert (row["state"], row["review"]["branch"], row["review"]["unmerged"]) == ("accepted", "a", True)
    assert (morning.land().code, "shop/a.py" in morning.files_on()) == (0, True)
