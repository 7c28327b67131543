"""superpowers' part of the demo: a plan whose third task is blocked until the lead rules."""

from collections.abc import Sequence

from ...api import DemoAgent, Scene, Stage
from . import SDD

_PLAN, _RUN = "docs/superpowers/plans/vouchers.md", f"{SDD}/vouchers"
_LEDGER = f"{_RUN}/progress.md"
_TASKS = {
    1: ("Issue a voucher with a balance", "issuing.py"),
    2: ("Spend part of a balance", "spend.py"),
    3: ("Expire old vouchers", "expiry.py"),
    4: ("Show the balance on the receipt", "receipt.py"),
}
_SPEND = "def spend(balance, price):\n    paid = {}\n    return balance - paid, price - paid\n"


def _slice(task: int) -> str:
    title, file = _TASKS[task]
    return f"### Task {task}: {title}\n\n**Files:**\n- Create: `shop/vouchers/{file}`\n\n- [ ] Write the test\n"


def _commit(stage: Stage, message: str, **files: str) -> str:
    stage.minutes_ago -= 8
    for name, code in files.items():
        stage.write(f"shop/vouchers/{name}.py", code)
    return stage.commit(message, "shop/vouchers")[:7]


def _lay_history(stage: Stage) -> None:
    stage.minutes_ago = 100
    stage.write(_PLAN, "# Vouchers Implementation Plan\n\n" + "\n".join(map(_slice, _TASKS)))
    start = stage.commit("Plan vouchers", _PLAN)[:7]
    first = _commit(stage, "Issue vouchers", issuing='def issue(cents):\n    return {"balance": cents}\n')
    second = _commit(stage, "Spend a balance", spend=_SPEND.format("price"), money="CENTS = 100\n")
    fixed = _commit(stage, "Never overdraw a voucher", spend=_SPEND.format("min(balance, price)"))
    stage.write(f"{SDD}/.gitignore", "*\n")
    stage.write(
        _LEDGER,
        f"""
        # SDD ledger — plan: {_PLAN}
        Task 1: complete (commits {start}..{first}, review clean)
        Task 1: minor (deferred): a voucher of zero cents can be issued
        Task 2: fix round 1/5 (1 addressed, 0 open — a voucher could be overdrawn; commits {second}..{fixed})
        Task 2: Ruling: balances stay in cents — prices already are — one migration if we add currencies
        Task 2: complete (commits {first}..{fixed}, review clean)
        """,
    )


def _implement(stage: Stage, task: int, status: str | None) -> None:
    stage.write(f"{_RUN}/task-{task}-brief.md", _slice(task))
    worker = stage.session.dispatch(f"vouchers-impl-{task}", f"Implement {_RUN}/task-{task}-brief.md.")
    worker.uses("Read", {"file_path": str(stage.root / _PLAN)}, cache_read=410_000 + 90_000 * task)
    if status:
        stage.write(f"{_RUN}/task-{task}-report.md", f"# Task {task} report\n\n**Status:** {status}\n")
        worker.says(status)


def _controller(stage: Stage) -> DemoAgent:
    yield lambda: "Task 3: Ruling" in stage.read(_LEDGER) or "Task 3: parked" in stage.read(_LEDGER)
    yield 4
    stage.append(_LEDGER, "Task 3: dispatched again, with the ruling\n")
    stage.write(f"{_RUN}/task-3-report.md", "# Task 3 report\n\nAt work again.\n")
    _implement(stage, 3, None)


def _set_up(stage: Stage) -> Sequence[DemoAgent]:
    for task, minutes, status in ((1, 95, "DONE"), (2, 86, "DONE"), (3, 9, "BLOCKED")):
        stage.minutes_ago = minutes
        _implement(stage, task, status)
    stage.append(_LEDGER, "Task 3: BLOCKED — the plan expires vouchers after a year, and the terms promise five\n")
    return (_controller(stage),)


SCENE = Scene(_lay_history, _set_up)
