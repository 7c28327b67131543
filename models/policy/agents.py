"""Reads the canonical agents: their sources, and each platform's settings."""

import re
from collections.abc import Iterator
from typing import Any

from ..document import Document
from ..findings import Finding, error, warning
from ..frontmatter import read_frontmatter
from ..markdown import Markdown, plain
from ..value import Value
from ..yaml_data import BadData
from .data import located_settings, shown
from .registry import ID_RULE, is_id

AGENTS = ".harness/agents"
PLATFORMS_FILE = ".harness/project/platforms.yaml"
PLATFORMS = ("claude", "codex", "antigravity")
MARK_KEYS = ("generated_from", "source_hash", "generator_version", "do_not_edit")
_RESERVED = ("name", "description", "developer_instructions", "config", *MARK_KEYS)


class Agent(Value):
    path: str
    name: str
    description: str = ""
    body: str = ""
    findings: tuple[Finding, ...] = ()


def read_agent(document: Document) -> Agent:
    """Reads an agent, which is named after its file. Without a description, its first line is used."""
    path, page = document.path, Markdown(document.text, frontmatter=True)
    name, front = path.rpartition("/")[2].removesuffix(".md"), read_frontmatter(page, path)
    body, findings = page.text(page.frontmatter_end + 1, page.end).strip(), list(front.problems)
    if not is_id(name):
        findings.append(error("bad-agent", f"an agent's file must be named with {ID_RULE}", path))
    if not body:
        findings.append(error("bad-agent", "it holds no instructions", path, 1))
    for key in front.values:
        if key != "description" and (key, front.text(key)) != ("name", name):
            why = "the file's name is the agent's" if key == "name" else "set it in platforms.yaml"
            findings.append(warning("unknown-key", f"{key} is not rendered: {why}", path, front.lines[key]))
    description = front.text("description") or plain(body.partition("\n")[0][:300].lstrip("# ")) or name
    return Agent(path=path, name=name, description=description, body=body, findings=tuple(findings))


class Platforms(Value):
    # For each platform, the settings of every agent, and under `agents` those of single ones.
    tables: dict[str, dict[str, Any]] = {}  # noqa: RUF012
    findings: tuple[Finding, ...] = ()

    def settings(self, platform: str, agent: str) -> dict[str, Any]:
        shared = dict(self.tables.get(platform, {}))
        own = shared.pop("agents", {}).get(agent, {})
        return {**shared, **own}


def read_platforms(document: Document) -> Platforms:
    path = document.path
    try:
        located = located_settings(document.text)
        if not isinstance(located.data, dict | None):
            raise BadData("it must map platforms to their settings")
        tables = {name: table or {} for name, table in (located.data or {}).items() if name in PLATFORMS}
        for name, table in tables.items():
            for cause, route in _faults(table, (name,)):
                raise BadData(cause, located.line(*route))
    except BadData as problem:
        return Platforms(findings=(error("bad-platforms", str(problem), path, problem.line),))
    unknown = (
        warning("unknown-key", f"{shown(key)} is none of {', '.join(PLATFORMS)}", path, located.line(key))
        for key in located.data or ()
        if key not in (*PLATFORMS, "version")
    )
    return Platforms(tables=tables, findings=tuple(unknown))


def _faults(table: Any, route: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    if not isinstance(table, dict):
        yield f"{route[-1]} must be a mapping", route
        return
    for key, value in table.items():
        if key == "agents" and len(route) == 1 and isinstance(value, dict):
            yield from (fault for name, own in value.items() for fault in _faults(own, (*route, key, name)))
        elif key in (*_RESERVED, "agents") or not re.fullmatch(r"[A-Za-z][\w-]*", key, re.ASCII):
            yield f"{shown(key)} cannot be set this way", (*route, key)
        elif key == "format" and (route[0] != "antigravity" or str(value).lower() not in ("json", "md")):
            yield "only antigravity has a format, and it is json or md", (*route, key)
        elif not all(isinstance(each, str | int) for each in (value if isinstance(value, list) else [value])):
            yield f"{key} must be a text, a whole number, a boolean or a list of those", (*route, key)
