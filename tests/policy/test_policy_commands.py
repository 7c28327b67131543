"""The commands, on a real repository with 19 nested modules."""

import json
import re
import tomllib

import pytest

from harness_cockpit.models.frontmatter import read_frontmatter
from harness_cockpit.models.markdown import Markdown
from harness_cockpit.models.policy.agents import MARK_KEYS
from harness_cockpit.models.policy.rendering import shared_rules
from support.policy import FIELDS, MODULES, REGISTRY, add_agents, adopt, fenced, piped, record, registry_text, verdict

PRODUCTION = [each for each in MODULES if each["role"] != "sample"]


def failures(repo, *arguments):
    result = repo.cockpit("policy", *arguments, "--json")
    assert result.code == (not result.json["ok"])
    return [(each["code"], each["path"]) for each in result.json["findings"] if each["severity"] == "error"]


def test_a_seeded_import_under_every_production_module_is_rejected(repo):
    adopt(repo)
    assert repo.cockpit("policy", "imports", "src").out == "ok: checked the imports of 19 source files\n"
    seeded = {f"{each['path']}/src/main/java/Seed.java": each["mutation_import"] for each in PRODUCTION}
    for path, name in seeded.items():
        repo.write(path, f"package x;\nimport {name};\n")
    assert [path for _, path in failures(repo, "imports")] == sorted(seeded)
    assert len(seeded) == 18


def test_settings_dependencies_owner_and_runner_resolve_the_same_modules(repo):
    adopt(repo)
    owners = repo.cockpit("policy", "owner", *(f"{each['path']}/Gone.java" for each in MODULES), "src/x", "--json").json
    assert [each["module"] for each in owners] == [*(each["id"] for each in MODULES), None]
    assert failures(repo, "command", " && ".join(each["test"] for each in MODULES)) == []
    assert "19 modules, 18 mutations" in repo.cockpit("policy", "check").out
    repo.write("src/settings.gradle", repo.read("src/settings.gradle").replace(":adapter:in:web", ":adapter-web"))
    repo.write("src/core/build.gradle", "api project(':ids')\napi project(':boot')\n")
    assert [code for code, _ in failures(repo, "check")] == [*["settings-mismatch"] * 2, "undeclared-dependency"]


def test_check_finds_a_surviving_mutation_a_flat_path_in_an_allowlist_and_a_retired_rule(repo):
    adopt(repo, [{**MODULES[0], "mutation_import": "java.util.List"}, *MODULES[1:]])
    repo.write(".harness/agents/runner.md", "Run `./gradlew :core:test`.\nTry all N! orders.\n")
    repo.write(".harness/project/platforms.yaml", "claude:\n  tools: ['Bash(./gradlew :adapter-web:test:*)']\n")
    repo.cockpit("policy", "render")
    assert [code for code, _ in failures(repo, "check")] == ["mutation-survived", "unknown-project"]
    assert "retired-rule .harness/agents/runner.md:2" in repo.cockpit("policy", "check").out


def test_a_registry_with_only_the_required_keys_says_what_it_cannot_check(repo):
    repo.write(REGISTRY, registry_text([{key: each[key] for key in ("id", "path", "role")} for each in MODULES[:2]]))
    assert "imports from core, core-api are not seen" in repo.cockpit("policy", "imports").out
    assert "no module has a gradle_path" in repo.cockpit("policy", "command", "./gradlew :core:test").out


def test_antigravity_agents_can_be_markdown(repo):
    adopt(repo)
    add_agents(repo)
    repo.cockpit("policy", "render")
    repo.write(".harness/project/platforms.yaml", "antigravity:\n  format: md\n  tools: [view_file]\n")
    assert repo.cockpit("policy", "render").code == 0
    folder = repo.root / ".agents/agents/implementer"
    assert [each.name for each in folder.iterdir()] == ["agent.md"]
    text = (folder / "agent.md").read_text()
    front = read_frontmatter(Markdown(text, frontmatter=True), "agent.md").values
    assert set(front) == {"name", "description", "tools", *MARK_KEYS}
    assert (front["tools"], shared_rules() in text, "send_message" in text) == (["view_file"], True, True)
    assert failures(repo, "render", "--check") == []
    repo.append(".agents/agents/implementer/agent.md", "more\n")
    assert failures(repo, "render", "--check") == [("agent-edited", ".agents/agents/implementer/agent.md")]


@pytest.mark.parametrize("settings", ["antigravity:\n  format: markdown\n", "claude:\n  format: md\n"])
def test_a_format_that_would_be_ignored_is_refused(repo, settings):
    adopt(repo)
    add_agents(repo)
    repo.write(".harness/project/platforms.yaml", settings)
    assert "bad-platforms .harness/project/platforms.yaml:2" in repo.cockpit("policy", "render", "--check").out


