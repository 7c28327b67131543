"""The Pennyfarthing adapter."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ....models.idle import CommitTimes, idle_days, woken
from ...api import Adapter, ChangeSet, EvidenceContext, Files, Item, ItemContext, Refused

if TYPE_CHECKING:
    import click

    from ....models.pennyfarthing.journals import Journals
    from ...api import Scene, View


class Evidence(NamedTuple):
    times: CommitTimes
    # When each agent file that is no longer as installed was edited, by path.
    edits: Mapping[str, float]


class PennyfarthingAdapter(Adapter["Journals", Evidence]):
    def read(self, files: Files, previous: "Journals | None") -> "Journals":
        from .reading import read_journals

        return read_journals(files, previous)

    def gather(self, journals: "Journals", context: EvidenceContext) -> Evidence:
        from ...workspace.last_touched import commit_times
        from .edited import edited_agent_files

        times = commit_times(context.git, (source for _, source in journals.live.files))
        return Evidence(times, edited_agent_files(journals, context.git))

    def items(self, journals: "Journals", evidence: Evidence | None, context: ItemContext) -> Iterator[Item]:
        from ....models.pennyfarthing.agent_items import agent_items
        from ....models.pennyfarthing.items import story_items

        times, edits = evidence or (CommitTimes(), {})
        edited = [path for path, at in edits.items() if idle_days(at, context.now) is None]
        yield from agent_items(journals, edited, context.root)
        yield from story_items(journals, context.root, context.ledger, times, context.now)

    def judged(self, item: Item) -> Item:
        return woken(item)

    def diff(self, item: Item) -> ChangeSet:
        is_story = item.key.kind == "story"
        raise Refused("no-diff", "no session is seen to edit code for it" if is_story else "it has no code of its own")

    def commands(self) -> "Sequence[click.Command]":
        from .commands import lint_command

        return (lint_command,)

    def views(self, item: Item) -> "Sequence[View]":
        from ....widgets.pennyfarthing import views_of

        return views_of(item)

    def scene(self) -> "Scene":
        from .demo import SCENE

        return SCENE


ADAPTER = PennyfarthingAdapter()
