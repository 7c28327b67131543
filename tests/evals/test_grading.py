import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from harness_cockpit.cockpit.harnesses.evals import saved_runs
from harness_cockpit.models.evals.performance import read_performance
from support.screen import cockpit

RUBRIC = "{type: llm, rubric: Pass if it ran the tests itself.}"


def says(text, **more):
    return {"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}, **more}


def uses(tool, **given):
    return {"type": "assistant", "message": {"content": [{"type": "tool_use", "name": tool, "input": given}]}}


def codex(ordinal=9, **payload):
    return {"type": "response_item", "ordinal": ordinal, "payload": payload}


SESSION = [
    {"type": "user", "message": {"role": "user", "content": "asked"}},
    {"type": "assistant", "message": {"content": [{"type": "thinking", "thinking": "mused"}]}},
    uses("Bash", command='pytest -k "slow"'),
    uses("Skill", skill="review-deep"),
    uses("Task", prompt="round 6"),
    says("delegated", isSidechain=True),
    says("delegated", parent_tool_use_id="call"),
    says("All six passed."),
    {"type": "result", "result": "summed"},
]
ROLLOUT = [
    {"type": "session_meta", "payload": {"id": "t", "subagent_history_start_ordinal": 5}},
    codex(2, type="message", role="assistant", content=[{"type": "output_text", "text": "delegated"}]),
    codex(type="message", role="user", content=[{"type": "input_text", "text": "asked"}]),
    codex(type="function_call", name="shell", arguments=json.dumps({"command": ["pytest", "-k", '"slow"']})),
    codex(type="function_call", name="spawn_agent", arguments='{"message": "round 6"}'),
    codex(type="message", role="assistant", content=[{"type": "output_text", "text": "All six passed."}]),
]


def grade(repo, *graders, lines=SESSION, options=()):
    repo.write("cases.yaml", f"cases: [{{id: one, input: Close it., graders: [{', '.join(graders)}]}}]")
    repo.write("run.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    return repo.cockpit("evals", "grade", "cases.yaml", "one", "run.jsonl", "--json", *options)


def states(repo):
    return [item["state"] for item in repo.status()["items"]]


@pytest.mark.parametrize("lines", [SESSION, ROLLOUT, [SESSION]])
def test_graders_see_only_what_the_assistant_said_and_did(repo, lines):
    text = "{type: regex, expected: SIX, flags: i, not_expected: [ASKED, mused, pytest, delegated, summed]}"
    tools = (
        """{type: tool_used, expected: ['Bash:pytest -k "slow"', 'Agent:round 6'], not_expected: [Edit, 'Bash:rm']}"""
    )
    result = grade(repo, text, tools, lines=lines)
    assert (result.code, result.json["result"]) == (0, "passed")


@pytest.mark.parametrize(
    ("grader", "code"),
    [
        ("{type: tool_used, expected: 'Skill:review-deep'}", 0),
        ("{type: tool_used, expected: 'Skill:review'}", 1),
        ("{type: tool_used, not_expected: 'Agent:round 6'}", 1),
        ("{type: regex, not_expected: passed}", 1),
        ("{type: regex, expected: [six, seven]}", 1),
        ("{type: file_exists, path: README.md}", 0),
        ("{type: file_exists, path: missing.md}", 1),
        ("{type: file_exists, path: link/secret}", 1),
        ("{type: file_exists, expected: [README.md], not_expected: missing.md}", 0),
        ("{type: file_exists, not_expected: README.md}", 1),
        ("{type: file_exists, not_expected: link/secret}", 1),
        ("{type: tool_used, not_expected: 'bash:pytest'}", 1),
        ("{type: tool_used, expected: 'skill:review'}", 1),
        ("{type: regex, expected: six, not_expect: passed}", 2),
    ],
)
def test_every_grader_must_pass(repo, grader, code):
    (repo.root.parent / "secret").touch()
    (repo.root / "link").symlink_to(repo.root.parent)
    assert grade(repo, grader).code == code


def test_a_forbidden_pattern_that_runs_out_of_time_fails(repo):
    [mark] = grade(repo, "{type: regex, not_expected: '^(a|aa)+$'}", lines=[says("a" * 80 + "!")]).json["graders"]
    assert mark["result"] == "failed" and "no answer" in mark["evidence"]


def test_an_empty_or_torn_transcript_passes_nothing(repo):
    assert "no assistant message" in grade(repo, "{type: regex, not_expected: x}", lines=SESSION[:1]).err
    repo.append("run.jsonl", '{"type": "assis')
    torn = repo.cockpit("evals", "grade", ".", "one", "run.jsonl")
    assert torn.code == 2 and "run.jsonl:2: not a line of JSON" in torn.err


def test_a_rubric_waits_for_the_lead_whose_grade_is_logged_and_can_be_taken_back(repo):
    result = grade(repo, RUBRIC)
    before = repo.files()
    assert (result.code, result.json["result"]) == (1, "not-graded")
    assert repo.item(result.json["id"])["needs_you"] == "1 rubric to grade"
    assert repo.cockpit("evals", "rubric", "--pass", "--dry-run").code == 0 and states(repo) == ["not-graded"]
    assert repo.cockpit("evals", "rubric", "--pass", "--reason", "it did").code == 0
    again = grade(repo, RUBRIC)
    assert again.code == 0 and again.json["graders"][0]["evidence"].startswith("lead, 20")
    [entry] = repo.cockpit("log", "--json").json["entries"]
    assert (entry["who"], entry["id"]) == ("lead", result.json["id"])
    assert repo.cockpit("evals", "rubric", "one", "--fail").code == 0 and states(repo) == ["failed"]
    assert repo.cockpit("undo").code == 0 and states(repo) == ["passed"]
    assert repo.cockpit("evals", "rubric", "one", "--withdraw").code == 0 and states(repo) == ["not-graded"]
    assert repo.files() == before


def test_a_grade_holds_only_for_its_rubric_and_transcript(repo):
    grade(repo, RUBRIC)
    repo.cockpit("evals", "rubric", "--pass")
    assert grade(repo, RUBRIC, lines=SESSION[1:]).json["result"] == "not-graded"
    assert grade(repo, RUBRIC.replace("Pass", "Fail")).json["result"] == "not-graded"
    assert grade(repo, RUBRIC, "{type: regex, expected: seven}").json["result"] == "failed"


def test_several_rubrics_are_graded_one_by_one(repo):
    grade(repo, RUBRIC, "{type: llm, rubric: Pass if it is brief.}")
    assert repo.cockpit("evals", "rubric", "--pass").code == 2
    assert repo.cockpit("evals", "rubric", "--pass", "--rubric", "2").code == 0 and states(repo) == ["not-graded"]
    assert repo.cockpit("evals", "rubric", "--pass", "--rubric", "1").code == 0 and states(repo) == ["passed"]


def test_it_works_outside_a_repository(repo):
    (repo.root / ".git").rename(repo.root / "no-git")
    assert grade(repo, RUBRIC, options=["--dry-run"]).json["status"] == "dry-run" and states(repo) == []
    grade(repo, RUBRIC)
    assert repo.cockpit("evals", "rubric", "--pass", "--json").json["status"] == "done"
    assert repo.cockpit("evals", "check", "cases.yaml", "--json").json["valid"]


def test_a_newer_file_is_refused_and_left_alone(repo):
    kept = Path(repo.item(grade(repo, RUBRIC).json["id"])["path"])
    kept.write_text('{"version": 2}')
    assert grade(repo, RUBRIC).json["reason"] == "newer-version"
    assert kept.read_text() == '{"version": 2}' and states(repo) == ["unreadable"]


def test_kept_runs_are_bounded_and_one_that_waits_goes_last(repo, monkeypatch):
    monkeypatch.setattr(saved_runs, "MOST_RUNS", 2)
    waiting = grade(repo, RUBRIC, lines=[says("first " + "x" * 10**6 + " last")]).json["id"]
    newest = [grade(repo, "{type: regex, expected: a}", lines=[says("a" * n)]).json["id"] for n in (1, 2)][-1]
    assert {item["id"] for item in repo.status()["items"]} == {waiting, newest}
    kept = Path(repo.item(waiting)["path"]).read_text()
    assert len(kept) < 110_000 and "first x" in kept and "x last" in kept


@pytest.mark.parametrize("size", [(140, 40), (80, 24)])
async def test_grading_on_the_screen(repo, size):
    grade(repo, RUBRIC)
    async with cockpit(repo.root, size=size) as lead:
        await lead.sees("1 rubric to grade", "L grade")
        await lead.press("enter")
        await lead.sees("Pass if it ran the tests", "Close it.", "All six passed.")
        await lead.press("L")
        await lead.sees("withdraw")
        await lead.press("right")
        await lead.confirm()
        await lead.sees("0 need you · 0 working")
    assert states(repo) == ["passed"]


def test_nothing_is_imported_where_evals_are_not_used(repo):
    repo.write("internal/results/results.go", "package results\n")
    repo.write("openspec/changes/cart/tasks.md", "- [ ] 1.1 Add it\n")
    program = """if True:
        import asyncio, sys
        from pathlib import Path
        from harness_cockpit.cockpit.commands.main import run
        from support.screen import cockpit
        async def look():
            async with cockpit(Path.cwd()) as lead:
                await lead.sees("cart")
        run(["status"])
        asyncio.run(look())
        print(*(name for name in sys.modules if ".evals" in name))
    """
    start = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})\n"
    done = subprocess.run([sys.executable, "-c", start + program], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "harness_cockpit.cockpit.harnesses.evals"


_KEYS = st.sampled_from(["type", "content", "name", "input", "arguments", "text", "role", "skill"])
_WORDS = st.sampled_from(["text", "tool_use", "function_call", "assistant", "Skill", "{", None, 1])


@given(st.recursive(_WORDS, lambda inner: st.lists(inner) | st.dictionaries(_KEYS, inner)))
def test_no_transcript_raises(value):
    lines = [says("hello"), {"type": "assistant", "message": value}, {"type": "response_item", "payload": value}, value]
    assert read_performance([json.dumps(line).encode() for line in lines], "t").text.startswith("hello")
