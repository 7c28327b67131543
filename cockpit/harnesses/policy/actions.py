"""Rendering the agent files, from the screen or the command line."""

from collections.abc import Sequence
from pathlib import Path

from ...api import (
    Action,
    BadInput,
    Edit,
    Fact,
    Files,
    Item,
    Plan,
    Refused,
    Request,
    Shortcut,
    Tone,
    counted,
    errors,
    listed,
)


def plan_rendering(root: Path) -> Plan:
    """The plan that writes the generated agent files. It has no edits when every file is current."""
    from ....models.policy.agents import AGENTS
    from ....models.policy.rendering import EDITED, FOREIGN, UNMARKED
    from .project import PolicyProject
    from .reading import read_rendering

    rendering = read_rendering(Files(root), PolicyProject.at(root).registry)
    files, wanted, found = rendering.files, rendering.wanted, rendering.found
    if broken := errors(files.problems):
        raise BadInput(str(broken[0]))
    if not files.generated:
        raise Refused("no-agents", f"there is no agent to render in {AGENTS}")
    if unmarked := [each.path for each in files.drifted if each.state == UNMARKED]:
        raise Refused("unmarked", f"nothing was written: no generator's mark is in {listed(unmarked)}; move it away")
    due = [each for each in files.drifted if each.path in wanted or each.state != FOREIGN]
    edits = tuple(
        Edit(
            path=each.path,
            before=found[each.path].raw if each.path in found else None,
            after=wanted[each.path].encode() if each.path in wanted else None,
        )
        for each in due
    )
    lost = {EDITED: "loses the edits that were made in it", FOREIGN: "was made by another renderer, and is replaced"}
    notes = tuple(f"{each.path} {lost[each.state]}" for each in due if each.state in lost)
    removed = sum(edit.after is None for edit in edits)
    summary = f"rendered {counted(len(edits) - removed, 'agent file')}" + f", removed {removed}" * bool(removed)
    return Plan(summary=summary, edits=edits, notes=notes)


class Render(Action):
    name = "policy render"
    title = "Render agent files"
    help = "Render each platform's agent files from .harness/agents."
    argument = "[AGENT-FILES]"
    acts_on = ("policy", "agents")
    shortcuts = (Shortcut("render-agents", "W", "render", "Render the agent files again"),)

    def refusal(self, item: Item) -> Refused | None:
        return Refused("in-sync", "every agent file is current") if item.state == "in-sync" else None

    def facts(self, request: Request) -> Sequence[Fact]:
        plan = self.plan(request)
        verbs = {(True, False): "create", (False, False): "replace", (False, True): "remove"}
        done = [(verbs[edit.before is None, edit.after is None], edit.path) for edit in plan.edits]
        grouped = {verb: [path for own, path in done if own == verb] for verb in verbs.values()}
        facts = [Fact(label=verb, text=listed(paths, 6)) for verb, paths in grouped.items() if paths]
        return [*facts, *(Fact(label="note", text=note, tone=Tone.ATTENTION) for note in plan.notes)]

    def plan(self, request: Request) -> Plan:
        plan = plan_rendering(request.workspace.root)
        if not plan.edits:
            raise Refused("in-sync", "there is nothing to render")
        return plan