def test_guidance_is_the_nearest_else_the_roots(repo, monkeypatch):
    adopt(repo)
    for path in ("CLAUDE.md", "AGENTS.md", "src/core/CLAUDE.md"):
        repo.write(path, "x")
    monkeypatch.chdir(repo.root / "src")
    found = repo.cockpit("policy", "owner", "core/a/A.java", "core-api/A.java", "--json").json
    assert [each["guidance"] for each in found] == [["src/core/CLAUDE.md"], ["CLAUDE.md", "AGENTS.md"]]


def counts(**changes):
    return {"tests": FIELDS["gradle-runner"]["tests"] | changes}


def test_each_negative_verdict_fails_and_records_nothing(repo):
    adopt(repo)
    cases = [
        *((name, {key: ...}, "missing-field") for name, fields in FIELDS.items() for key in fields),
        *(("implementer", {key: ...}, "missing-field") for key in ("agent", "verdict", "task_id", "revision")),
        *(("gradle-runner", counts(skipped=bad), "bad-count") for bad in (-1, True, 1.0, "1", None)),
        ("gradle-runner", {**counts(run=6), "verdict": "not-ready"}, "imbalance"),
        ("gradle-runner", counts(passed=3, failed=1), "not-ready"),
        ("gradle-runner", {"commands": []}, "not-ready"),
        ("gradle-runner", {"commands": [{"command": "x", "exit": 1}]}, "not-ready"),
        ("gradle-runner", {"commands": [{"command": "x", "exit": False}]}, "bad-field"),
        ("spec-reviewer", {"spec": {"total": 3, "met": 2, "unmet": 0}}, "imbalance"),
        ("spec-reviewer", {"spec": {"total": 3, "met": 2, "unmet": 1}}, "not-ready"),
        ("architecture-reviewer", {"violations": ["a"]}, "not-ready"),
        ("quality-reviewer", {}, "upstream"),
        ("quality-reviewer", {"upstream": []}, "upstream"),
        ("implementer", {"revision": repo.head()}, "revision-mismatch"),
        ("implementer", {"red_tests": []}, "no-red-test"),
        ("implementer", {"task_id": "../x"}, "bad-field"),
        ("implementer", {"verdict": "blocked"}, "missing-field"),
    ]
    good = verdict(repo)
    texts = [(verdict(repo, name, **changes), code) for name, changes, code in cases]
    texts += ((text, "bad-verdict") for text in ("Done.", fenced(good) * 2, good.replace("{", '{"agent": "x",', 1)))
    for text, code in texts:
        result = piped(repo, text, "verdict", "-", "--record")
        assert result.code == 1 and re.match(rf"FAIL {code} stdin:\d+: ", result.out), (text, result)
    assert not (repo.root / ".harness/evidence").exists()


def test_a_flat_verdict_is_recorded_as_json_without_moving_the_revision(repo):
    adopt(repo)
    revision = repo.cockpit("policy", "revision").out.strip()
    flat = f"agent: spec-reviewer\nverdict: ready\ntask_id: 1.10\nrevision: {revision}\n"
    message = fenced(flat + "spec.total: 1\nspec.met: 1\nspec.unmet: 0")
    assert "+++ b/.harness" in piped(repo, message, "verdict", "-", "--record", "--dry-run").out
    assert not (repo.root / ".harness/evidence").exists()
    assert piped(repo, message, "verdict", "-", "--record").code == 0
    kept = json.loads(repo.read(".harness/evidence/1.10/spec-reviewer.json"))
    assert (kept["spec"]["met"], kept["revision"], len(kept["source_hash"])) == (1, revision, 64)
    repo.write(".oat/note.md", "a journal")
    assert repo.cockpit("policy", "revision").out.strip() == revision


def test_verdicts_saved_in_the_repository_are_valid_and_stay_current(repo):
    adopt(repo)
    repo.write("README.md", "Only words.")
    repo.write("out/quality.json", "")  # as a shell's redirection leaves it
    saved = {
        "spec.json": verdict(repo, "spec-reviewer"),
        "src/core/reply.md": fenced(verdict(repo, "architecture-reviewer")),
        "out/quality.json": verdict(repo, "quality-reviewer"),
    }
    for path, text in saved.items():
        repo.write(path, text)
    assert [repo.cockpit("policy", "verdict", path, "--record").code for path in saved] == [0, 0, 0]
    assert repo.cockpit("policy", "risk", "--json").json["risk"] == "low"
    assert repo.item("T-1/quality-reviewer")["state"] == "ready"
    (repo.root / "spec.json").unlink()
    assert repo.item("T-1/spec-reviewer")["state"] == "ready"
    repo.write("data.json", '{"agent": "007"}')
    assert repo.item("T-1/spec-reviewer")["state"] == "stale"


