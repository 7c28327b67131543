import shlex

from harness_cockpit.cockpit.demo.morning import BAD, morning
from harness_cockpit.cockpit.demo.player import build_scenes
from support.freeharness import TASKS
from support.morning import UNITTEST, feature
from support.repo import Repo, is_running, write_settings
from support.screen import cockpit


async def test_the_demos_morning_is_cleared_in_seven_keys_with_the_bad_work_held_back(tmp_path, temporary):
    stage = build_scenes(tmp_path.resolve() / "shop", [morning(command=UNITTEST)]).stage
    async with cockpit(stage.root, locations=stage.locations) as lead:
        for sign, key in [
            ("v verify 12", "v"),
            ("for 12, from", "ctrl+s"),
            ("Y accept 7", "Y"),
            ("Held back 5", "ctrl+s"),
            ("> land 7", ">"),
            ("Merge 7 into main", "ctrl+s"),
            ("green after", "escape"),
        ]:
            await lead.sees(sign, seconds=120)
            await lead.press(key)
        await lead.sees("6 need you", "left out of the landing", seconds=60)
        assert "11 waiting" not in lead.text
    merged = Repo(stage.root, None).git("branch", "--merged", "main", "--list", "work-*", "--format=%(refname:short)")
    assert {int(name[-2:]) for name in merged.split()} == set(range(1, 13)) - BAD.keys()


async def test_the_lead_works_on_during_a_run_sees_its_output_and_cancels_it(morning, repo, tmp_path):
    first, second = morning.session("first"), morning.session("second")
    process = tmp_path / "process"
    command = f"echo $$ > {shlex.quote(str(process))}; echo warming $((1+1)); sleep 600"
    write_settings(f"[verify]\njobs = 1\n[repository.\"{repo.root}\"]\nverify = '{command}'\n")
    async with cockpit(repo.root) as lead:
        await lead.sees("v verify 2")
        await lead.press("v")
        await lead.sees("from your settings")
        assert not process.exists()
        await lead.press("ctrl+s")
        await lead.sees("verifying 0/2", "running", "queued")
        await lead.go_to(second.id)
        await lead.go_to(first.id)
        await lead.press("o")
        await lead.sees("warming 2")
        await lead.press("ctrl+x")
        await lead.sees("2 of 2 done", "cancelled")
    assert not is_running(process.read_text().strip())
    assert repo.item(first.id)["review"]["verify"] == "not run"


async def test_selected_tasks_are_approved_together_and_one_undo_takes_them_back(morning, repo):
    for number in (1, 2, 3):
        morning.task(f"1.{number}", feature(f"part{number}"))
    repo.cockpit("verify", "--all", "--yes")
    async with cockpit(repo.root) as lead:
        await lead.sees("Y accept 3")
        await lead.press("s", "s")
        await lead.sees("Y accept 2")
        await lead.press("Y")
        await lead.sees("Accept 2", "+## Lead evaluation")
        assert "[x]" not in repo.read(TASKS)
        await lead.press("ctrl+s")
        await lead.sees("Written. Accepted 2 pieces of work.")
        assert repo.read(TASKS).count("[x]") == 2
        await lead.press("u")
        await lead.sees("Preview · Undo")
        await lead.press("ctrl+s")
        await lead.sees("undid the decisions on 2 items")
    assert "[x]" not in repo.read(TASKS)


async def test_work_that_changes_under_the_preview_is_not_accepted(morning, repo):
    agent = morning.session("good")
    morning.verify()
    async with cockpit(repo.root) as lead:
        await lead.sees("Y accept 1")
        await lead.press("Y")
        await lead.sees("Accept 1")
        agent.tree.write("shop/good.py", "broken(\n")
        await lead.press("ctrl+s")
        await lead.sees("Something changed since the preview", "its code changed after it was verified")
    assert repo.item(agent.id)["state"] == "finished"


async def test_a_session_is_verified_with_a_typed_command_and_returned_with_its_keys(morning, repo):
    agent = morning.session("bad", feature("bad", 1, 2))
    async with cockpit(repo.root, size=(80, 24)) as lead:
        await lead.sees("v verify 1")
        await lead.press("t")
        await lead.sees("python3 -m pytest -q", "Approve and run")
        lead.app.screen.query_one("TextArea").text = morning.command
        await lead.press("ctrl+s")
        await lead.sees("1 of 1 done")
        await lead.press("escape")
        await lead.sees("your run failed")
        await lead.press("x")
        await lead.sees("Return 1", "AssertionError: 1 != 2")
        await lead.type("no")
        await lead.press("ctrl+s")
        await lead.sees("Written. Returned 1 piece of work.")
    assert repo.item(agent.id)["state"] == "returned"


async def test_a_read_only_cockpit_runs_accepts_and_lands_nothing(morning, repo):
    morning.session("good")
    async with cockpit(repo.root, read_only=True) as lead:
        await lead.sees("to review")
        for key, what in {"v": "verify", "Y": "accept", ">": "landing"}.items():
            await lead.press(key)
            await lead.sees(f"No {what}: the cockpit is read-only")


def test_settings_that_already_use_a_newer_commands_key_still_open(repo):
    write_settings('[keys]\nfreeze = "v"\nloop-stop = "x"\nclose-task = "A"\nsnooze = "Y"\n')
    assert repo.cockpit("status").code == 0
