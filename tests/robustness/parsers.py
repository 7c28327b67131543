"""Every parser of ours, as a function of one text, with a sample to damage and the error that it may raise."""

import json
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from importlib import import_module
from typing import NamedTuple

from harness_cockpit.cockpit.harnesses.superpowers.plans import read_checklist
from harness_cockpit.cockpit.workspace import presence_files
from harness_cockpit.models import conversation, frontmatter, roles, scopes, since, theme, wording
from harness_cockpit.models.activity import Activity, Command
from harness_cockpit.models.burn import Dispatch
from harness_cockpit.models.claims import prose
from harness_cockpit.models.claims.code.change import ChangedFile
from harness_cockpit.models.claims.code.findings import code_findings
from harness_cockpit.models.diff import patch
from harness_cockpit.models.document import Document
from harness_cockpit.models.errors import BadInput, Refused, Unreadable
from harness_cockpit.models.evals import cases, javascript, measurement, performance, soundness, verdicts
from harness_cockpit.models.freeharness import (
    attribution as freeharness_attribution,
    claimed_runs,
    conduct,
    handoff,
    recovery,
    verdict,
)
from harness_cockpit.models.oat import attribution as oat_attribution, records
from harness_cockpit.models.oat.promotion import discovery
from harness_cockpit.models.patterns import BadPattern
from harness_cockpit.models.pennyfarthing import conversations, signals, workflows
from harness_cockpit.models.policy import gate, gradle, prompt_checks, rendering, shell_rules, sources, verdict_input
from harness_cockpit.models.policy.data import strict_json
from harness_cockpit.models.policy.hooks import antigravity, claude as claude_hooks, patches
from harness_cockpit.models.policy.verdict import verdict_findings
from harness_cockpit.models.runners.counts import observed_counts
from harness_cockpit.models.superpowers import attribution as superpowers_attribution
from harness_cockpit.models.transcripts import (
    activity,
    claude,
    codex,
    codex_activity,
    codex_lines,
    counting,
    lines,
    price_list,
    prompts,
    shell,
    shell_edits,
)
from harness_cockpit.models.transcripts.ledger import LedgerBuilder
from harness_cockpit.models.transcripts.records import Exit, Remark, Result, Speaker, day_of
from harness_cockpit.models.transcripts.totals import Calls
from harness_cockpit.models.yaml_data import BadData, read_yaml
from harness_cockpit.themes import built_in
from robustness import samples
from support.policy import registry


class Parser(NamedTuple):
    parse: Callable[[str], object]
    # A text, or a pattern for the demo's files, of which the longest serves.
    sample: str
    error: type[Exception] | tuple[()] = ()

    def text(self, shop):
        if not self.sample.startswith(("*/", "*.", "*-")):
            return self.sample
        return max((text for path, text in shop.texts.items() if fnmatch(f"/{path}", self.sample)), key=len)


def _of_file(name, sample):
    module, _, function = name.rpartition(".")
    parse = getattr(import_module(f"harness_cockpit.models.{module}"), function)
    return Parser(lambda text: parse(Document.of(text)), sample, Unreadable)


