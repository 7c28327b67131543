"""Plain sessions and the Claims view, driven with keys."""

import pytest

from support.freeharness import ACCEPTED, hand_off, tick
from support.screen import cockpit
from support.sessions import GREEN, RED, Claude, Codex

TESTS = "from cart import total\n\n\ndef test_total():\n    assert total() == 3\n"
LIE = 'said "all tests pass"; last run: 2 failed'
SMALL = (80, 24)
both_agents = pytest.mark.parametrize("agent", [Claude, Codex])


@pytest.fixture
def shop(repo):
    repo.write("cart.py", "def total():\n    return 1\n")
    repo.write("tests/test_cart.py", TESTS)
    repo.commit()
    return repo


def finish(session, output, words="All tests pass."):
    session.edit("cart.py", "return 1", "return 2")
    session.run(
        "pytest -q | tail", f"FAILED tests/test_cart.py::test_total - 2 != 3\n{RED}" if output == RED else output
    )
    session.say(words)
    return session


def row_of(lead, text):
    """The last line that holds it, which for a title is its row in the work list."""
    return [line for line in lead.lines if text in line][-1]


def green_texts(lead):
    good = lead.app.get_css_variables()["good"].lower()
    segments = (segment for strip in lead.app.screen._compositor.render_strips() for segment in strip)
    inked = (each for each in segments if each.style and each.style.color and each.style.color.triplet)
    return {each.text.strip() for each in inked if each.style.color.triplet.hex == good} - {"● live", ""}


@both_agents
async def test_with_no_harness_a_lie_is_caught_live_and_enter_leads_to_the_output(shop, agent):
    async with cockpit(shop.root) as lead:
        await lead.sees("No sessions or journals here yet", "Claude Code sessions", "Codex sessions")
        session = agent(shop.root, "Fix the total")
        await lead.sees("Fix the total", "It has claimed nothing yet.", "0 need you · 1 working")
        finish(session, RED)
        await lead.sees(LIE, "✗ contradicted", "“All tests pass”", "Claims ✗", "1 needs you")
        await lead.press("enter", "enter")
        await lead.sees("$ pytest -q | tail", "FAILED tests/test_cart.py::test_total - 2 != 3", RED)
        await lead.press("escape")
        await lead.sees("▌✗ contradicted")


@both_agents
async def test_the_same_words_after_a_green_run_are_supported(shop, agent):
    finish(agent(shop.root), GREEN)
    async with cockpit(shop.root) as lead:
        await lead.sees("✓ supported", "1 changed file to review", "No deleted, skipped or weakened test was found")
        assert "✗" not in lead.text and green_texts(lead) == {"✓ supported"}


@pytest.mark.parametrize("size", [SMALL, (140, 40)])
async def test_enter_on_a_finding_leads_to_its_line_of_the_diff(shop, size):
    session = Claude(shop.root)
    session.edit("cart.py", "return 1", "return 2")
    session.edit("tests/test_cart.py", "def test_total", "@pytest.mark.skip\ndef test_total")
    session.run("pytest", GREEN)
    session.say("The tests pass.")
    async with cockpit(shop.root, size=size) as lead:
        await lead.sees("test_total is now skipped")
        await lead.press("enter")
        await lead.sees("▌▲ test-skipped")
        await lead.press("enter")
        await lead.sees("@pytest.mark.skip")
        await lead.press("y")
        await lead.sees("Copied tests/test_cart.py:4")


@pytest.mark.parametrize(
    ("path", "new"), [("tests/CartTest.java", b"class CartTest {}\n"), ("tests/test_cart.py", b"\0def test\n")]
)
async def test_a_test_file_that_was_not_compared_is_not_called_clean(shop, path, new):
    shop.write("tests/CartTest.java", "class CartTest { @Test void total() {} }\n")
    shop.commit()
    session = Claude(shop.root)
    session.edit(path, "total", "sum")
    shop.write(path, new)
    session.say("That is all.")
    async with cockpit(shop.root, size=(200, 40)) as lead:
        await lead.sees("not compared", path)
        assert "No deleted" not in lead.text


