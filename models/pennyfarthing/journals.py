"""All that was read of one install."""

from dataclasses import dataclass, field
from functools import cached_property

from ..board import Item
from ..document import Source
from .agent_files import AgentFile
from .conversations import Conversations
from .story import SessionFile, Story
from .waiting import InstalledAgents
from .workflows import AGENTS, Workflows

HARNESS = "pennyfarthing"
# Each with the id of its story.
SessionFiles = tuple[tuple[str, Source[SessionFile]], ...]


@dataclass(frozen=True)
class Stories:
    """A set of session files. It is reused while unchanged, with its cached results."""

    files: SessionFiles
    workflows: Workflows
    archived: bool
    # By the root and the live ids, which take the plain names.
    items: dict[tuple[str, frozenset[str]], list[Item]] = field(default_factory=dict, compare=False)

    @cached_property
    def stories(self) -> list[Story]:
        return [Story(name, source, self.workflows, self.archived) for name, source in self.files]


@dataclass(frozen=True)
class Journals:
    live: Stories
    archive: Stories
    agents: tuple[tuple[str, Source[AgentFile]], ...]
    registered: tuple[tuple[str, str], ...]
    prefix: str
    version: str | None
    # The tags that the install's own guide lists.
    listed_tags: frozenset[str]
    # The time of a file that set-up writes; None if there is none.
    set_up: float | None
    conversations: Conversations = field(compare=False)

    @cached_property
    def installed(self) -> InstalledAgents:
        owners = (phase.owner for story in self.live.stories for phase in story.workflow.phases if phase.owner)
        return InstalledAgents(frozenset((*AGENTS, *owners)), self.prefix, dict(self.registered))
