import json

import pytest
from hypothesis import given, strategies as st

from harness_cockpit.models.amounts import Amount, Slice
from harness_cockpit.models.conversation import conversation
from harness_cockpit.widgets.burn.plot import HEIGHT, draw_plot
from harness_cockpit.widgets.ink import Ink
from harness_cockpit.widgets.sheet import Sheet


def plot(amounts, ceiling, width=60):
    sheet = Sheet(width, now=60 * 1010)
    usage = [Slice(1000 + minute, "m", Amount(cache_read=amount)) for minute, amount in enumerate(amounts)]
    draw_plot(sheet, usage, ceiling, Ink.BUSY)
    return [row.content.plain for row in sheet.rows]


@pytest.mark.parametrize(("total", "above"), [(10, False), (99, False), (130, True), (1000, True)])
def test_the_plot_rises_above_the_ceilings_line_only_when_the_burn_is_over(total, above):
    rows = plot([0] * 8 + [total], 100)
    line = next(index for index, row in enumerate(rows) if "╌" in row)
    assert rows[line].lstrip().startswith("100 ┤")
    assert any(row[8:].strip() for row in rows[:line]) is above


@given(
    st.lists(st.integers(0, 10**10), min_size=1, max_size=90), st.none() | st.integers(1, 10**9), st.integers(20, 150)
)
def test_the_plot_always_fits_and_never_falls(amounts, ceiling, width):
    rows = plot(amounts, ceiling, width)
    assert {len(row) for row in rows} == {width} and len(rows) == HEIGHT + 2
    heights = [sum(" ▁▂▃▄▅▆▇█".find(row[x]) for row in rows[:HEIGHT] if row[x] in "▁▂▃▄▅▆▇█") for x in range(8, width)]
    assert heights == sorted(heights)


def shown(*lines):
    raw = [json.dumps(line).encode() for line in lines]
    return [said.text.strip() for said in conversation([b"{torn", b"[]", *raw], "a1")]


def test_a_claude_transcript_reads_as_a_conversation():
    blocks = [
        {"type": "thinking", "thinking": "hm"},
        {"type": "text", "text": "cut \ud83d"},
        {"type": "tool_use", "name": "Bash", "input": {"command": "ls"}},
    ]
    result = {"type": "tool_result", "is_error": True, "content": "\n".join(map(str, range(20)))}
    assert shown(
        {"type": "user", "timestamp": "2026-01-01T10:11:12Z", "message": {"content": "Do it"}},
        {"type": "assistant", "agentId": "another", "message": {"content": "not mine"}},
        {"type": "assistant", "agentId": "a1", "message": {"content": blocks}},
        {"type": "user", "message": {"content": [result]}},
    ) == [
        "10:11:12 > Do it",
        "cut \ufffd",
        "● Bash  ls",
        "✗ 0",
        "✗ 1",
        "✗ 2",
        "✗ … 14 more lines",
        "✗ 17",
        "✗ 18",
        "✗ 19",
    ]


def test_a_codex_rollout_reads_as_a_conversation():
    payloads = [
        {"type": "message", "role": "developer", "content": [{"type": "input_text", "text": "rules"}]},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "On it"}]},
        {"type": "reasoning", "content": None},
        {"type": "function_call", "name": "exec_command", "arguments": '{"cmd": "ls"}'},
        {"type": "function_call_output", "output": "a.py"},
    ]
    assert shown(*({"type": "response_item", "payload": each} for each in payloads)) == [
        "On it",
        "● exec_command  ls",
        "│ a.py",
    ]
