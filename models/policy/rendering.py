"""Each platform's files from the canonical agents, and how the files on disk have drifted from them."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..findings import Finding, error, warning
from ..value import Value
from .agents import AGENTS, MARK_KEYS, PLATFORMS, Agent, Platforms
from .registry import Registry
from .risk import LEVELS, PROFILES
from .verdict import SHAPES

_OURS = "cockpit-"
VERSION = f"{_OURS}1"
PLUGIN = ".agents/plugins/harness-policy"
PLUGIN_FILE, HOOKS_FILE = f"{PLUGIN}/plugin.json", f"{PLUGIN}/hooks.json"
_GATED_TOOLS = "run_command|write_to_file|replace_file_content|multi_replace_file_content|send_message"
_MARK = re.compile(
    rf"""(?:^|[{{,])[ \t#]*+"?({"|".join(MARK_KEYS)})"?[ \t]*+[:=][ \t]*+["']?([^"',\n]*+)""",
    re.MULTILINE,
)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")

CURRENT, MISSING, STALE, EDITED, ORPHANED = "current", "missing", "stale", "edited", "orphaned"
UNMARKED, FOREIGN = "unmarked", "cannot verify"
_WHY = {
    MISSING: "it has not been rendered",
    STALE: "its source has changed since it was rendered",
    EDITED: "it differs from what its source gives",
    ORPHANED: "no source gives it any more",
    UNMARKED: "it was not generated, so it is never overwritten; move it away",
    FOREIGN: "another renderer made it, so its hash says nothing here",
}

_HANDING_IN = {
    "claude": "End your reply with exactly one fenced `ca-verdict` block that holds the verdict as JSON.",
    "codex": "Pipe the verdict as JSON to `cockpit policy verdict - --record`, and correct it until that passes. "
    "Then end your reply with the same JSON in one fenced `ca-verdict` block.",
    "antigravity": "Report with `send_message`, in a message with exactly one fenced `ca-verdict` block that holds "
    "the verdict as JSON. Without that tool, pipe the JSON to `cockpit policy verdict - --record`.",
}


def shared_rules() -> str:
    """The policy text that every platform's agent files share."""
    risks = {profile: f"{level} risk" for level, profile in LEVELS.items()}
    profiles = "".join(f"  - `{name}` ({risks.get(name, 'by setting')}): {work}.\n" for name, work in PROFILES.items())
    return (
        "## Project policy\n\n"
        "- Commit policy: human-only. Never stage or commit. Review the working tree, or a range that a person "
        "has committed.\n"
        "- `cockpit policy owner PATH` names a file's module and the guidance to read first.\n"
        "- Orchestration is risk-based: `cockpit policy risk` gives the risk of the change surface, and the profile.\n"
        f"{profiles}"
        "- When there is a choice, order the decisions by what depends on what, and weigh at most five options "
        "that really differ.\n"
        "- Give a counterargument only where a finding rests on judgment.\n"
    )


def _verdict_rules(agent: str, fields: Sequence[str], platform: str) -> str:
    owed = "".join(f"- `{key}`" + (f": {SHAPES[key][1]}\n" if key in SHAPES else "\n") for key in fields)
    return (
        f"## Verdict\n\n{_HANDING_IN[platform]}\n\n"
        f"- `agent`: `{agent}`\n- `verdict`: `ready`, `not-ready` or `blocked`\n- `task_id`: the task's id\n"
        f"- `revision`: what `cockpit policy revision` prints after your last edit\n{owed}\n"
        "A `blocked` verdict needs only the first four, and a `reason`.\n"
    )


def _printable(text: str) -> str:
    """The text with a replacement mark for each character that YAML, TOML or UTF-8 could not hold."""
    return _UNPRINTABLE.sub("\ufffd", text)


def _scalar(value: Any) -> str:
    """A value in JSON syntax, which is also valid YAML and TOML."""
    return json.dumps(value == "true" if value in ("true", "false") else value, ensure_ascii=False)


def _mark(source: str, *inputs: object) -> dict[str, Any]:
    source_hash = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
    return {"generated_from": source, "source_hash": source_hash, "generator_version": VERSION, "do_not_edit": True}


def _json(value: Mapping[str, Any]) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _variant(platform: str, agent: Agent, settings: dict[str, Any], prompt: str) -> tuple[str, str]:
    mark = _mark(agent.path, agent.description, prompt, settings)
    as_markdown = settings.pop("format", "").lower() == "md"
    if platform == "claude" and isinstance(settings.get("tools"), list):
        settings["tools"] = ", ".join(map(str, settings["tools"]))
    head = {"name": agent.name, "description": agent.description, **settings}
    if platform == "codex":
        # Codex refuses keys that it does not know, so the mark is in comments.
        lines = [f"# {key}: {_scalar(value)}\n" for key, value in mark.items()]
        lines += (f"{key} = {_scalar(value)}\n" for key, value in head.items())
        escaped = prompt.replace("\\", "\\\\").replace('"""', '\\"' * 3)
        return f".codex/agents/{agent.name}.toml", f'{"".join(lines)}developer_instructions = """\n{escaped}"""\n'
    if platform == "claude" or as_markdown:
        front = "".join(f"{key}: {_scalar(value)}\n" for key, value in (head | mark).items())
        path = f".claude/agents/{agent.name}.md" if platform == "claude" else f".agents/agents/{agent.name}/agent.md"
        return path, f"---\n{front}---\n\n{prompt}"
    custom: dict[str, Any] = {"systemPromptSections": [{"title": "Instructions", "content": prompt}]}
    if tools := head.pop("tools", None):
        custom["toolNames"] = tools if isinstance(tools, list) else [each.strip() for each in str(tools).split(",")]
    return f".agents/agents/{agent.name}/agent.json", _json({**head, **mark, "config": {"customAgent": custom}})


def render(registry: Registry, agents: Sequence[Agent], platforms: Platforms) -> dict[str, str]:
    """Each generated path with its text. The same sources always give the same bytes."""
    files = {}
    for agent in agents:
        for platform in PLATFORMS:
            parts = [f"{agent.body}\n", shared_rules()]
            if agent.name in registry.agents:
                parts.append(_verdict_rules(agent.name, registry.agents[agent.name], platform))
            path, text = _variant(platform, agent, platforms.settings(platform, agent.name), "\n".join(parts))
            files[path] = _printable(text)
    if agents:
        handler = {"type": "command", "command": "cockpit policy hook antigravity"}
        hooks = {"harness-policy": {"PreToolUse": [{"matcher": _GATED_TOOLS, "hooks": [handler]}]}}
        files |= {PLUGIN_FILE: _json({"name": "harness-policy", **_mark(AGENTS, hooks)}), HOOKS_FILE: _json(hooks)}
    return files


def _mark_in(files: Mapping[str, str], path: str) -> dict[str, str]:
    """The generated-file mark of a file.

    That of `hooks.json`, which allows no extra keys, is in the plugin's manifest.
    """
    text = files.get(PLUGIN_FILE if path == HOOKS_FILE else path, "")
    if path.endswith(".md") and text.startswith("---\n"):
        text = text.partition("\n---")[0]
    mark = {key: value.strip() for key, value in reversed(_MARK.findall(text))}
    return mark if {"generated_from", "do_not_edit"} <= mark.keys() else {}


class Generated(Value):
    path: str
    state: str

    @property
    def finding(self) -> Finding | None:
        if self.state == CURRENT:
            return None
        if self.state == FOREIGN:
            return warning("cannot-verify", f"cannot verify {self.path}: {_WHY[FOREIGN]}", self.path)
        return error(f"agent-{self.state}", f"{self.state} {self.path}: {_WHY[self.state]}", self.path)


def drift(wanted: Mapping[str, str], found: Mapping[str, str]) -> Iterator[Generated]:
    """The state of each generated file. A person's own file, which no source generates, is ignored."""
    for path in sorted({*wanted, *found}):
        mark = _mark_in(found, path)
        if path not in found:
            state = MISSING
        elif found[path] == wanted.get(path):
            state = CURRENT
        elif not mark:
            state = UNMARKED if path in wanted else ""
        elif not mark.get("generator_version", "").startswith(_OURS):
            state = FOREIGN
        elif path not in wanted:
            state = ORPHANED
        else:
            state = EDITED if mark == _mark_in(wanted, path) else STALE
        if state:
            yield Generated(path=path, state=state)
