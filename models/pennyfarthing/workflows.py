"""Workflows: the phases, and who owns each. The project's own YAML comes first, since `tdd` has changed over time."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..document import Document, Source
from ..findings import Finding, warning
from ..yaml_data import BadData, Data, read_yaml, text_of

DEFAULT, SM, REVIEWER, REVIEW, FINISH, APPROVED = "tdd", "sm", "reviewer", "review", "finish", "approved"
AGENTS = (SM, "tea", "dev", REVIEWER, "architect", "pm", "ux-designer", "tech-writer", "orchestrator", "devops", "ba")


class Phase(NamedTuple):
    name: str
    owner: str | None
    # A tandem partner and teammates: they work in the phase by right.
    partners: tuple[str, ...] = ()
    gate: str | None = None


class Workflow(NamedTuple):
    name: str
    phases: tuple[Phase, ...] = ()
    # The one agent of a stepped workflow.
    agent: str | None = None
    most_reworks: int | None = None
    # None for a workflow from the built-in table.
    path: str | None = None

    def phase(self, name: str | None) -> Phase | None:
        return next((phase for phase in self.phases if phase.name == name), None)

    def owner(self, name: str | None) -> str | None:
        if phase := self.phase(name):
            return phase.owner
        if name == APPROVED:
            return SM
        return SM if self.name == "2party-tdd" and not self.path and (name or "").startswith("pr-") else self.agent

    @property
    def review(self) -> Phase:
        """The phase whose verdict decides."""
        by_owner = next((phase for phase in self.phases if phase.owner == REVIEWER), None)
        return self.phase(REVIEW) or by_owner or Phase(REVIEW, REVIEWER)


_PHASED = {
    "tdd tdd-team spdd review-tandem": "setup:sm red:tea green:dev review:reviewer finish:sm",
    "tdd-tandem": "setup:sm red:tea green:dev verify:tea review:reviewer finish:sm",
    "trivial": "setup:sm implement:dev review:reviewer finish:sm",
    "bdd bdd-team bdd-tandem": "setup:sm design:ux-designer red:tea green:dev review:reviewer finish:sm",
    "agent-docs": "setup:sm analyze:orchestrator implement:orchestrator review:tech-writer finish:sm",
    "sdd": "setup:sm red:tea green:dev spec-check:architect verify:tea review:reviewer spec-reconcile:architect "
    "finish:sm",
    "kitchen-sink": "setup:sm analyze:architect plan:pm red:tea green:dev verify:tea review:reviewer accept:pm "
    "finish:sm",
    "patch": "fix:dev",
    "2party-tdd": "setup:sm refine-dev:sm refine-tea:sm red:tea green:dev verify:tea quality-pass:sm review:reviewer "
    "review-fix-tea:tea review-fix-dev:dev review-fix-verify:tea pr-review-respond:dev",
}
_STEPPED = {
    "architect": "architecture research quick-dev quick-spec epics-and-stories project-context",
    "pm": "prd product-brief",
    SM: "release sprint-planning",
    "orchestrator": "git-cleanup",
}
TABLE = {
    name: Workflow(
        name,
        tuple(Phase(pair.partition(":")[0], pair.partition(":")[2]) for pair in phases.split()),
        most_reworks=3 if name == DEFAULT else None,
    )
    for names, phases in _PHASED.items()
    for name in names.split()
} | {name: Workflow(name, agent=agent) for agent, names in _STEPPED.items() for name in names.split()}


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 7 else None


def _at(data: Data, *route: str) -> Data:
    for key in route:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _word(data: Data, *route: str) -> str | None:
    text = text_of(_at(data, *route))
    return text and text.lower()


def _phase(entry: Data, line: int) -> Phase:
    name, team = _word(entry, "name"), _at(entry, "team", "teammates")
    if name is None:
        raise BadData("a phase has no name", line)
    mates = [_word(mate) or _word(mate, "agent") for mate in team] if isinstance(team, list) else []
    partners = tuple(filter(None, (_word(entry, "tandem", "partner"), *mates)))
    return Phase(name, _word(entry, "agent"), partners, _word(entry, "gate", "type"))


def parse_workflow(name: str, document: Document) -> Workflow:
    """Parses a workflow file. Raises `BadData`."""
    yaml = read_yaml(document.text)
    entries, agent = _at(yaml.data, "workflow", "phases"), _word(yaml.data, "workflow", "agent")
    entries = entries if isinstance(entries, list) else []
    if not (entries or agent):
        raise BadData("it has neither workflow.phases nor workflow.agent", yaml.line("workflow"))
    phases = tuple(_phase(entry, yaml.line("workflow", "phases", index)) for index, entry in enumerate(entries))
    caps = (whole_number(_word(entry, "gate", "recovery", "reviewer-verdict", "max_attempts")) for entry in entries)
    return Workflow(name, phases, agent, next(filter(None, caps), None), document.path)


@dataclass(frozen=True)
class Workflows:
    """The project's workflow files, in the order of look-up. Each is parsed only when a story names it."""

    files: tuple[tuple[str, Source[Document]], ...] = ()

    @cached_property
    def _found(self) -> dict[str, tuple[Workflow, tuple[Finding, ...]]]:
        return {}

    def named(self, name: str) -> tuple[Workflow, tuple[Finding, ...]]:
        """The workflow with this name, and its findings. An undefined one has no phases and no owners."""
        if name not in self._found:
            self._found[name] = _first_readable(name, (source for each, source in self.files if each == name))
        return self._found[name]


def _first_readable(name: str, sources: Iterable[Source[Document]]) -> tuple[Workflow, tuple[Finding, ...]]:
    problems: list[Finding] = []
    for source in sources:
        try:
            if source.value is None:
                raise BadData(source.problem.message if source.problem else "it is gone")
            return parse_workflow(name, source.value), tuple(problems)
        except BadData as problem:
            message = f"this {name} workflow is passed over: {problem}"
            problems.append(warning("workflow-unreadable", message, source.path, problem.line))
    return TABLE.get(name, Workflow(name)), tuple(problems)
