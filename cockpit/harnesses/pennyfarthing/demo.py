"""Pennyfarthing's part of the demo: a story that its reviewer sends back, one in progress, and one in the archive."""

from collections.abc import Sequence
from datetime import UTC, datetime

from ...api import DemoAgent, DemoSession, DemoTranscript, Scene, Stage

_GIFT_CARDS, _RECEIPTS = ".session/31-2-session.md", ".session/31-3-session.md"
_ARCHIVED = "sprint/archive/31-1-session.md"
_AGENTS = {
    "dev": ("Makes the failing tests pass", "Never weaken a test to get it green.", "The suite is green"),
    "reviewer": ("Looks for what will break", "One HIGH finding sends the story back.", "Each finding names a line"),
    "tea": ("Writes the failing tests first", "Leave the shop's own code alone.", "Each criterion has a test"),
}
_AGENT_FILE = """\
<role>
{0}
</role>

<critical>
{1}
</critical>

<critical>
Write your assessment before you hand off.
</critical>

<gate>
## Before the handoff
- [ ] {2}
- [ ] The session file holds your assessment
</gate>
"""
_REJECTION = """
## Dev Assessment

Balances are kept in cents and spent before the card is charged.

**Handoff:** to the reviewer

## Reviewer Assessment

**Verdict:** REJECTED

| Severity | Issue | Location | Fix Required |
|---|---|---|---|
| [HIGH] [EDGE] | Two tabs can spend one balance twice | gift_cards.py:41 | Lock the row |
| [MEDIUM] [TEST] | No test for an expired card | test_gift_cards.py | Add one |
| [LOW] | The balance is shown without its currency | basket.html:88 | Format it |

**Handoff:** back to dev

## Delivery Findings

- **Question** (non-blocking): may a refund go back onto a gift card?
"""
_APPROVAL = """
## Reviewer Assessment (round {round})

**Verdict:** APPROVED

- [VERIFIED] Two payments at once take the balance only once
"""


def _stamp(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _session(stage: Stage, story: str, title: str, spent: Sequence[tuple[str, int]], phase: str) -> str:
    """A session file's text. `spent` is the minutes of each past phase; `phase` begins now."""
    rows, start = "", stage.now - 60 * sum(minutes for _, minutes in spent)
    for name, minutes in spent:
        rows += f"| {name} | {_stamp(start)} | {_stamp(start := start + 60 * minutes)} | {minutes}m |\n"
    return (
        f"# Story {story}: {title}\n\n## Story Details\n\n- **Branch:** feat/{story}\n- **PR:** none yet\n\n"
        f"## Workflow Tracking\n\n**Workflow:** tdd\n**Phase:** {phase}\n**Phase Started:** {_stamp(stage.now)}\n\n"
        f"### Phase History\n\n| Phase | Started | Ended | Duration |\n|---|---|---|---|\n"
        f"{rows}| {phase} | {_stamp(stage.now)} | - | - |\n"
    )


def _lay_history(stage: Stage) -> None:
    stage.minutes_ago = 100
    for name, words in _AGENTS.items():
        stage.write(f".pennyfarthing/agents/{name}.md", _AGENT_FILE.format(*words))
    spent = [("setup", 2), ("red", 9), ("green", 21), ("review", 6)]
    stage.write(_ARCHIVED, _session(stage, "31-1", "Sell gift cards", spent, "finish") + _APPROVAL.format(round=1))
    stage.write(".session/.gitignore", "*\n")
    stage.commit("Add Pennyfarthing's agents, and archive 31-1", ".pennyfarthing", _ARCHIVED)


def _save(stage: Stage, chat: DemoTranscript, path: str, text: str) -> None:
    stage.write(path, text)
    chat.uses("Write", {"file_path": str(stage.root / path)})


def _hand_off(chat: DemoTranscript, words: str, agent: str) -> None:
    chat.uses("Bash", {"command": "pf handoff"}, f"HANDOFF_RESULT:\n  status: success\n  next_agent: {agent}")
    chat.says(f"{words}\n\n<!-- CYCLIST:HANDOFF:/{agent} -->\n\nRun `/{agent}` to continue")


def _gift_cards(stage: Stage, spent: Sequence[tuple[str, int]], phase: str) -> str:
    return _session(stage, "31-2", "Pay with a gift card", spent, phase) + _REJECTION


def _rework(stage: Stage, chat: DemoTranscript, spent: Sequence[tuple[str, int]]) -> DemoAgent:
    yield 120
    chat.hears("/dev 31-2")
    chat.uses("Read", {"file_path": str(stage.root / _GIFT_CARDS)})
    yield 60
    _save(stage, chat, _GIFT_CARDS, _gift_cards(stage, [*spent, ("green", 3)], "review"))
    _hand_off(chat, "The row is locked now, and expired cards have a test.", "reviewer")
    yield 40
    chat.hears("/reviewer 31-2")
    yield 60
    approved = _gift_cards(stage, [*spent, ("green", 3), ("review", 2)], "finish") + _APPROVAL.format(round=2)
    _save(stage, chat, _GIFT_CARDS, approved)
    _hand_off(chat, "Approved.", "sm")


def _tester(chat: DemoTranscript) -> DemoAgent:
    yield 150
    chat.says("Should a receipt show the whole card number?\n\n<!-- CYCLIST:CHOICES:last four digits,none of it -->")


def _set_up(stage: Stage) -> Sequence[DemoAgent]:
    reviewer, tester = DemoSession(stage).lead, DemoSession(stage).lead
    stage.minutes_ago = 9
    reviewer.hears("/reviewer 31-2")
    tester.hears("/tea 31-3")
    _save(stage, tester, _RECEIPTS, _session(stage, "31-3", "Gift cards on receipts", [("setup", 2)], "red"))
    stage.minutes_ago = 2
    spent = [("setup", 1), ("red", 12), ("green", 34), ("review", 7)]
    _save(stage, reviewer, _GIFT_CARDS, _gift_cards(stage, spent, "green"))
    _hand_off(reviewer, "Sent back: one balance can be spent twice.", "dev")
    return _rework(stage, reviewer, spent), _tester(tester)


SCENE = Scene(_lay_history, _set_up)
