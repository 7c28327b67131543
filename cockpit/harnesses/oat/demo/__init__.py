"""OAT's part of the demo: a brief that is ready to promote, and a small quick project.

Once the history is laid, its agents write only their journals: other scenes' guards watch the same tree.
"""

from collections.abc import Sequence
from datetime import UTC, datetime

from .....models.oat.scopes import DEFAULT_ROOT, JOURNAL, PLAN, STATE
from ....api import DemoAgent, DemoTranscript, Scene, Stage
from . import files
from .goal import lay_goal, note_progress

SEARCH, AUDIT = f"{DEFAULT_ROOT}/search-v2", f"{DEFAULT_ROOT}/licence-audit"
_RANKING_NOTES = (
    "Tried stock as a weight: it lifts poor matches, so it only breaks ties.",
    "The right product comes first for 17 of the 20 commonest queries.",
    "19 of 20 now; asked for an early review of the weights.",
)
# The task that closes, what it found, and the heading that opens next.
_AUDIT_STEPS = (
    (
        "p01-t02",
        "Two fonts and one icon set.",
        "## Phase 2: Judge\n\n### Task p02-t01: Check each licence against the policy",
    ),
    ("p02-t01", "All three allow it; the icons ask for credit.", "### Task p02-t02: Check the product photos"),
    ("p02-t02", "All are the shop's own.", "### Task p02-t03: Draft the notices page"),
)


def _today(stage: Stage) -> str:
    return datetime.fromtimestamp(stage.now, UTC).date().isoformat()


def _lay_history(stage: Stage) -> None:
    stage.minutes_ago = 600
    stage.write(f"{SEARCH}/{STATE}", files.BRIEF_STATE)
    stage.write("shop/search/__init__.py", '"""Product search."""\n')
    commits = {"start": stage.commit("chore(oat): start search-v2", SEARCH, "shop/search")}
    for name, message, file, code in files.COMMITS:
        stage.minutes_ago -= 100
        stage.write(f"shop/search/{file}", code)
        commits[name] = stage.commit(message, "shop/search")
    stage.minutes_ago = 180
    stage.write(f"{SEARCH}/{PLAN}", files.BRIEF.format(date=_today(stage), **commits))
    stage.write(f"{SEARCH}/{JOURNAL}", files.BRIEF_JOURNAL.format(**commits))
    stage.commit("chore(oat): record search-v2 up to p03-t01", SEARCH)
    stage.minutes_ago = 120
    stage.write(f"{AUDIT}/{STATE}", files.QUICK_STATE)
    stage.write(f"{AUDIT}/{PLAN}", files.QUICK_PLAN)
    stage.write(f"{AUDIT}/{JOURNAL}", files.QUICK_JOURNAL)
    stage.commit("chore(oat): start licence-audit", AUDIT)
    lay_goal(stage)


def _is_still_a_brief(stage: Stage) -> bool:
    return "oat_workflow_mode: brief" in stage.read(f"{SEARCH}/{STATE}")


def _ranker(stage: Stage, worker: DemoTranscript) -> DemoAgent:
    for note in _RANKING_NOTES:
        yield 40
        if not _is_still_a_brief(stage):
            return
        worker.uses("Bash", {"command": "python3 -m shop.search.rank --top 20"}, note, cache_read=150_000)
        stage.replace(f"{SEARCH}/{JOURNAL}", "\n## Phase p04:", f"- {note}\n\n## Phase p04:")
    yield 40
    if _is_still_a_brief(stage):
        received = f"| p03 | code | received | {_today(stage)} | reviews/p03-review.md | - | manual |"
        stage.replace(f"{SEARCH}/{PLAN}", "| p03 | code | pending | - | - | - | - |", received)
        stage.write(f"{SEARCH}/reviews/p03-review.md", files.REVIEW)


def _auditor(stage: Stage) -> DemoAgent:
    journal = f"{AUDIT}/{JOURNAL}"
    for task, found, heading in _AUDIT_STEPS:
        yield 30
        stage.replace(journal, "**Status:** in_progress\n", f"**Status:** completed\n\n{found}\n")
        yield 20
        following = heading.rpartition("Task ")[2].partition(":")[0]
        stage.append(journal, f"\n{heading}\n\n**Status:** in_progress\n")
        stage.replace(journal, f"oat_current_task_id: {task}", f"oat_current_task_id: {following}")


def _set_up(stage: Stage) -> Sequence[DemoAgent]:
    stage.minutes_ago = 12
    worker = stage.session.dispatch("search-v2-p03", f"Carry out p03-t02 of {SEARCH}.")
    for minutes in range(11, 1, -1):
        stage.minutes_ago = minutes
        worker.uses("Read", {"file_path": str(stage.root / "shop/search/rank.py")}, cache_read=140_000)
    note_progress(stage)
    return _ranker(stage, worker), _auditor(stage)


SCENE = Scene(_lay_history, _set_up)
