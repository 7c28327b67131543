"""Where Pennyfarthing keeps its files."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from ....models.pennyfarthing.agent_files import AgentFile, listed_tags, parse_agent
from ....models.pennyfarthing.conversations import Conversations
from ....models.pennyfarthing.history import name_in
from ....models.pennyfarthing.journals import Journals, SessionFiles, Stories
from ....models.pennyfarthing.story import SessionFile, story_id
from ....models.pennyfarthing.workflows import Workflows, whole_number
from ....models.wording import uncoloured
from ...api import Document, Files, Source
from . import ARCHIVES, HOME, LIVE

T = TypeVar("T")

# In the order of look-up. The last is Pennyfarthing's own repository.
_INSTALLS = (f"{HOME}/project", HOME, "pennyfarthing-dist")
_TAG_GUIDES = ("guides/taxonomy/xml-tags.md", "guides/xml-tags.md", "guides/XML-TAGS.md")
_MANIFESTS = (f"{HOME}/init-manifest.json", f"{HOME}/manifest.json")
_PREFIXED = (".claude/commands/pf-dev.md", ".claude/skills/pf-dev", f"{HOME}/commands/pf-dev.md")
_PLAIN = (".claude/commands/dev.md", f"{HOME}/commands/dev.md")
_FIRST_KNOWN_WITH_PREFIX = 13
_VERSION = re.compile(r'"pf_version"\s*:\s*"([^"]{1,40})"')


def _unparsed(document: Document) -> Document:
    return document


def _agent_name(document: Document) -> str | None:
    return name_in(uncoloured(document.text))


def _version(document: Document) -> str | None:
    return found[1] if (found := _VERSION.search(document.text)) else None


def _workflow_files(files: Files) -> Iterator[tuple[str, Source[Document]]]:
    for folder in (f"{install}/workflows" for install in _INSTALLS):
        paths = [(name.removesuffix(".yaml"), name) for name in files.names(folder) if name.endswith(".yaml")]
        paths += [(name, f"{name}/workflow.yaml") for name in files.folders(folder)]
        for name, path in paths:
            if (source := files.load(f"{folder}/{path}", _unparsed)).exists:
                yield name.lower(), source


def _sessions(files: Files, folders: Sequence[str], *, archived: bool) -> SessionFiles:
    found = (
        (story, files.load(f"{folder}/{name}", SessionFile.read))
        for folder in folders
        for name in files.names(folder)
        if (story := story_id(name, archived=archived))
    )
    return tuple(each for each in found if each[1].exists)


def _agent_files(files: Files) -> tuple[tuple[str, Source[AgentFile]], ...]:
    paths: dict[str, str] = {}
    for folder in (f"{install}/agents" for install in _INSTALLS):
        for name in files.names(folder):
            if name.endswith(".md") and name.lower() != "readme.md":
                paths.setdefault(name.removesuffix(".md"), f"{folder}/{name}")
    return tuple((name, source) for name, path in paths.items() if (source := files.load(path, parse_agent)).exists)


def _prefix(files: Files, version: str | None) -> str:
    if any(map(files.exists, _PREFIXED)):
        return "pf-"
    is_recent = (whole_number((version or "").partition(".")[0]) or 0) >= _FIRST_KNOWN_WITH_PREFIX
    return "pf-" if is_recent and not any(map(files.exists, _PLAIN)) else ""


def _kept(new: T, old: T | None) -> T:
    """The old value if it equals the new one, so that its cached results are reused."""
    return old if old is not None and old == new else new


def read_journals(files: Files, previous: Journals | None) -> Journals:
    workflows = _kept(Workflows(tuple(_workflow_files(files))), previous.live.workflows if previous else None)
    registered = (
        (name, files.load(f"{LIVE}/agents/{name}", _agent_name).value) for name in files.names(f"{LIVE}/agents")
    )
    manifests = [files.load(path, _version) for path in _MANIFESTS]
    guides = [files.load(f"{install}/{path}", listed_tags) for install in _INSTALLS for path in _TAG_GUIDES]
    version = manifests[0].value
    live = _sessions(files, [LIVE], archived=False)
    # An archive holds thousands of files, so it is read again only when one of its folders changes.
    archive: SessionFiles = files.part(ARCHIVES, lambda _last: _sessions(files, ARCHIVES, archived=True))
    return Journals(
        live=_kept(Stories(live, workflows, archived=False), previous.live if previous else None),
        archive=_kept(Stories(archive, workflows, archived=True), previous.archive if previous else None),
        agents=_agent_files(files),
        registered=tuple((session, agent) for session, agent in registered if agent),
        prefix=_prefix(files, version),
        version=version,
        listed_tags=frozenset(tag for guide in guides for tag in guide.value or ()),
        set_up=max(
            filter(None, [each.modified for each in manifests] + [each.modified for each in guides]), default=None
        ),
        conversations=previous.conversations if previous else Conversations(),
    )
