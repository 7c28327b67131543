"""The evals adapter."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from harness_cockpit.cockpit.api import Action, Adapter, EvidenceContext, Files, Item, ItemContext
from harness_cockpit.cockpit.harnesses.evals.actions import GradeRubric
from harness_cockpit.cockpit.harnesses.evals.results import measured_for_the_board, scenario_folders
from harness_cockpit.cockpit.harnesses.evals.saved_runs import SavedRuns, read_kept
from harness_cockpit.models.evals.items import RUN, run_item, scenario_item
from harness_cockpit.models.evals.measurement import Measurement

if TYPE_CHECKING:
    import click

    from harness_cockpit.cockpit.api import Scene, View

Measured = Mapping[str, Measurement | str]


class Journals(NamedTuple):
    kept: SavedRuns
    # Only their folders: a scenario can hold thousands of files, which are no business of the first frame.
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
        from harness_cockpit.widgets.evals import runs, scenarios

        return runs.VIEWS if item.key.kind == RUN else scenarios.VIEWS

    def actions(self) -> Sequence[Action]:
        return (GradeRubric(),)

    def commands(self) -> "Sequence[click.Command]":
        from harness_cockpit.cockpit.harnesses.evals.commands import evals

        return (evals,)

    def scene(self) -> "Scene":
        from harness_cockpit.cockpit.harnesses.evals.demo import SCENE

        return SCENE


ADAPTER = Evals()