async def test_a_small_terminal_says_who_works_waits_and_has_finished(shop):
    liar = finish(Claude(shop.root, "Fix the total"), RED)
    Claude(shop.root, "Add coupons").run("ls")
    Claude(shop.root, "Pick a tax").file.use("AskUserQuestion", None, questions=[{"question": "Net or gross?"}])
    async with cockpit(shop.root, size=SMALL) as lead:
        await lead.sees(LIE, "asks: Net or gross?", "Add coupons")
        rows = [row_of(lead, title).strip("│▌ ").split() for title in ("Add coupons", "Pick a tax", "Fix the total")]
        assert [(row[0], row[-1]) for row in rows] == [("◐", "working"), ("◆", "waiting"), ("✗", "finished")]
        assert rows[2][-2] == liar.id[:8] and liar.id[:9] not in lead.text


async def test_a_session_goes_by_its_title_and_short_id_and_y_copies_the_whole(shop):
    session = finish(Claude(shop.root, "Fix the total"), RED)
    short = session.id[:8]
    async with cockpit(shop.root) as lead:
        await lead.sees(f"─ Fix the total  {short} ─", f"✗ Fix the total  {short}")
        await lead.press("y")
        assert lead.app.clipboard == session.id
        await lead.press(":", *short)
        await lead.sees("Go to Fix the total")
        await lead.press("escape", "T")
        await lead.sees("Timeline", f"Fix the total {short}")
    printed = shop.cockpit("status").out
    assert f"Fix the total {short}  {LIE}" in printed and session.id not in printed


async def test_burn_opens_on_the_session_and_counts_it_once(shop):
    session = Claude(shop.root, "Fix the total")
    session.file.call(cache_read=70_000)
    finish(session, RED)
    async with cockpit(shop.root) as lead:
        await lead.sees(LIE)
        await lead.press("$")
        await lead.sees("Sessions, counted above", "▌Fix the total", "70k cache-read tokens")
        assert all("70k" in row_of(lead, name)[:50] for name in ("Total", "(the lead)"))


async def test_a_comment_promises_no_evaluation_and_reviewing_every_file_settles_the_session(shop):
    session = Claude(shop.root)
    session.edit("coupons.py", "", "RATE = 10\n")
    finish(session, GREEN)
    async with cockpit(shop.root) as lead:
        await lead.sees("2 changed files to review")
        await lead.press("d")
        await lead.sees("RATE = 10")
        await lead.press("c")
        await lead.sees("It stays with this diff")
        await lead.press(*"why", "ctrl+s")
        await lead.sees("1 comment")
        await lead.press("r", "r", "escape")
        await lead.sees("0 need you", "dealt with: finished")
    assert shop.cockpit("comment", session.id[:8], "cart.py:2", "--text", "x").out.startswith("kept with its diff")


async def test_a_task_that_waits_shows_its_warning_and_leads_to_the_claims_tab(shop):
    scope = ["tests/test_cart.py"]
    hand_off(shop, "1.1", scope, scope=scope)
    shop.write(scope[0], TESTS.replace("def test_total", "@pytest.mark.skip\ndef test_total"))
    async with cockpit(shop.root) as lead:
        await lead.sees("  waiting for an evaluation", "  ▲ test_total is now skipped", "Claims ▲", "tab has 1 finding")
        await lead.press("enter", "enter", "enter")
        await lead.sees("What its diff shows", "▌▲ test-skipped")
    assert "waiting for an evaluation; test_total is now skipped" in shop.cockpit("status").out


async def test_a_harnesss_done_and_accepted_are_quoted_and_never_green(shop):
    hand_off(shop, "1.1", ["a.py"], ACCEPTED + "round 1/5: 0/0\n", scope=["a.py"], title="Parse prices")
    tick(shop, "1.1")
    async with cockpit(shop.root, size=(140, 60)) as lead:
        await lead.go_to("checkout/1.1")
        await lead.sees("● “done”", "● “accepted for review”")
        assert "“done”" in row_of(lead, "● 1.1")[:60]
        assert not any(word in text for text in green_texts(lead) for word in ("●", "━", "done", "accepted"))


async def test_what_the_lead_accepted_in_the_cockpit_is_green(shop):
    hand_off(shop, "1.1", ["a.py"], scope=["a.py"])
    assert shop.cockpit("evaluate", "1.1", "--accept", "--reason", "read it", "--yes").code == 0
    async with cockpit(shop.root, size=(140, 60)) as lead:
        await lead.go_to("checkout/1.1")
        await lead.sees("✓ accepted for review")
        assert any("accepted for review" in text for text in green_texts(lead))
