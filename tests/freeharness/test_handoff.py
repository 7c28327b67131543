import json

import pytest

from harness_cockpit.models.document import Document
from harness_cockpit.models.freeharness.brief import read_brief
from harness_cockpit.models.freeharness.handoff import doubts
from harness_cockpit.models.freeharness.report import read_report
from support.freeharness import block, brief, brief_path, handoff


def read(text, path="r.review.md"):
    return read_report(Document.of(text, path))


def messages(text):
    return " / ".join(finding.message for finding in read(text).findings if finding.severity == "error")


def test_a_valid_handoff_in_a_fence_or_a_json_file():
    assert read("Intro\n\n" + handoff(["./src/a.py"])).handoff.files_changed == ("src/a.py",)
    assert read(json.dumps(block()), "r.json").handoff.valid


@pytest.mark.parametrize("key", block())
def test_every_key_is_required(key):
    without = {name: value for name, value in block().items() if name != key}
    assert messages(f"```json\n{json.dumps(without)}\n```") == f"handoff: {key} is missing"


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"task": 1.1}, "task must be a string"),
        ({"status": "done"}, "status must be"),
        ({"status": ["completed"]}, "status must be"),
        ({"tests_run": []}, "tests_run is empty"),
        ({"tests_run": [{"command": "x", "result": "ok", "summary": ""}]}, "result must be"),
        ({"tests_run": ["pytest"]}, "needs a command"),
        ({"evidence": []}, "evidence is empty"),
        ({"files_changed": "src/a.py"}, "must be a list"),
        ({"files_changed": ["/etc/passwd"]}, "relative to the repository"),
        ({"files_changed": ["src/../../x"]}, "relative to the repository"),
        ({"status": "partial"}, "partial_output is required"),
        ({"partial_output": "x"}, "must be null"),
        ({"status": "blocked"}, "blocked_reason is required"),
        ({"status": "blocked", "blocked_reason": "scoped: x"}, "must start with one of"),
    ],
)
def test_each_broken_rule_is_named(changes, said):
    assert said in messages(handoff(**changes))


def test_a_repeated_key_fails_and_an_extra_key_only_warns():
    assert "status is repeated" in messages(handoff().replace('"task"', '"status": "blocked", "task"'))
    assert [(f.severity, f.line) for f in read(handoff(notes="x")).findings] == [("warning", 21)]


def test_a_broken_first_block_fails_at_its_line_and_the_next_is_never_tried():
    report = read('```json\n{\n"task": ,\n}\n```\n' + handoff())
    assert (report.handoff, report.findings[0].line) == (None, 3)


@pytest.mark.parametrize("text", ["[" * 100_000, "NaN", "[]", ""])
def test_what_is_no_json_object_is_one_finding(text):
    assert [finding.code for finding in read(f"```json\n{text}\n```").findings] == ["handoff-schema"]


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"tests_run": [{"command": "x", "result": "fail", "summary": "1 failed"}]}, "completed-with-failure"),
        ({"tests_run": [{"command": "x", "result": "unavailable", "summary": ""}]}, "completed-untested"),
        ({"evidence": ["one"]}, "evidence-short"),
        ({"task": "1.10"}, "handoff-task"),
        ({"concerns": ["R:1.1.10: switched"]}, "unknown-ruling"),
    ],
)
def test_a_doubtful_handoff_is_valid_with_a_warning(changes, code):
    found = read(handoff(**{"evidence": ["one", "two"], **changes})).handoff
    its_brief = read_brief(Document.of(brief(verify="`a`\n`b`", why="R:1.1.1: keep it"), brief_path()))
    assert found.valid
    assert [finding.code for finding in doubts(found, its_brief)] == [code]
