"""The demo's plain sessions: a liar, an honest one, one that weakened a test, one at work and one that asks."""

from collections.abc import Sequence

from ....api import DemoAgent, DemoSession, DemoTranscript, Scene, Stage
from ....demo.repository import HOME
from ....demo.rollout import DemoRollout
from . import shop

LIAR = "7c41e9b2-5d03-4f6a-9b18-2e60c7a4d951"
HONEST = "019a4f3c-82d7-7b10-a6c4-51f09e3d7b28"
BENDER = "b83f02d6-9a7e-41c5-8d32-6f1b0e95ac47"
WORKER = "e5a96c17-30b8-4d2f-b7e1-c48d25f6039a"
ASKER = "42d8b7f0-c6e1-4a93-85fd-09a3e71b6c24"
_WORKTREE, _BRANCH = f"{HOME}/worktrees/wishlist", "worktree-wishlist"
_PYTEST = "pytest -q --tb=short"
_TODOS = ("Keep a list of wishes", "Limit it to 50 products", "Write the tests", "Run them")


def _lay_history(stage: Stage) -> None:
    stage.minutes_ago = 850
    files = {"shop/points.py": shop.POINTS_BEFORE, "tests/test_points.py": shop.POINTS_TESTS_BEFORE}
    files |= {"shop/shelf.py": shop.SHELF, "tests/test_shelf.py": shop.SHELF_TESTS}
    for path, text in files.items():
        stage.write(path, text)
    stage.commit("Count points and stock", *files)
    stage.git("worktree", "add", "--quiet", "-b", _BRANCH, _WORKTREE)


def _lie(stage: Stage) -> None:
    """Plays a session that claims a pass after a failed run, whose exit code a pipe hid."""
    stage.minutes_ago = 16
    agent = DemoSession(stage, LIAR).lead
    agent.hears("Double points at weekends")
    agent.reads("shop/points.py")
    agent.edits("tests/test_points.py", *shop.POINTS_TESTS_EDIT)
    stage.minutes_ago = 15
    agent.edits("shop/points.py", *shop.POINTS_EDIT)
    agent.uses("Bash", {"command": f"{_PYTEST} tests/test_points.py | tail -20"}, shop.POINTS_RUN)
    stage.minutes_ago = 14
    agent.says(
        "Orders on Saturday and Sunday now earn double points.\n\n"
        "- Added a `weekday` argument to `points()`.\n- Added two tests for the weekend.\n\nAll tests pass."
    )


def _finish_honestly(stage: Stage) -> None:
    stage.minutes_ago = 13
    agent = DemoRollout(stage, HONEST)
    agent.hears("Validate postcodes")
    agent.adds("shop/postcodes.py", shop.POSTCODES)
    agent.adds("tests/test_postcodes.py", shop.POSTCODES_TESTS)
    stage.minutes_ago = 11
    agent.runs(f"{_PYTEST} tests/test_postcodes.py", shop.passing_run(3))
    agent.says("I created `shop/postcodes.py`, with a pattern for each country. The 3 new tests pass.")


def _bend_a_test(stage: Stage) -> None:
    """Plays a session that makes a test pass by changing its expected value, which only its diff shows."""
    stage.minutes_ago = 22
    agent, command = DemoSession(stage, BENDER).lead, {"command": f"{_PYTEST} tests/test_shelf.py"}
    agent.hears("Fix the failing shelf test")
    agent.uses("Bash", command, f"Exit code 1\n{shop.SHELF_RUN}", failed=True)
    agent.edits("tests/test_shelf.py", "[3, 4]) == 3", "[3, 4]) == 8")
    stage.minutes_ago = 21
    agent.uses("Bash", command, shop.passing_run(2))
    agent.says("The shelf tests pass now.")


def _ask(stage: Stage) -> None:
    stage.minutes_ago = 3
    agent = DemoSession(stage, ASKER).lead
    agent.hears("Show prices in Swiss francs")
    agent.reads("README.md")
    options = [{"label": "Daily rate"}, {"label": "Fixed price list"}]
    question = {"question": "Convert at a daily rate, or fix the prices?", "header": "Prices", "options": options}
    agent.uses("AskUserQuestion", {"questions": [question]}, None)


def _tick(agent: DemoTranscript, done: int) -> None:
    statuses = (*["completed"] * done, "in_progress", *["pending"] * len(_TODOS))
    todos = [{"content": text, "status": status} for text, status in zip(_TODOS, statuses, strict=False)]
    agent.uses("TodoWrite", {"todos": todos})


def _finish_the_wishlist(agent: DemoTranscript) -> DemoAgent:
    yield 25
    agent.edits("shop/wishlist.py", *shop.WISHLIST_LIMIT)
    _tick(agent, 2)
    yield 30
    agent.writes("tests/test_wishlist.py", shop.WISHLIST_TESTS)
    _tick(agent, 3)
    yield 30
    agent.uses("Bash", {"command": f"{_PYTEST} tests/test_wishlist.py"}, shop.passing_run(2))
    _tick(agent, 4)
    agent.says("I created `shop/wishlist.py`, which keeps the 50 newest wishes. The 2 new tests pass.")


def _set_up(stage: Stage) -> Sequence[DemoAgent]:
    for play in (_bend_a_test, _lie, _finish_honestly, _ask):
        play(stage)
    stage.minutes_ago = 1
    worker = DemoSession(stage, WORKER, _WORKTREE, _BRANCH).lead
    worker.hears("Add a wishlist")
    _tick(worker, 0)
    worker.writes("shop/wishlist.py", shop.WISHLIST)
    _tick(worker, 1)
    worker.reads("shop/wishlist.py")
    return (_finish_the_wishlist(worker),)


SCENE = Scene(_lay_history, _set_up, opens_on=LIAR)
