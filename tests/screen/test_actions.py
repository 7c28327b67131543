from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.demo.player import build_demo
from support import wf_loop
from support.freeharness import AT_THE_CAP, hand_off, report_path
from support.screen import cockpit


async def fill_ruling(lead):
    await lead.sees("C ruling")
    await lead.press("C")
    await lead.sees("P1 retries are unbounded", "Cost if wrong")
    await lead.press(*"split", "tab", *"a day", "tab", "t")


async def test_a_submit_while_the_form_loads_opens_the_preview_and_writes_nothing(repo):
    repo.write(wf_loop.JOURNAL, wf_loop.ACTIVE + wf_loop.cycles(1, 2))
    before = repo.files()
    async with cockpit(repo.root) as lead:
        await lead.sees("S stop")
        # The form reads afresh, so it cannot finish loading while this is held.
        with lead.app.board_screen.decisions.backend.readers[0]._journal_lock:
            await lead.press("S")
            await lead.sees("Reading the journal and git")
            await lead.press("ctrl+s", "ctrl+s")
        await lead.sees("Preview ·")
        assert repo.files() == before
        await lead.press("ctrl+s")
        await lead.until(lambda: wf_loop.STOP in repo.files())


async def test_a_false_claim_stands_beside_the_real_result_and_needs_an_override(repo):
    hand_off(repo, verify="`echo 9 passed, 2 failed; exit 1`")
    before = repo.files()
    async with cockpit(repo.root) as lead:
        await lead.sees("a accept")
        await lead.press("a")
        await lead.sees("An agent wrote these")
        await lead.press("ctrl+s")
        await lead.sees("did not pass")
        await lead.press("enter")
        await lead.sees("“12 passed”", "✗ 9 passed, 2 failed", "Override")
        await lead.press(*"fine", "ctrl+s")
        await lead.sees("accepting needs an override")
        assert repo.files() == before
        await lead.type("flaky")
        await lead.confirm()
        await lead.until(
            lambda: any("“12 passed”" in line and "✗ you ran: 9 passed, 2 failed" in line for line in lead.lines)
        )
    assert "- Verdict: accepted for review\n- Reason: fine\n- Override: flaky\n" in repo.read(report_path())


async def test_verify_runs_only_after_a_yes_shows_live_output_and_can_be_edited_and_stopped(repo, tmp_path):
    hand_off(repo, verify=f"`touch {tmp_path}/ran`")
    async with cockpit(repo.root) as lead:
        await lead.sees("x return")
        await lead.press("x")
        await lead.sees("An agent wrote these")
        await lead.press("escape")
        await lead.no_longer_sees("Lead evaluation ·")
        assert not (tmp_path / "ran").exists()
        await lead.press("x")
        await lead.sees("An agent wrote these")
        await lead.press("shift+tab", "shift+tab", *"; echo $((6*7))x; sleep 600", "ctrl+s")
        await lead.sees("42x", "Running…")
        await lead.press("escape")
        await lead.sees("cancelled", "Continue")
    assert (tmp_path / "ran").exists()


async def test_a_file_that_changed_since_the_preview_is_shown_and_the_lead_is_asked_again(repo):
    hand_off(repo, then=AT_THE_CAP)
    async with cockpit(repo.root) as lead:
        await fill_ruling(lead)
        await lead.press("ctrl+s")
        await lead.sees("+## Controller ruling")
        repo.append(report_path(), "a late word from the agent\n")
        theirs = repo.read(report_path())
        await lead.press("ctrl+s")
        await lead.sees("What changed since the preview", "+a late word from the agent")
        assert repo.read(report_path()) == theirs
        await lead.press("ctrl+s")
        await lead.sees("Written.")
    expected = (
        "\n## Controller ruling\n\n- Finding: P1 retries are unbounded\n- Decision: split\n- Cost if wrong: a day\n"
    )
    assert repo.read(report_path()).startswith(f"{theirs}{expected}- Outcome: too-big\n")


async def test_a_form_keeps_its_item_and_its_text_while_the_board_changes(repo):
    hand_off(repo, "1.2", then=AT_THE_CAP)
    async with cockpit(repo.root) as lead:
        await fill_ruling(lead)
        hand_off(repo, "1.1", ["b.py"], AT_THE_CAP, scope=["b.py"])
        await lead.until(lambda: len(lead.app.board_screen.panes.board.queue) == 2)
        await lead.confirm()
    assert ["Decision: split" in repo.read(report_path(task)) for task in ("1.1", "1.2")] == [False, True]


async def test_a_draft_survives_closing_the_cockpit_and_goes_once_it_is_written(repo):
    hand_off(repo, then=AT_THE_CAP)
    async with cockpit(repo.root) as lead:
        await fill_ruling(lead)
        await lead.press("escape")
    async with cockpit(repo.root) as lead:
        await lead.sees("C ruling")
        await lead.press("C")
        await lead.sees("Your draft is back", "a day", "● too-big")
        await lead.confirm()
        await lead.press("C")
        await lead.sees("What you decide")


async def test_read_only_turns_every_action_off(repo):
    hand_off(repo, then=AT_THE_CAP)
    async with cockpit(repo.root, read_only=True) as lead:
        await lead.sees("ruling due", "read-only")
        assert "C ruling" not in lead.text
        for key, name in {"a": "accept", "x": "return", "C": "ruling", "P": "promote", "e": "editor"}.items():
            await lead.press(key)
            await lead.sees(f"No {name}: the cockpit is read-only")


async def test_at_80x24_a_long_form_keeps_its_button_in_view(repo):
    findings = "".join(f"- P1: finding {number}\n" for number in range(30))
    hand_off(repo, then=AT_THE_CAP.replace("- P1", f"{findings}- P1"))
    async with cockpit(repo.root, size=(80, 24)) as lead:
        await lead.sees("C ruling")
        await lead.press("C")
        await lead.sees("Decision")
        await lead.press("x", *["enter"] * 9, "tab", "y", *["enter"] * 9, "tab")
        await lead.sees("Preview  ctrl+s", "too-big")


async def test_promotion_shows_a_refusal_before_the_lead_confirms_and_else_promotes(tmp_path):
    stage = build_demo(tmp_path.resolve() / "shop", harnesses()).stage
    project = stage.root / ".oat/projects/shared/search-v2"
    stage.write(f"{project}/references/brief-archive.md", "old\n")
    async with cockpit(stage.root, locations=stage.locations) as lead:
        await lead.go_to("search-v2")
        await lead.press("P")
        await lead.sees("Refused (brief-archive-exists)")
        await lead.press("ctrl+s", "escape")
        (project / "references/brief-archive.md").unlink()
        brief = (project / "plan.md").read_bytes()
        await lead.press("P")
        await lead.sees("provisional: needs tasks")
        await lead.confirm()
        await lead.sees("quick mode", "+3 phases")
    assert (project / "references/brief-archive.md").read_bytes() == brief


async def test_code_that_changes_under_the_preview_stops_the_acceptance(repo):
    hand_off(repo)
    before = repo.read(report_path())
    async with cockpit(repo.root) as lead:
        await lead.sees("a accept")
        await lead.press("a")
        await lead.sees("An agent wrote these")
        await lead.press("enter")
        await lead.sees("Continue")
        await lead.press("enter")
        await lead.sees("Reason")
        await lead.press("y", "ctrl+s")
        await lead.sees("+The guard passed")
        repo.write("src/a.py", "not what was tested\n")
        await lead.press("ctrl+s")
        await lead.sees("Nothing was written: src/a.py changed")
    assert repo.read(report_path()) == before
