"""Reads the registry, the agents with their generated files, and the evidence."""

from dataclasses import dataclass

from ....models.policy.agents import AGENTS, PLATFORMS_FILE, Platforms, read_agent, read_platforms
from ....models.policy.evidence import EVIDENCE, VerdictRecord, parse_record, record_of, record_path
from ....models.policy.items import AgentFiles, Journals
from ....models.policy.registry import Registry
from ....models.policy.registry_file import read_registry
from ....models.policy.rendering import HOOKS_FILE, PLUGIN_FILE, drift, render
from ...api import Document, Files, Finding, Journal, error, errors
from . import REGISTRY


def read_journals(files: Files) -> Journals:
    source = files.load(REGISTRY, read_registry)
    journal = Journal(title="Registry", path=REGISTRY, version=source.version)
    registry = source.value or Registry(findings=source.problems or (error("unreadable", "no such file", REGISTRY),))
    if errors(registry.findings):
        return Journals(source=journal, registry=registry)
    records = (
        read_record(files, registry, task, name.removesuffix(".json"))
        for task in files.folders(EVIDENCE)
        for name in files.names(f"{EVIDENCE}/{task}")
        if name.endswith(".json")
    )
    agent_files = read_rendering(files, registry).files
    return Journals(source=journal, registry=registry, agent_files=agent_files, records=tuple(filter(None, records)))


def read_record(files: Files, registry: Registry, task: str, agent: str) -> VerdictRecord | None:
    source = files.load(record_path(task, agent), parse_record)
    if (parsed := source.value or source.problem) is None:
        return None
    record = record_of(registry, task, agent, parsed)
    return record.model_copy(update={"modified": source.modified, "version": source.version})


@dataclass(frozen=True)
class Rendering:
    files: AgentFiles
    wanted: dict[str, str]
    found: dict[str, Document]


def _whole(document: Document) -> Document:
    return document


def agent_paths(files: Files) -> list[str]:
    return [f"{AGENTS}/{name}" for name in files.names(AGENTS) if name.endswith(".md") and name != "README.md"]


def _generated_paths(files: Files) -> list[str]:
    flat = ((".claude/agents", ".md"), (".codex/agents", ".toml"))
    paths = [f"{folder}/{name}" for folder, suffix in flat for name in files.names(folder) if name.endswith(suffix)]
    nested = files.folders(".agents/agents")
    paths += (f".agents/agents/{name}/agent.{suffix}" for name in nested for suffix in ("json", "md"))
    return [*paths, PLUGIN_FILE, HOOKS_FILE]


def read_rendering(files: Files, registry: Registry) -> Rendering:
    sources, settings = (
        [files.load(path, read_agent) for path in agent_paths(files)],
        files.load(PLATFORMS_FILE, read_platforms),
    )
    agents, platforms = [source.value for source in sources if source.value], settings.value or Platforms()
    problems: list[Finding] = [*settings.problems, *platforms.findings]
    problems += (
        problem for source in sources for problem in (source.value.findings if source.value else source.problems)
    )
    wanted = {} if errors(tuple(problems)) else render(registry, agents, platforms)
    on_disk = [files.load(path, _whole) for path in dict.fromkeys((*_generated_paths(files), *wanted))]
    problems += (source.problem for source in on_disk if source.problem and source.path in wanted)
    found = {source.path: source.value for source in on_disk if source.value}
    generated = () if errors(tuple(problems)) else drift(wanted, {path: each.text for path, each in found.items()})
    shown = AgentFiles(generated=tuple(generated), problems=tuple(problems), journals=settings.journal("Platforms"))
    return Rendering(shown, wanted, found)
