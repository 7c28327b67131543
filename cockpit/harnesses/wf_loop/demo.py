"""The loop's part of the demo: a night of cycles on the shop's mailer, one of them too big, and then a checkpoint.

Once the history is laid it writes only its journal, so the cycles that run live change no code.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import cycle

from ....models.wf_loop.items import JOURNAL, PLAN, STOP
from ...api import DemoAgent, DemoSession, Scene, Stage
from . import TASKS

_FOLDER = f"{TASKS}/auto"
_JOURNAL = f"{_FOLDER}/{JOURNAL}"
_HEADER = "# WF-AUTO Progress\n\n## Status: ACTIVE\n\n- Goal: Make order emails dependable\n"
_SCORES = "Impact=4, Evidence=4, Fit=4, Timing=3, Cost/Risk=4 (Total=19/25 ✓)"
# Source, finding, module, lines committed, and what came of it.
_NIGHT = (
    ("internal (angle: correctness)", "A blank address crashes the sender", "address", 0, "CONFIRMED"),
    ("internal (angle: robustness)", "A mail server timeout loses the message", "outbox", 0, "CONFIRMED"),
    ("internal (angle: security)", "A line break in a name injects a header", "headers", 0, "CONFIRMED"),
    ("internal (angle: performance)", "Templates are compiled for every mail", "templates", 0, "PARTIAL"),
    ("spark-changelogs", "Pool connections to the mail server", "pool", 0, "REVERTED"),
    ("oracle", "Receipts round each line, not the total", "receipt", 9, "CONFIRMED"),
    ("spark-issues", "Add a plain-text part to each mail", "plain", 14, "NEGLIGIBLE"),
    ("internal (angle: maintainability)", "Bounce codes are scattered", "bounces", 74, "CONFIRMED"),
    ("internal (angle: correctness)", "A retry can send a receipt twice", "retry", 12, "CONFIRMED"),
)
_STRATEGIES = ("failure-first", "breadth", "change-first")
_SCAN = (
    "\nselected: goal/value, correctness/safety\nstrategy: {strategy}\ncoverage: 0.9\nconfidence: 0.85\nfindings: 2\n"
)
_CHECKPOINTS = (2, 7)
_TURNED_DOWN = ("Cache the rendered footer", "Rename the outbox table", "Batch the bounce checks")


def _time(stage: Stage) -> str:
    return f"{datetime.fromtimestamp(stage.now, UTC):%Y-%m-%dT%H:%MZ}"


def _checkpoint(stage: Stage) -> str:
    return (
        f"\n## Intent checkpoint ({_time(stage)}) — State: auto.checkpoint\n\n- Direction: delivery first, then speed\n"
    )


def _record(stage: Stage, number: int, source: str, finding: str, module: str, verdict: str) -> str:
    spark = source.startswith("spark")
    lines = (
        f"\n## Cycle {number} ({_time(stage)}) — State: auto.{'spark' if spark else 'internal'}\n",
        f"- Source: {source}",
        f"- Finding: {finding}",
        f"- Files: shop/mail/{module}.py",
        *[f"- Value Gate scores: {_SCORES}"] * spark,
        f"- Review: PASS ({'two reviewers' if 'security' in source else 'one reviewer'})",
        f"- Verify: PASS ({20 + number} tests)",
        "- Reflector: PASS",
        "- Evidence Ledger:",
        "  - Evidence type: code analysis",
        "  - Expected impact: fewer mails lost, late or wrong",
        "  - Verification method: replay of yesterday's orders",
        f"  - Measured result: {verdict}",
        "- Residual risk: low",
    )
    return "\n".join(lines) + "\n"


def _lay_history(stage: Stage) -> None:
    stage.minutes_ago = 101
    stage.write(_JOURNAL, _HEADER)
    stage.write(f"{_FOLDER}/{PLAN}", "# Plan\n\nDelivery first, then speed.\n")
    for number, (source, finding, module, lines, verdict) in enumerate(_NIGHT, 1):
        stage.minutes_ago = 101 - 11 * number
        stage.append(_JOURNAL, _record(stage, number, source, finding, module, verdict))
        if number > len(_NIGHT) - len(_STRATEGIES):
            stage.append(_JOURNAL, _SCAN.format(strategy=_STRATEGIES[number - len(_NIGHT)]))
        if number in _CHECKPOINTS:
            stage.append(_JOURNAL, _checkpoint(stage))
        if lines:
            code = "".join(f"{module.upper()}_{index} = {index}\n" for index in range(1, lines))
            stage.write(f"shop/mail/{module}.py", f'"""{finding}: fixed."""\n{code}')
            stage.commit(f"wf-auto cycle {number}: {finding.lower()}", "shop/mail", _FOLDER)


def _loop(stage: Stage, session: DemoSession) -> DemoAgent:
    def note(text: str) -> None:
        session.lead.uses("Edit", {"file_path": str(stage.root / _JOURNAL)}, cache_read=120_000)
        stage.append(_JOURNAL, text)

    def is_stopped() -> bool:
        return (stage.root / _FOLDER / STOP).exists()

    def is_answered(number: int) -> bool:
        return is_stopped() or f"answer after cycle {number}" in stage.read(f"{_FOLDER}/{PLAN}")

    for number, finding in zip(range(len(_NIGHT) + 1, 18), cycle(_TURNED_DOWN)):
        yield 60
        if is_stopped():
            note(f"\n## Stopped on request ({_time(stage)}) — State: paused\n")
            yield lambda: not is_stopped()
        note(
            f"\n## Cycle {number} ({_time(stage)}) — State: auto.internal\n\n- Source: internal (angle: performance)\n"
            f"- Finding: {finding}\n- Files: none\n- Review: REJECTED (no gain to measure)\n"
        )
        if number % 5 == 2:
            note(_checkpoint(stage))
            yield partial(is_answered, number)


def _set_up(stage: Stage) -> Sequence[DemoAgent]:
    session = DemoSession(stage)
    stage.minutes_ago = 100
    session.lead.hears("/wf-auto")
    for number, (_, finding, module, _, _) in enumerate(_NIGHT, 1):
        stage.minutes_ago = 101 - 11 * number
        worker = session.dispatch(f"mail-{module}", f"Fix this in the mailer: {finding}.")
        worker.says("Done.", cache_read=180_000)
        session.lead.uses("Edit", {"file_path": str(stage.root / _JOURNAL)}, cache_read=120_000)
    return (_loop(stage, session),)


SCENE = Scene(_lay_history, _set_up)
