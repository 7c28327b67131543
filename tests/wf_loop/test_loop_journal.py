"""Reading a loop's journal: its cycles and its state."""

import pytest
from hypothesis import given, strategies as st

from harness_cockpit.models.document import Document
from harness_cockpit.models.wf_loop.steering import parse_directions, parse_stop
from support.wf_loop import ACTIVE, CHECKPOINT, audit, cycle, cycles, journal

END = "WF-AUTO EXHAUSTED"


@pytest.mark.parametrize(
    ("text", "mode"),
    [
        ("", "not started"),
        ("## Status: IDLE (not yet started)\n\n## Cycle Log\n", "not started"),
        ("## Status: IDLE\n" + cycle(1, None), "active"),
        ("## Status\n\n**Paused**\n", "paused"),
        ("## Status: COMPLETED — done (user stop)\n" + cycle(1), "stopped"),
        (ACTIVE + cycle(1) + cycle(2, "auto.spark"), "auto.spark"),
        (ACTIVE + cycle(1) + CHECKPOINT, "auto.checkpoint"),
        (ACTIVE + cycle(1) + CHECKPOINT + cycle(2), "auto.internal"),
        (ACTIVE + cycle(1) + CHECKPOINT + cycle(2, None), "active"),
        (ACTIVE + cycle(1, "auto.checkpoint") + "## Cycle 1 - Evidence Ledger\nVerdict: PARTIAL\n", "auto.checkpoint"),
        (ACTIVE + cycle(2, "auto.checkpoint") + cycle(1), "auto.checkpoint"),
        (ACTIVE + cycle(1) + "**State:** `auto.internal` → `paused`\n", "paused"),
        (ACTIVE + cycle(1) + "state=paused\n", "paused"),
        (ACTIVE + cycle(1, status="completed"), "auto.internal"),
        (ACTIVE + "## Protocol Update\n\nStatus: done\n", "active"),
        (ACTIVE + cycle(1) + f"## {END} (2026-01-05)\n", "auto.exhausted"),
        (ACTIVE + cycle(1) + f"**{END}** at 04:00\n", "auto.exhausted"),
        (f"## Status: {END}\n" + cycle(1), "auto.exhausted"),
    ],
)
def test_the_state(text, mode):
    assert journal(text).mode == mode


@pytest.mark.parametrize(
    "mention",
    [
        f"- Finding: the README never explains {END}",
        f"- Finding: the README never explains\n  {END}",
        f"`{END}` is what it writes at the end.",
        f"> {END}",
        f"```\n{END}\n## Cycle 9 — State: paused\n```",
        f"~~~\n## {END}\n~~~",
        f"<!--\n## {END}\n-->",
        "- Finding: State: paused is never cleared",
        "The hook respects state=paused.",
    ],
)
def test_a_marker_that_is_only_mentioned_is_none(mention):
    read = journal(ACTIVE + cycle(1) + f"{mention}\n")
    assert (read.mode, read.last_number) == ("auto.internal", 1)


def test_headings_with_one_number_are_one_cycle():
    ledger = "## Cycle 1 - Evidence Ledger\nEvidence type: benchmark\nVerdict: NEGLIGIBLE\n"
    first, tenth = journal(cycle(1) + cycle(10) + ledger + "## Cycle Log\n## Cycles 1-10\n## Cycle 1-10 recap\n").cycles
    assert (first.number, first.verdict, tenth.number, tenth.verdict) == (1, "negligible", 10, None)


def test_the_layout_of_real_runs():
    text = "## Cycle Log\n### Cycle 2 — M2 (缓存) ✅ PASS (2026-07-21)\n**Milestone**: 缓存\n**Deviation**: ~10%\n"
    found = audit(
        text + "**独立 verify（CEO）**：PASS\n**Reflector**: PASS\n#### Value Reflection\n- Milestone: 100%\n"
    )
    [judged] = found.cycles
    assert (judged.result, judged.cycle.title, judged.cycle.said("verify")) == ("accepted", "缓存", "pass")
    assert found.findings == ()


@pytest.mark.parametrize(
    ("files", "paths"),
    [
        ("`a b.py`, ./c.py:12 (+3, -1)", ("a b.py", "c.py")),
        ("\n  - a.py\n  - b.py: the test", ("a.py", "b.py")),
        ("a.py、b.py", ("a.py", "b.py")),
        ("none.py", ("none.py",)),
        ("none (rejected)", ()),
        ("(none)", ()),
        ("—", ()),
    ],
)
def test_files(files, paths):
    assert journal(cycle(1, files=files)).cycles[0].claim.files == paths


@pytest.mark.parametrize(
    ("changes", "result"),
    [
        ({}, "accepted"),
        ({"reflector": None}, "under way"),
        ({"reflector": "RETURN_TO_DEBUG"}, "under way"),
        ({"reflector": "BLOCKED"}, "blocked"),
        ({"reflector": None, "verify": "FAIL; attempted, blocked"}, "blocked"),
        ({"measured_result": "REVERTED, slower"}, "reverted"),
        ({"files": "none", "review": "REJECTED"}, "rejected"),
        ({"files": "none"}, "no change"),
    ],
)
def test_results(changes, result):
    assert audit(cycle(1, **changes)).cycles[0].result == result


def test_an_append_parses_only_the_end_again():
    before, after = journal(cycles(1, 50)), journal(cycles(1, 51))
    assert all(old is new for old, new in zip(before.cycles, after.cycles, strict=False))


_PIECES = st.sampled_from(
    [
        *("\n", "\n## Cycle ", "\n### cycle 1", "\n## Status: ", " — State: ", "paused", END, "\n```", "<!--", "-->"),
        *("\n- Files: ", "\n- Value Gate scores: Impact=", "\n- Review: ", "PASS", " reviewers", " attempts", "→"),
        *("\nstrategy: ", "\ncoverage: ", "\nfindings: ", "\nObligations: ", "\n- Fix attempts: ", "\n- Reviewers: "),
        *("9" * 5000, "3", "٣", "²", "0000-00-00", "0001-01-01", "：", "`", "\n  - ", "ſ", "İ", "after cycle "),
    ]
)


@given(st.lists(_PIECES | st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), max_size=6)))
def test_no_text_makes_it_raise(pieces):
    text = "## Cycle 1\n" + "".join(pieces)
    found = audit(text)
    assert found.cycles
    assert all(0 < (finding.line or 1) <= text.count("\n") + text.count("\r") + 1 for finding in found.findings)
    assert len(found.gate) == 5
    parse_directions(Document.of(text)), parse_stop(Document.of(text))
