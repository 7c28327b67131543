"""The footer offers what the key then does, at 80 by 24."""

import pytest

from support.morning import check, feature
from support.screen import cockpit


@pytest.mark.parametrize("is_task", [False, True])
async def test_work_that_a_landing_left_out_offers_a_return_and_is_tried_again_only_if_selected(morning, repo, is_task):
    files = {"tests/test_relying.py": check("price", 10)}
    if is_task:
        tree = morning.worktree("task-1.1")
        morning.task("1.1", files, tree=tree)
        tree.commit()
    name = "checkout/1.1" if is_task else morning.session("relying", files).id
    morning.accept_all()
    for path, text in feature("price", 11).items():
        repo.write(path, text)
    repo.commit()
    assert morning.land().code == 1
    morning.session("good")
    morning.accept_all()
    async with cockpit(repo.root, size=(80, 24)) as lead:
        await lead.sees("left out of the landing")
        await lead.go_to(name)
        await lead.sees("x return", "> land 1")
        await lead.press(">")
        await lead.sees("Land 1", "Left out 1", "· good")
        await lead.press("escape")
        await lead.sees("x return")
        await lead.press("x")
        await lead.sees("Return 1")
        await lead.press("escape")
        await lead.sees("x return")
        await lead.press("s", ">")
        await lead.sees("Land 1", "· task-1.1" if is_task else "· relying")


async def test_of_selected_rows_only_those_that_can_be_accepted_are_counted(morning, repo):
    bad = morning.session("bad", feature("bad", 1, 2))
    morning.session("good")
    morning.verify()
    async with cockpit(repo.root, size=(80, 24)) as lead:
        await lead.sees("Y accept 1", "your run failed")
        await lead.go_to(bad.id)
        await lead.press("s", "s")
        await lead.sees("v verify 2", "Y accept 1")
        await lead.press("Y")
        await lead.sees("Accept 1", "Held back 1")


async def test_the_main_checkouts_feature_branch_lands_on_the_trunk(morning, repo):
    repo.git("switch", "-q", "-c", "feature")
    morning.session("gift", tree=repo)
    morning.accept_all()
    async with cockpit(repo.root, size=(80, 24)) as lead:
        await lead.sees("> land 1")
        await lead.press(">")
        await lead.sees("Merge 1 into main")
        await lead.press("ctrl+s")
        await lead.sees("green after", seconds=60)
    assert "shop/gift.py" in morning.files_on()
