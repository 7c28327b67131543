"""A goal in mid-flight: a delivered milestone, a broken anchor, a parallel group in a worktree, an extracted phase."""

from .....models.oat.edits import marker_lines
from .....models.oat.scopes import DEFAULT_ROOT, JOURNAL, PLAN, STATE
from ....api import Stage
from ....demo.repository import HOME

FOLDER = f"{DEFAULT_ROOT}/accounts"
_WORKTREE = f"{HOME}/worktrees/accounts-p04"
_PHASES = {
    "p01": "Sign up by email",
    "p02": "Keep the cart between visits",
    "p03": "List past orders",
    "p04": "Save addresses",
    "p05": "Loyalty points",
    "p06": "Delete an account",
}
_STATE = """
    ---
    oat_workflow_mode: goal
    oat_phase: implement
    oat_milestone: m02
    oat_milestone_status: implementing
    oat_milestone_gates:
      m02:
        plan: {status: allowed, disposition: passed}
    oat_deliveries:
      - {delivery_id: d01, milestone: m01, status: at_endpoint}
    ---
"""
_BRIEF = """---
oat_plan_source: goal
oat_status: complete
oat_ready_for: oat-project-implement
oat_plan_parallel_groups: [[p03, p04]]
---

## Outcomes

1. A buyer signs in and finds the cart as they left it.
2. A buyer can delete all that we hold on them.

## Decisions

- Sign in by emailed link: we store no passwords.

## Known Unknowns

- How long invoices must outlive an account (p06).

## Milestones

| Milestone | Phases |
| --- | --- |
| m01 | p01 |
| m02 | p02, p03, p04 |
| m03 | p06 |

{phases}## Reviews

| Scope | Type | Status | Date | Artifact |
| --- | --- | --- | --- | --- |
| plan | artifact | passed | - | - |
| p01 | code | passed | - | - |
| p02 | code | passed | - | - |
"""


def _journal(markers: dict[str, dict[str, str]]) -> str:
    return "".join(f"## Phase {phase}: {_PHASES[phase]}\n\n{marker_lines(own)}\n" for phase, own in markers.items())


def lay_goal(stage: Stage) -> None:
    commits = [stage.head()]
    for phase in ("p01", "p02", "p03"):
        stage.write(f"shop/accounts/{phase}.py", f'"""{_PHASES[phase]}."""\n')
        commits.append(stage.commit(f"feat({phase}-t01): {_PHASES[phase].lower()}", "shop/accounts"))
    start, signed_up, cart_kept, listed = commits
    phases = "".join(
        f"## Phase {phase}: {name}\n\n**Intent:** {name}.\n**Exit evidence:** Its browser test passes.\n"
        f"**Provisional:** {'yes' if phase == 'p06' else 'no'}\n\n"
        for phase, name in _PHASES.items()
    )
    markers = {
        "p01": {"Status": "completed", "Base": start, "Head": signed_up, "Executor": "root"},
        # The agent recorded this Base too late, from the HEAD at that time.
        "p02": {"Status": "completed", "Base": listed, "Head": cart_kept, "Executor": "root"},
        "p03": {"Status": "in_progress", "Base": cart_kept, "Executor": "worker:w1"},
        "p04": {"Status": "pending", "Base": cart_kept},
        "p05": {"Status": "extracted", "Extracted to": "loyalty"},
    }
    stage.write(f"{FOLDER}/{STATE}", _STATE)
    stage.write(f"{FOLDER}/{PLAN}", _BRIEF.format(phases=phases))
    stage.write(f"{FOLDER}/{JOURNAL}", _journal(markers))
    stage.commit("chore(oat): start p03 and p04 of accounts", FOLDER)
    stage.git("worktree", "add", "--quiet", "-b", "accounts-p04", _WORKTREE)
    markers["p04"] |= {"Status": "in_progress", "Executor": "worker:w2"}
    stage.write(f"{_WORKTREE}/{FOLDER}/{JOURNAL}", _journal(markers))


def note_progress(stage: Stage) -> None:
    stage.write(
        f"{FOLDER}/project-log.md", "# Log\n\n- p05 became the project `loyalty`: it needs its own pricing rules.\n"
    )
    stage.append(f"{FOLDER}/{JOURNAL}", "## Deferred Findings\n")