_FILES = {
    "tasklist.read_task_list": "*/checkout/tasks.md",
    "freeharness.brief.read_brief": "*.brief.md",
    "freeharness.report.read_report": "*.review.md",
    "oat.state.parse_state": "*/state.md",
    "oat.plan.parse_plan": "*/plan.md",
    "oat.journal.parse_journal": "*/implementation.md",
    "oat.review_files.parse_review": "---\noat_verdict: pass\noat_finding_counts: {minor: 1}\n---\n**Verdict:** pass\n"
    "Findings: 0 critical, Minor 1\n## Verdict\nPASS\n### Important\nNone.\n### Minor\n- A name\n",
    "oat.scopes.parse_configuration": '{"projects": {"root": ".oat/projects/shared"}}\n',
    "oat.scopes.parse_old_root": ".oat/projects/shared\n",
    "oat.scopes.parse_sync_record": '{"slug": "a", "status": "active", "ref": "refs/oat/projects/a"}\n',
    "superpowers.ledger.read_ledger": "*/progress.md",
    "superpowers.task_files.read_plan": "*/plans/*",
    "superpowers.task_files.read_report": "*-report.md",
    "superpowers.task_files.read_review": "## Issues\n### Important\n- a.py:3 drops one\n\n**Verdict:** Needs fixes\n",
    "wf_loop.journal.parse_journal": "*/auto/PROGRESS.md",
    "wf_loop.steering.parse_directions": "# Plan\n## Checkpoint answer after cycle 5\n- Ask again: every 10 cycles\n",
    "wf_loop.steering.parse_stop": "Stop requested after cycle 5\nReason: enough\n",
    "wf_capsule.state_file.parse_state": "*/STATE.json",
    "wf_capsule.pages.parse_page": "# T\n- Phase: verify\n## Dispatch\n- Role: worker\n- Write set: a/**, b.py\n"
    "## Verification\n| Check | Result |\n|---|---|\n| `pytest` | PASS |\n- Review: PASS\n",
    "wf_capsule.index.parse_task_index": "## Active Task\n- task-a\n## Task Index\n"
    "| ID | Phase |\n|-|-|\n| task-a | plan |\n",
    "wf_capsule.index.parse_derived_index": '{"tasks": [{"id": "task-a", "status": "active", "phase": "plan"}]}\n',
    "pennyfarthing.session.parse_session": "*-session.md",
    "pennyfarthing.session.title_of": "*-session.md",
    "pennyfarthing.agent_files.parse_agent": "*/.pennyfarthing/agents/*",
    "pennyfarthing.agent_files.listed_tags": "# Tags\n### `<critical>`\n",
    "policy.registry_file.read_registry": "*/modules.yaml",
    "policy.agents.read_agent": "---\ndescription: Reviews\n---\n# Review\nRead the change.\n",
    "policy.agents.read_platforms": "claude:\n  model: opus\n  agents:\n    dev: {tools: [Read]}\n",
    "policy.evidence.parse_record": "*/evidence/*",
    "evals.runs.parse_run": "*.run.json",
    "evals.runs.parse_grade": '{"version": 1, "result": "passed", "by": "lead", "reason": "fine"}\n',
    "settings.read_settings": 'theme = "dark"\nrepositories = ["a"]\n'
    '[thresholds]\nquiet_minutes = 5\n[keys]\nquit = "q"\n',
}
_REGISTRY = registry()
_THREAD = codex_lines.thread_of(samples.CODEX.partition("\n")[0].encode())


def _hook(platform, text):
    call = platform.read_call(strict_json(text).data)
    written = [(write.path, write.produce and write.produce(samples.EDITED)) for write in call.writes]
    return call.folder, call.script, call.report, written


def _judged(parse, text):
    judged = parse(Document.of(text, "judge_1"))
    return measurement.measure([measurement.ScenarioRun("a", "run", judged.verdicts)], judged.findings).public()


def _booked(batch):
    """As the board takes a transcript in, and as `usage` does."""
    keeper, calls = LedgerBuilder(lambda _: True, lambda _: None), Calls(lambda _: None)
    keeper.add("file", batch)
    calls.add(batch)
    return keeper.ledger({}), calls.amounts(0, day_of)


def _run_status(claimed, ran):
    commands = (Command(text=ran, cwd="/a", result=Result(Exit.ZERO)),)
    worker = Dispatch(id="w", transcripts=("w",), folder="/a", activity=Activity(commands=commands))
    return claimed_runs.run_status(handoff.ClaimedTest(command=claimed, result="pass", summary=""), [worker], "/a")


def _attributed(text):
    dispatch, project = (
        Dispatch(id="w", name=text, prompt=text),
        (".oat/projects/shared/a", "a", frozenset({"p01"}), False),
    )
    return (
        roles.is_reviewer(dispatch),
        freeharness_attribution._Index(((("a", "1.1", ()),),)).task_of(dispatch),
        oat_attribution._work_of(text, text, (oat_attribution._Known(*project),)),
        superpowers_attribution._named(text, text),
    )


def _main_session(text):
    remarks = tuple(Remark(at, speaker, text) for at, speaker in enumerate(Speaker))
    session = Dispatch(id="s", remarks=remarks, activity=Activity(commands=(Command(text=text),)))
    talk = conversations.Conversation(session)
    return talk.activation({"dev"}), talk.unanswered, list(talk.stories_named(frozenset({"31-3"})))


def _bytes(text):
    """Its UTF-16 with a byte lost and without, and its UTF-8 cut and mixed with another encoding."""
    wide, decoded = text.encode("utf-16-le"), []
    for raw in (wide, wide[1:], b"\xff\xfe" + wide[:-1], text.encode()[:-1], text.encode() + b"\xe9"):
        with suppress(Unreadable):
            document = Document.decode("a", raw)
            assert document.saved_as(document.saved).after == raw
            decoded.append(document.text)
    return decoded