@pytest.mark.parametrize("path", ["src/core/Sly.java", "tracked.md"])
def test_code_or_a_tracked_file_that_quotes_a_verdict_is_still_work(repo, path):
    repo.write("tracked.md", "Rules.")
    adopt(repo)
    repo.write(path, fenced(verdict(repo)))
    result = repo.cockpit("policy", "verdict", path)
    assert (result.code, "this file counts as work" in result.out) == (1, True)


def test_upstream_must_be_ready_at_the_same_revision(repo):
    adopt(repo)
    record(repo, "spec-reviewer")
    repo.write("src/core/New.java", "")
    record(repo, "architecture-reviewer", verdict="not-ready")
    said = piped(repo, verdict(repo, "quality-reviewer"), "verdict", "-").out
    assert "architecture-reviewer is not-ready" in said and "spec-reviewer judged another revision" in said


def test_render_then_check_has_no_drift_and_every_variant_states_the_same_rules(repo):
    adopt(repo)
    add_agents(repo)
    assert repo.cockpit("policy", "render").out == "rendered 17 agent files\n"
    assert repo.cockpit("policy", "render", "--check").out == "ok: no drift in 17 generated agent files\n"
    for name in FIELDS:
        claude, codex = repo.read(f".claude/agents/{name}.md"), repo.read(f".codex/agents/{name}.toml")
        antigravity = json.loads(repo.read(f".agents/agents/{name}/agent.json"))
        front = read_frontmatter(Markdown(claude, frontmatter=True), "a.md").values
        assert (front["tools"], front.get("model")) == ("Read, Bash", "opus" if name == "implementer" else None)
        assert all(key in front and key in antigravity and f"# {key}:" in codex for key in MARK_KEYS)
        [section] = antigravity["config"]["customAgent"]["systemPromptSections"]
        for prompt in (claude, tomllib.loads(codex)["developer_instructions"], section["content"]):
            assert all(part in prompt for part in (shared_rules(), "human-only", "risk-based", '"""" or \\n.'))
    [hook] = json.loads(repo.read(".agents/plugins/harness-policy/hooks.json"))["harness-policy"]["PreToolUse"]
    assert hook["hooks"] == [{"type": "command", "command": "cockpit policy hook antigravity"}]
    repo.write(".harness/agents/copy.md", repo.read(".claude/agents/implementer.md"))
    assert "retired-rule" not in repo.cockpit("policy", "check").out


def test_each_kind_of_drift_is_named_and_a_persons_file_is_never_touched(repo):
    adopt(repo)
    add_agents(repo)
    repo.write(".claude/agents/mine.md", "mine")
    repo.cockpit("policy", "render")
    (repo.root / ".codex/agents/implementer.toml").unlink()
    (repo.root / ".harness/agents/spec-reviewer.md").unlink()
    repo.append(".claude/agents/implementer.md", "more\n")
    repo.append(".harness/agents/gradle-runner.md", "more\n")
    found = sorted(code.removeprefix("agent-") for code, _ in failures(repo, "render", "--check"))
    assert found == ["edited", "missing", *["orphaned"] * 3, *["stale"] * 3]
    assert repo.cockpit("policy", "render").out == "rendered 5 agent files, removed 3\n"
    path = ".claude/agents/implementer.md"
    repo.write(path, repo.read(path).replace("cockpit-1", "other-2"))
    result = repo.cockpit("policy", "render", "--check")
    assert (result.code, "cannot verify" in result.out) == (1, True)
    repo.write(path, "by hand")
    assert repo.cockpit("policy", "render").code == 1
    assert (repo.read(path), repo.read(".claude/agents/mine.md")) == ("by hand", "mine")


@pytest.mark.parametrize("arguments", [("check",), ("revision",), ("owner", "a"), ("risk",)])
def test_without_a_valid_registry_a_command_exits_2(repo, arguments):
    assert repo.cockpit("policy", *arguments).code == 2
    repo.write(".harness/project/modules.yaml", '{"modules": [\n{"id": "a"}}')
    result = repo.cockpit("policy", *arguments)
    assert (result.code, "modules.yaml:2: not JSON" in result.err) == (2, True)


def test_risk_since_a_base(repo):
    adopt(repo)
    assert repo.cockpit("policy", "risk", "--json").json["risk"] == "low"
    assert repo.cockpit("policy", "risk", "--base", "HEAD~1", "--json").json["profile"] == "audit-deep"
