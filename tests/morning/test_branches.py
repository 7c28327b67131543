"""Branches that are not one session in one worktree: the main checkout's own, stacked ones and shared ones."""

import pytest

from support.morning import feature, module
from support.pennyfarthing import review, session
from support.repo import Repo, codes, write_settings


@pytest.fixture
def on_feature(morning, repo):
    """A session that has committed on a feature branch in the main checkout."""
    repo.git("switch", "-q", "-c", "feature")
    return morning.session("gift", tree=repo)


@pytest.mark.parametrize("switched", [False, True])
@pytest.mark.parametrize("later", [False, True])
def test_a_commit_after_the_accept_expires_it_in_the_main_checkout(morning, repo, on_feature, later, switched):
    morning.accept_all()
    if later:
        repo.write("shop/unseen.py", module(1))
        repo.commit()
    if switched:
        repo.git("switch", "-q", "main")
    row = repo.item(on_feature.id)
    assert (row["review"]["verdict"]["stale"], "unmerged" in codes(row)) == (later, not later)
    assert morning.land("--into", "main").code == int(later)
    assert ("shop/gift.py" in morning.files_on(), repo.item(on_feature.id)["review"]["landed"]) == (not later,) * 2


@pytest.mark.parametrize("switched", [False, True])
@pytest.mark.parametrize("first_accepted", [True, False])
def test_work_in_turn_on_the_main_checkouts_branch_lands_once_all_is_accepted(
    morning, repo, on_feature, first_accepted, switched
):
    if first_accepted:
        morning.accept_all()
    second = morning.session("second", tree=repo)
    morning.verify(second.id)
    repo.cockpit("accept", second.id)
    assert repo.item(on_feature.id)["state"] == ("accepted" if first_accepted else "finished")
    if switched:
        repo.git("switch", "-q", "main")
    morning.land("--into", "main")
    assert ("shop/gift.py" in morning.files_on()) == first_accepted


def test_a_session_that_goes_on_to_another_branch_is_followed(morning, repo, on_feature):
    morning.accept_all()
    repo.git("switch", "-q", "-c", "next", "main")
    assert repo.item(on_feature.id)["review"]["branch"] == "feature"
    on_feature.edit("shop/next.py", "", module(1))
    on_feature.say("Done.")
    found = repo.item(on_feature.id)["review"]
    assert (found["branch"], found["verdict"]["stale"]) == ("next", True)


@pytest.mark.parametrize("has_setting", [False, True])
def test_the_main_checkouts_branch_is_named_and_lands_only_on_a_target_that_was_given(
    morning, repo, on_feature, has_setting
):
    write_settings(f'[repository."{repo.root}"]\ntarget = "main"\n' * has_setting)
    assert (morning.verify("feature").code, repo.cockpit("accept", "feature").code) == (0, 0)
    landed = morning.land()
    assert (landed.code, "shop/gift.py" in morning.files_on()) == (0, has_setting)
    assert ("--into main" in str(landed.json["nothing_to_land"])) == (not has_setting)


@pytest.mark.parametrize("branch", ["main", "develop"])
def test_work_on_a_trunk_is_not_unmerged(morning, repo, branch):
    repo.git("switch", "-q", "-C", branch)
    agent = morning.session("a", tree=repo)
    morning.accept_all()
    assert codes(repo.item(agent.id)) == []


@pytest.mark.parametrize("draft", [False, True])
def test_an_unignored_worktree_is_not_work_of_the_checkout_around_it(morning, repo, on_feature, draft):
    inner = Repo(repo.root / ".claude/worktrees/other", None)
    repo.git("worktree", "add", "-q", "-b", "other", str(inner.root), "main")
    if draft:
        repo.write(".claude/draft.py", module(1))
    morning.accept_all()
    inner.write("shop/other.py", module(1))
    assert morning.land("--into", "main").code == int(draft)
    assert ("shop/gift.py" in morning.files_on()) == (not draft)


@pytest.mark.parametrize("lower_is", ["accepted", "returned", "returned, and without its worktree"])
@pytest.mark.parametrize("commit", [True, False])
def test_a_returned_branch_with_a_later_commit_does_not_land_under_another(morning, repo, lower_is, commit):
    lower = morning.session("lower")
    morning.session("upper", tree=morning.worktree("upper", "lower"), commit=commit)
    lower.tree.write("shop/more.py", module(1))
    lower.tree.commit()
    if lower_is != "accepted":
        repo.cockpit("return", "lower", "--reason", "no")
    morning.accept_all()
    if "without" in lower_is:
        repo.git("worktree", "remove", str(lower.tree.root))
    morning.land("--commit")
    assert ("shop/lower.py" in morning.files_on()) == (lower_is == "accepted")


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("clash", [False, True])
def test_a_branch_is_squashed_on_top_of_the_one_that_it_is_built_on(morning, repo, together, clash):
    morning.session("lower", feature("gift", 1))
    upper = morning.session("upper", feature("gift", 2), tree=morning.worktree("upper", "lower"))
    morning.accept_all()
    if not together:
        morning.land("lower", "--squash", "--remove")
        assert "conflict" not in codes(repo.item(upper.id))
    if clash:
        repo.write("shop/gift.py", "def value():\n    return 2 - 1\n")
        repo.commit("Meanwhile")
    assert morning.land("--squash").code == int(clash)
    if not clash:
        assert (repo.git("log", "--format=%s", f"{morning.start}.."), repo.read("shop/gift.py")) == (
            "Add upper\nAdd lower\n",
            module(2),
        )


def test_a_branch_with_two_sessions_is_verified_and_landed_whole_and_decided_one_by_one(morning, repo):
    first = morning.session("shared")
    second = morning.session("second", tree=first.tree)
    assert len(morning.verify("shared", "--json").json["items"]) == 2
    refused = repo.cockpit("accept", "shared")
    assert (refused.code, "shared is ambiguous" in refused.err, second.id in refused.err) == (2, True, True)
    repo.cockpit("accept", first.id, second.id)
    assert len(morning.land("shared").json["landed"]) == 2


def test_a_branchs_name_comes_before_the_start_of_a_sessions_id(morning, repo):
    at_home = morning.session("home", tree=repo)
    on_branch = morning.session("other", tree=morning.worktree(at_home.id[:3]))
    for length, agent in ((3, on_branch), (8, at_home)):
        assert [each["id"] for each in morning.verify(at_home.id[:length], "--json").json["items"]] == [agent.id]


@pytest.mark.parametrize("phase", ["finish", "green"])
def test_a_story_that_is_finished_waits_like_any_other_work(morning, repo, phase):
    repo.write(".pennyfarthing/config.local.yaml", "theme: plain\n")
    repo.write(".gitignore", ".session/\n")
    repo.commit()
    repo.write("shop/gift.py", module(1))
    repo.write(".session/7-1-session.md", session(phase, review("APPROVED") * (phase == "finish")))
    assert repo.item("7-1")["state"] == ("finishing" if phase == "finish" else "active")
    assert [each["id"] for each in morning.verify("--all", "--json").json["items"]] == ["7-1"] * (phase == "finish")
    assert repo.cockpit("accept", "--clean", "--json").json["accepted"] == ["7-1"] * (phase == "finish")
    assert morning.verify("--all", "--json").json["items"] == []