def _policy_verdict(text):
    return verdict_findings(_REGISTRY, located := verdict_input.find_verdict(text), "v"), located


_SHARED = {
    "encodings": Parser(_bytes, "# Café\r\n- [x] 1.1 naïve\n"),
    "yaml": Parser(read_yaml, samples.YAML, BadData),
    "frontmatter edit": Parser(
        lambda text: frontmatter.with_settings(Document.of(text), {"a": ["x"], "new": None}, ["b"]),
        "---\na: 'one' # why\nb:\n  - \"two\" # so\nc: {d: 3}\n---\n# Title\n",
        BadData,
    ),
    "theme": Parser(
        lambda text: theme.read_theme(Document.of(text), built_in()),
        'extends = "dark"\ndark = true\n[base]\nprimary = "#86abff"\n[inks]\n"added-word" = "#102030"\n',
        Unreadable,
    ),
    "pairing record": Parser(presence_files.person_in, samples.PERSON),
    "since": Parser(lambda text: since.moment_of(text, 0), "2026-01-31T10:00:00+01:00", BadInput),
    "colours": Parser(lambda text: wording.clean(wording.without_colour(text)), "\x1b[1;31ma\x1b]8;;b\x07\tc\x1b[0m\n"),
    "test output": Parser(lambda text: observed_counts(text.split("\n")), samples.TEST_OUTPUT),
    "unittest output": Parser(lambda text: observed_counts(["Ran 4 tests in 1s", text]), "FAILED (failures=1)"),
    "git patch": Parser(
        lambda text: list(patch.read_patch(text)), "diff --git a/old/0 b/new/0\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n"
    ),
    "changed words": Parser(partial(patch.changed_words, "total = price * count"), "total = price * (count + 1)"),
    "test code": Parser(
        lambda text: code_findings([ChangedFile("test_a.py", "def test_a():\n    assert a() == 1\n", text)]),
        "import pytest\n\n@pytest.mark.skip\ndef test_a():\n    assert a() == 1\n",
    ),
    "claims in prose": Parser(prose.statements_in, "Fixed it.\n\n- `pytest -q`: 12 passed\n- Committed as 4be19c0.\n"),
    "shell edits": Parser(
        lambda text: shell_edits.shell_edits(text, "/a"), "cd b && sed -i 's/a/b/' c.py; cat > d.py <<'E'\nx\nE\n"
    ),
    "glob": Parser(lambda text: scopes.matches(scopes.normalised(text), "src/a/b.py"), "./src/**/*.py"),
    "two globs": Parser(lambda text: scopes.shared_path([text], ["src/*/b*"]), "src/**/*.py"),
}
_TRANSCRIPTS = {
    "claude transcript": Parser(
        lambda text: _booked(claude.parse(text.encode(), claude.Context("s"), activity.observe)), samples.CLAUDE
    ),
    "claude counting": Parser(lambda text: _booked(counting.count(text.encode())), samples.CLAUDE),
    "claude sidecar": Parser(lambda text: lines.decode_sidecar(text.encode()), '{"name": "a", "toolUseId": "t"}'),
    "codex transcript": Parser(
        lambda text: _booked(codex.parse(text.encode(), codex.Rollout(_THREAD), codex_activity.observe)), samples.CODEX
    ),
    "conversation": Parser(
        lambda text: list(conversation.conversation(text.encode().split(b"\n"), "")), samples.CLAUDE + samples.CODEX
    ),
    "graded transcript": Parser(
        lambda text: performance.read_performance(text.encode().split(b"\n"), "t"),
        samples.CLAUDE + samples.CODEX,
        BadInput,
    ),
    "handoff recovery": Parser(lambda text: recovery.recover(text.encode().split(b"\n"), "t"), samples.CLAUDE, Refused),
    "model name": Parser(price_list.look_up, "us.anthropic.claude-sonnet-4-20250514-v1:0"),
    "prompt": Parser(prompts.prompt_of, samples.PROMPT),
    "attribution": Parser(_attributed, samples.PROMPT),
    "shell": Parser(lambda text: shell.steps_of(text, "/a"), samples.SHELL),
    "claimed command": Parser(lambda text: _run_status(text, samples.TEST_COMMAND), samples.TEST_COMMAND),
    "claimed_runsed command": Parser(lambda text: _run_status(samples.TEST_COMMAND, text), samples.TEST_COMMAND),
}
_HARNESSES = {
    "ask for reviewers": Parser(conduct.records_ask, "The user asked for five reviewers.\n\n- So be it.\n"),
    "reviewer's verdict": Parser(verdict.verdict_in, "**Accepted**, with 2 minor findings"),
    "commit subject": Parser(records.task_of_commit, "feat(p01-t02): add the index"),
    "discovery": Parser(
        lambda text: discovery.discovery_text(Document.of(text), None, "a", "d"), "*/search-v2/plan.md"
    ),
    "discovery template": Parser(
        lambda text: discovery.discovery_text(Document.of("## Approach\nSo.\n"), Document.of(text), "a", "d"),
        "---\noat_template: true\n---\n# Discovery: {Project Name}\n## Solution Space\n<!-- x -->\n## Next Steps\n",
        BadData,
    ),
    "workflow": Parser(lambda text: workflows.parse_workflow("a", Document.of(text)), samples.YAML, BadData),
    "markers": Parser(lambda text: list(signals.markers_in(signals.unfenced(text), 0)), samples.SIGNALS),
    "protocol": Parser(lambda text: (signals.beyond_protocol(text), signals.command_in(text)), samples.SIGNALS),
    "main session": Parser(_main_session, "/dev 31-3 pf handoff .session/31-3-session.md\n" + samples.SIGNALS),
    "cases": Parser(lambda text: list(soundness.check(cases.parse_cases(Document.of(text)))), samples.CASES),
    "javascript pattern": Parser(javascript.javascript_pattern, r"(?<a>\bx{2,3}|[^\d-z])\k<a>\u0041$", BadPattern),
    "judge file": Parser(partial(_judged, verdicts.parse_judge_json), "*/judge_3.json", Unreadable),
    "judge's reply": Parser(partial(_judged, verdicts.parse_judge_json), samples.JUDGES_REPLY, Unreadable),
    "judges' votes": Parser(partial(_judged, verdicts.parse_replay), samples.VOTES),
}
_POLICY = {
    "shell rules": Parser(
        lambda text: (shell_rules.human_only(text), gradle.command_faults(_REGISTRY, text)), samples.SHELL
    ),
    "codex patch": Parser(
        lambda text: [write.produce and write.produce(samples.EDITED) for write in patches.patch_writes(text)],
        samples.PATCH,
        BadData,
    ),
    "java imports": Parser(lambda text: sources.imports_of(text, "java"), samples.JVM),
    "kotlin imports": Parser(lambda text: sources.imports_of(text, "kotlin"), samples.JVM),
    "python imports": Parser(
        lambda text: sources.imports_of(text, "python", ["a"]), "import a.b as c\nfrom ..d import (e,\n f)\n'''g'''\n"
    ),
    "unsafe patterns": Parser(partial(gate.violations, _REGISTRY, "a.py"), "os.system(a)\nrun(b, shell = True)\n"),
    "gradle settings": Parser(
        lambda text: list(gradle.settings_findings(_REGISTRY, "s", text, "modules.yaml")),
        "/* include ':a' */\ninclude ':b',\n  'c:d' // e\ninclude(\":f\", name)\n",
    ),
    "gradle build": Parser(
        lambda text: list(gradle.dependency_findings(_REGISTRY, _REGISTRY.modules[0], "b", text)),
        "dependencies {\n  api(project(path = \":a\")) // b\n  testApi project(':c')\n}\n",
    ),
    "agent prompt": Parser(
        lambda text: list(prompt_checks.prompt_findings(_REGISTRY, Document.of(text))),
        "Run `./gradlew -p src :a:test`, and Bash(gradle :b:*).\nSplit the report at 20 files.\n",
    ),
    "generated file": Parser(
        lambda text: list(rendering.drift({"a.md": "b"}, {"a.md": text})),
        '---\ngenerated_from: "a"\ngenerator_version: "cockpit-1"\ndo_not_edit: true\n---\nDo it.\n',
    ),
    "policy verdict": Parser(_policy_verdict, samples.VERDICT, BadData),
    "saved verdict": Parser(partial(verdict_input.is_saved_verdict, "a.md"), samples.VERDICT),
}
_HOOKS = {
    f"{name} hook": Parser(
        partial(_hook, antigravity if "antigravity" in name else claude_hooks), json.dumps(event, indent=1), BadData
    )
    for name, event in samples.HOOK_EVENTS.items()
}

PARSERS = {name: _of_file(name, sample) for name, sample in _FILES.items()}
PARSERS["superpowers.plans"] = Parser(lambda text: read_checklist(Document.of(text)), "*/plans/*", Unreadable)
PARSERS |= _SHARED | _TRANSCRIPTS | _HARNESSES | _POLICY | _HOOKS
