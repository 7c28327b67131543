"""What a guest's cockpit shows, with no cockpit of the lead's open."""

import re

from support.freeharness import AT_THE_CAP, brief_path, hand_off, report_path
from support.serving import IN_ONE_BROWSER, Tab, until

pytestmark = IN_ONE_BROWSER


async def test_the_timeline_and_its_summary_keep_up(repo, serve, browser):
    tab = await Tab.open(browser, serve().link)
    await tab.sees("q quit")
    await tab.press("T")
    await tab.sees("In the last 24 hours", "Nothing happened")
    hand_off(repo, then=AT_THE_CAP)
    await tab.sees("checkout/1.1")
    await tab.no_longer_sees("Nothing happened")


async def test_the_timeline_keeps_back_a_journal_from_outside(repo, serve, browser, tmp_path):
    hand_off(repo)
    (repo.root / report_path()).rename(tmp_path / "private.md")
    (repo.root / report_path()).symlink_to(tmp_path / "private.md")
    tab = await Tab.open(browser, serve().link)
    await tab.sees("q quit")
    await tab.press("T")
    await tab.sees("Timeline", "waiting for an evaluation")
    await tab.press("j")
    await tab.sees("As it was")
    await tab.press("]")
    await tab.sees("This journal lies outside what is shared")


async def test_a_guest_cannot_undo_the_leads_decision(repo, serve, browser):
    hand_off(repo, then=AT_THE_CAP)
    repo.cockpit("rule", "1.1", "--finding=f", "--decision=d", "--cost=c", "--outcome=scope")
    tab = await Tab.open(browser, f"{serve('--allow-actions').link}?name=lead")
    await tab.sees("K close")
    await tab.press("u")
    await tab.sees("No undo: you have no decision")
    assert "cockpit undo" not in tab.text


async def test_a_refusal_names_the_flag_only_where_it_would_help(repo, serve, browser):
    hand_off(repo)
    tab = await Tab.open(browser, serve().link)
    await tab.sees("d diff")
    for key, label in (("a", "accept"), ("u", "undo"), ("z", "snooze")):
        await tab.press(key)
        await tab.sees(f"No {label}: the cockpit is read-only", "--allow-actions")
    await tab.press("t")
    await tab.sees("nothing can be run")
    await tab.press("F2")
    await tab.sees("Theme: ")


async def test_a_scrollbar_can_still_be_dragged(repo, serve, browser):
    repo.write("openspec/changes/checkout/tasks.md", "".join(f"- [ ] 1.{n} Step {n}.\n" for n in range(1, 100)))
    for number in range(1, 100):
        repo.write(brief_path(f"1.{number}"), "")
    tab = await Tab.open(browser, serve().link)
    x, y, cell = await tab.point_of("╮╭")
    await tab.sees("Step 1.")
    await tab.no_longer_sees("checking")
    await tab.page.mouse.move(x - cell, y + 25)
    await tab.page.mouse.down()
    assert not re.search(r"checkout/1\.[5-9]\d", tab.text)
    await tab.page.mouse.move(x - cell, y + 300, steps=10)
    await until(lambda: re.search(r"checkout/1\.[5-9]\d", tab.text), lambda: tab.text)
    await tab.page.mouse.up()
