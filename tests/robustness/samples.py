"""Sound texts for the fuzzer to damage, where the demo has none."""

import json

from support.transcripts import answer, progress, result, spawn, user


def _json_lines(lines, **fields):
    return "".join(json.dumps({"timestamp": "2026-01-01T10:00:00Z", **fields, **line}) + "\n" for line in lines)


def _answer(number, *blocks):
    return answer(1, 2, 3, 4, id=f"msg_{number:012}", content=blocks, requestId="r")


def _tool(name, **given):
    return {"type": "tool_use", "id": name, "name": name, "input": given}


YAML = "workflow:\n  agent: sm\n  phases:\n    - &red {name: red, agent: tea, gate: {type: tests}}\n    - *red\n"
SHELL = (
    "cd 'a b' && X=1 timeout 9 ./gradlew :a:test | tee \"$(date)\" 2>&1; bash -c 'git -c alias.p=push p'\n"
    "cat <<END\nx\nEND\n"
)
TEST_COMMAND = "cd web && uv run -q pytest -q -k cart tests/a1.py tests/b*.py | tail -3"
TEST_OUTPUT = (
    "== 3 passed, 1 failed in 0.1s ==\nRan 4 tests in 1s\nFAILED (failures=1)\nTests: 1 failed, 4 total\n"
    "# pass 2\n# fail 1\n=== RUN TestA\n--- PASS: TestA (0.00s)\nok  \tshop\t0.1s\n2 passing (3ms)\n"
    "[INFO] Tests run: 3, Failures: 1, Errors: 0, Skipped: 1\n> Task :a:test\n5 tests completed, 1 failed\n"
)
PROMPT = (
    "Review Task 3: read .freeharness/sdd/a/1.1.brief.md for p01-t02\nof .oat/projects/shared/a\n"
    "and .superpowers/sdd/a/task-3-brief.md\n"
)
_SPAWN = spawn(name="impl-1_1", description="Build", prompt="Brief: a.brief.md") | {"id": "toolu_1"}
CLAUDE = _json_lines(
    [
        user("<command-name>/dev</command-name><command-args>31-3</command-args>", uuid="u"),
        _answer(1, {"type": "text", "text": "```json\n{}\n```"}, _tool("Bash", command="pytest"), _SPAWN),
        user([{"type": "tool_result", "tool_use_id": "Bash", "is_error": True, "content": "Exit code 1\n1 failed"}]),
        user("Brief: a.brief.md", isSidechain=True, agentId="w"),
        progress(_SPAWN, "w", _answer(2, _tool("Edit", file_path="a.py"))),
        _answer(3, _tool("Write", file_path="b.py"), _tool("Skill", skill="dev", args="31-3")),
        result(_SPAWN, "w"),
    ],
    cwd="/a",
)
_COUNTS = {"input_tokens": 5, "cached_input_tokens": 3, "output_tokens": 2}
CODEX = _json_lines(
    {"type": kind, "ordinal": ordinal, "payload": payload}
    for ordinal, (kind, payload) in enumerate(
        [
            ("session_meta", {"id": "t", "cwd": "/a", "parent_thread_id": "p", "subagent_history_start_ordinal": 1}),
            ("turn_context", {"model": "gpt-5", "cwd": "/a"}),
            ("event_msg", {"type": "user_message", "message": "Brief: a.brief.md"}),
            ("response_item", {"type": "function_call", "name": "shell", "arguments": '{"command": ["ls"]}'}),
            ("event_msg", {"type": "collab_agent_spawn_end", "call_id": "c", "new_thread_id": "n", "prompt": "Go."}),
            ("event_msg", {"type": "token_count", "info": {"total_token_usage": _COUNTS}}),
            ("token_usage_record", {"response_id": "r", "usage": _COUNTS}),
        ]
    )
)
SIGNALS = (
    "Done?\n<!-- CYCLIST:HANDOFF:/dev -->\n```yaml\nstatus: x\n```\nHANDOFF_RESULT:\n  status: blocked\n  error: 'no'\n"
    "AGENT_COMMAND:\n  invoke: /pf-dev\n  relay: true\n"
)
PERSON = json.dumps(
    {"cockpit": "c", "name": "Ana", "position": {"item": ["/a", "oat", "project", "b"], "spot": ["a.py", 1, 2, False]}},
    indent=1,
)

CASES = "cases:\n  - id: a\n    input: Go.\n    graders:\n      - {type: regex, expected: done}\n"
CASES += "    fixtures:\n      pass_example: done\n      fail_examples: [no]\n"
_JUDGE = {"baseline_findings": [{"id": "A", "severity": "high", "found": True}], "weighted_total": 50}
JUDGES_REPLY = json.dumps({"judge": {"result": f"```json\n{json.dumps(_JUDGE)}\n```"}}, indent=1)
VOTES = (
    "score_pct: 40\nindividual_scores: [40, 60.5, 0]\nfindings:\n"
    "  - {finding_id: f1, caught: true, weight: 2, votes: 2/3}\n  - {finding_id: f2, caught: no, weight: 3}\n"
)

JVM = 'package a;\n/* import b.C; */\nimport static a.b.C.*;\nclass D { String e = "import f;"; } // g\n'
VERDICT = (
    f"```ca-verdict\nagent: gradle-runner\nverdict: ready\ntask_id: 12\nrevision: {'a' * 40}+b\n"
    "tests.run: 3\ntests.passed: 3\ntests.failed: 0\ntests.skipped: 0\n"
    'commands: [{"command": "gradle test", "exit": 0}]\nupstream: ["b"]\n```\n'
)
# The file that the edits and patches below are made to.
EDITED = "class A {\n  one\n  two\n}\n"
PATCH = (
    "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n@@ class A {\n   one\n-  two\n+  three\n"
    "*** Add File: c.py\n+four\n*** Delete File: d.py\n*** End Patch\n"
)


def _before(tool, **given):
    return {"hook_event_name": "PreToolUse", "cwd": "/a", "tool_name": tool, "tool_input": given}


def _tool_call(tool, **given):
    return {"toolCall": {"name": tool, "args": given}, "workspacePaths": ["/a"]}


_CHUNK = {"TargetContent": "two", "ReplacementContent": "2", "StartLine": 3, "AllowMultiple": False}
HOOK_EVENTS = {
    "claude edit": _before("MultiEdit", file_path="A.java", edits=[{"old_string": "one", "new_string": "1"}]),
    "claude stop": {"hook_event_name": "SubagentStop", "agent_type": "a:b", "last_assistant_message": VERDICT},
    "codex patch": _before("apply_patch", command=PATCH),
    "codex shell": _before("Bash", command=f"apply_patch <<'END'\n{PATCH}END\n"),
    "antigravity edit": _tool_call("multi_replace_file_content", TargetFile="A.java", ReplacementChunks=[_CHUNK]),
    "antigravity command": _tool_call("run_command", CommandLine="git add .", Cwd="/a"),
    "antigravity message": _tool_call("send_message", Message=VERDICT),
}
