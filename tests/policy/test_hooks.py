"""Each platform's hook, on input in its documented form."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness_cockpit.models.policy.hooks.patches import patch_writes
from support.policy import JPA, REGISTRY, adopt, fenced, piped, registry_text, verdict

FILE = "src/core/A.java"
HIDDEN = f"/*x\nimport {JPA};\n// */\n"


def hook(repo, platform, event):
    result = piped(repo, json.dumps(event), "hook", platform)
    assert result.code == 0, result
    return result.json if result.out else None


def denial(repo, tool, platform="claude", **given):
    event = {"hook_event_name": "PreToolUse", "cwd": str(repo.root), "tool_name": tool, "tool_input": given}
    if answer := hook(repo, platform, event):
        assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
        return answer["hookSpecificOutput"]["permissionDecisionReason"]
    return None


def decision(repo, tool, **args):
    return hook(repo, "antigravity", {"toolCall": {"name": tool, "args": args}, "workspacePaths": [str(repo.root)]})[
        "decision"
    ]


def test_the_text_that_an_edit_would_produce_is_checked(repo):
    adopt(repo)
    path = str(repo.write(FILE, HIDDEN))
    assert f"{FILE}:2" in denial(repo, "Edit", file_path=path, old_string="/*x", new_string="")
    assert denial(repo, "Edit", file_path=path, old_string="x", new_string="import java.sql.A;") is None
    assert "cannot be checked" in denial(repo, "Edit", file_path=path, old_string="absent", new_string="")
    assert JPA in denial(repo, "Write", file_path=path, content=f"import {JPA};")
    patch = "*** Begin Patch\n*** Update File: " + FILE + "\n@@\n-/*x\n+{}\n*** End Patch"
    assert f"{FILE}:2" in denial(repo, "apply_patch", "codex", command=patch.format("int a;"))
    assert denial(repo, "apply_patch", "codex", command=patch.format("/*y")) is None
    chunk = {"TargetContent": "/*x", "ReplacementContent": "", "StartLine": 1}
    assert decision(repo, "replace_file_content", TargetFile=path, **chunk) == "deny"
    assert decision(repo, "multi_replace_file_content", TargetFile=path, ReplacementChunks=[chunk]) == "deny"
    assert decision(repo, "write_to_file", TargetFile=path, CodeContent=HIDDEN) == "ask"
    assert repo.read(FILE) == HIDDEN


def test_violations_can_be_mended_one_at_a_time_and_evidence_cannot_be_written(repo):
    adopt(repo)
    repo.write(FILE, f"import {JPA};\nimport java.sql.A;\n")
    assert denial(repo, "Edit", file_path=FILE, old_string="import java.sql.A;", new_string="") is None
    assert "evidence" in denial(repo, "Write", file_path=".harness/evidence/T/implementer.json", content="{}")


def test_commands_are_gated_on_every_platform_and_never_approved(repo):
    assert denial(repo, "Bash", command="git commit") is None
    adopt(repo)
    for platform in ("claude", "codex"):
        assert "human-only" in denial(repo, "Bash", platform, command="true && git -C . commit")
        assert denial(repo, "Bash", platform, command="git status") is None
    assert ":adapter:in:web" in denial(repo, "Bash", command="./gradlew :web:test")
    assert [decision(repo, "run_command", CommandLine=each) for each in ("git add .", "ls")] == ["deny", "ask"]


@pytest.mark.parametrize("text", ["", "{", "[]", "{}", '{"hook_event_name": "PreToolUse", "tool_name": "Bash"}'])
def test_bad_input_fails_closed(repo, text):
    adopt(repo)
    assert piped(repo, text, "hook", "claude").code == 2
    assert piped(repo, text, "hook", "antigravity").json["decision"] == "deny"


@pytest.mark.parametrize("paths", [1, "/a"])
def test_a_workspace_that_is_no_list_is_refused_by_name(repo, paths):
    adopt(repo)
    event = {"toolCall": {"name": "run_command", "args": {"CommandLine": "git commit"}}, "workspacePaths": paths}
    assert "no usable workspacePaths" in hook(repo, "antigravity", event)["reason"]


def test_a_fault_of_ours_fails_closed(repo, monkeypatch):
    adopt(repo)
    monkeypatch.setattr("harness_cockpit.cockpit.harnesses.policy.hook.human_only", lambda _: 1 / 0)
    assert "the cockpit failed" in denial(repo, "Bash", command="ls")


def test_a_bad_registry_refuses_all_but_its_repair(repo):
    repo.write(REGISTRY, "modules: 3")
    assert "modules.yaml:1" in denial(repo, "Bash", command="ls")
    assert "modules.yaml:1" in denial(repo, "Write", file_path=FILE, content="")
    assert denial(repo, "Write", file_path=REGISTRY, content=registry_text()) is None


def test_every_adapter_calls_the_shared_validator_and_records_what_it_accepts(repo):
    adopt(repo)

    def stop(platform, agent, message):
        event = {"hook_event_name": "SubagentStop", "agent_type": agent, "last_assistant_message": message}
        return hook(repo, platform, {**event, "cwd": str(repo.root)})

    bad = fenced(verdict(repo, commands=[]))
    assert "no command was run" in stop("claude", "gradle-runner", bad)["reason"]
    assert stop("codex", "gradle-runner", None)["decision"] == "block"
    assert "may not speak for" in stop("claude", "implementer", fenced(verdict(repo)))["reason"]
    assert decision(repo, "send_message", Message=bad) == "deny"
    assert stop("claude", "Explore", "Found it.") is None
    assert not (repo.root / ".harness/evidence").exists()
    assert stop("claude", "gradle-runner", fenced(verdict(repo))) is None
    assert decision(repo, "send_message", Message=fenced(verdict(repo, "implementer"))) == "ask"
    for agent in ("gradle-runner", "implementer"):
        assert json.loads(repo.read(f".harness/evidence/T-1/{agent}.json"))["verdict"] == "ready"


@pytest.mark.parametrize("fence", ["```ca-verdict", "```CA-Verdict", "~~~ ca-verdict"])
def test_a_verdict_is_checked_however_it_is_fenced_and_with_no_sender_named(repo, fence):
    adopt(repo)
    bad = f"{fence}\n{verdict(repo, commands=[])}\n{fence[:3]}\n"
    event = {"hook_event_name": "SubagentStop", "cwd": str(repo.root)}
    assert "no command was run" in hook(repo, "claude", {**event, "last_assistant_message": bad})["reason"]
    assert hook(repo, "claude", {**event, "last_assistant_message": "Found it."}) is None
    assert decision(repo, "send_message", Message=bad) == "deny"


def test_what_no_reply_could_mend_sends_an_agent_back_only_once(repo):
    adopt(repo)
    event = {"hook_event_name": "SubagentStop", "agent_type": "implementer", "last_assistant_message": "Done."}
    repo.write(REGISTRY, "{")
    assert hook(repo, "claude", event)["decision"] == "block"
    assert "No evidence" in hook(repo, "claude", {**event, "stop_hook_active": True})["systemMessage"]


def test_a_command_nested_too_deeply_to_read_is_refused(repo):
    adopt(repo)
    assert "too deeply" in denial(repo, "Bash", command="eval " * 12 + "git commit")


def test_a_hook_loads_no_other_harness_no_git_and_no_screen(repo):
    adopt(repo)
    event = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}})
    script = "import sys, harness_cockpit.cockpit.commands.main as m; m.run(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "policy", "hook", "claude"]
    loaded = subprocess.run(command, input=event, capture_output=True, text=True, check=True).stdout.split()
    assert "harness_cockpit.models.policy.gate" in loaded
    assert not {"git", "textual", "ruamel.yaml", "harness_cockpit.cockpit.harnesses.oat.adapter"} & set(loaded)


@pytest.mark.parametrize("tool", ["Monitor", "PowerShell"])
def test_every_tool_that_runs_a_command_is_gated_and_in_the_matcher(repo, tool):
    adopt(repo)
    assert "human-only" in denial(repo, tool, command="git commit -am x")
    assert ":adapter:in:web" in denial(repo, tool, command="./gradlew :web:test")
    assert denial(repo, tool, command="git log -1") is None
    assert denial(repo, "Monitor", description="It runs no command.") is None
    manual = (Path(__file__).parents[2] / "docs/harnesses/policy.md").read_text(encoding="utf-8")
    assert {tool, "SubagentHandback"} < set(re.findall(r'"matcher": "(Bash.*?)"', manual)[0].split("|"))


def patch_of(hunks, path=FILE):
    return f"*** Begin Patch\n*** Update File: {path}\n{hunks}\n*** End Patch"


@pytest.mark.parametrize(
    ("text", "hunks"),
    [
        ("// it\u2019s \u201ca\u201d \u2014 b\u00a0c\n", '@@\n // it\'s "a" - b c\n+{}'),
        ("// a - b\n", "@@\n-// a \u2013 b\n+{}"),
        ("// a \u2212 b\nint a;\n", "@@ // a - b\n-int a;\n+{}"),
        ("\ufeffint a;\n", "@@\n \ufeffint a;\n+{}"),
        ("int a;\n", "@@\n-int a;\n-\n+{}"),
        ("int a;\n", "@@\n+int b;\n@@\n-int a;\n+{}\n*** End of File"),
        ("", "@@\n \n+{}"),
    ],
)
def test_a_patch_that_codex_would_apply_is_judged_by_its_result(repo, text, hunks):
    adopt(repo)
    repo.write(FILE, text)
    assert denial(repo, "apply_patch", "codex", command=patch_of(hunks.format("int c;"))) is None
    assert JPA in denial(repo, "apply_patch", "codex", command=patch_of(hunks.format(f"import {JPA};")))
    assert "does not fit" in denial(repo, "apply_patch", "codex", command=patch_of("@@\n-// a + b\n+int c;"))


def test_a_blank_line_of_context_tells_two_places_apart():
    [write] = patch_writes(patch_of("@@\n-a\n+b\n "))
    assert write.produce("a\nc\na\n\n") == "a\nc\nb\n\n"


@pytest.mark.parametrize("shape", ["cd src && apply_patch <<'EOF'\n{}\nEOF", "cd src && applypatch '{}'"])
def test_a_patch_in_a_shell_command_starts_from_that_commands_folder(repo, shape):
    adopt(repo)
    repo.write(FILE, "int a;\n")
    script = shape.format(patch_of("@@\n-int a;\n+{}", "core/A.java"))
    assert denial(repo, "Bash", "codex", command=script.format("int c;")) is None
    assert JPA in denial(repo, "Bash", "codex", command=script.format(f"import {JPA};"))


def test_an_edit_finds_typographic_quotes_by_plain_ones(repo):
    adopt(repo)
    repo.write(FILE, "// it\u2019s\n")
    assert denial(repo, "Edit", file_path=FILE, old_string="// it's", new_string="") is None
    assert JPA in denial(repo, "Edit", file_path=FILE, old_string="// it's", new_string=f"import {JPA};")
