"""The evals adapter."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ....models.evals.items import RUN, run_item, scenario_item
from ....models.evals.measurement import Measurement
from ...api import Action, Adapter, EvidenceContext, Files, Item, ItemContext
from .actions import GradeRubric
from .results import measured_for_the_board, scenario_folders
from .saved_runs import SavedRuns, read_kept

if TYPE_CHECKING:
    import click

    from ...api import Scene, View

Measured = Mapping[str, Measurement | str]


class Journals(NamedTuple):
    kept: SavedRuns
    # Only their folders: a scenario can hold thousands of files, too many to read for the first frame.
    scenarios: tuple[str, ...]


class Evals(Adapter[Journals, Measured]):
    def read(self, files: Files, previous: Journals | None) -> Journals:
        return Journals(read_kept(files), scenario_folders(files))

    def gather(self, journals: Journals, context: EvidenceContext) -> Measured:
        return measured_for_the_board(context.workspace.root, journals.scenarios, context.workspace.locations.cache)

    def items(self, journals: Journals, evidence: Measured | None, context: ItemContext) -> Iterable[Item]:
        runs = [run_item(source, journals.kept.grades, context.root) for source in journals.kept.runs.values()]
        scenarios = (scenario_item(folder, (evidence or {}).get(folder), context.root) for folder in journals.scenarios)
        return [*sorted(runs, key=lambda item: -(item.updated or 0)), *scenarios]

    def views(self, item: Item) -> "Sequence[View]":
        from ....widgets.evals import runs, scenarios

        return runs.VIEWS if item.key.kind == RUN else scenarios.VIEWS

    def actions(self) -> Sequence[Action]:
        return (GradeRubric(),)

    def commands(self) -> "Sequence[click.Command]":
        from .commands import evals

        return (evals,)

    def scene(self) -> "Scene":
        from .demo import SCENE

        return SCENE


ADAPTER = Evals()
