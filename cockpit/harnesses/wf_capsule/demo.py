"""The capsules' part of the demo: one task at work, and one that was closed before its gate."""

import json
from collections.abc import Sequence

from ....models.wf_capsule.vocabulary import PLAN, PROGRESS, STATE, TASKS
from ....models.wording import instant
from ...api import DemoAgent, DemoSession, DemoTranscript, Scene, Stage

GIFTS, KEYS = f"{TASKS}/task-add-gift-wrap", f"{TASKS}/task-rotate-keys"
_CODE = "shop/gifts/wrap.py"
# Role, objective, what it returns, and the phase meanwhile.
_STEPS = (
    ("planner", "Split the work", "Two steps, one file", "plan"),
    ("implementer", "Price wrapping per parcel", "wrap_price added", "implement"),
    ("verifier", "Check AC-1 and AC-2", "PASS: both prices are right", "verify"),
    ("reviewer", "Review the pricing", "PASS, one remark on naming", "review"),
)
_AT_WORK = 2
_QUESTION = "Should wrapping be free on orders over 100?"


def _write_gifts(stage: Stage, at: int) -> None:
    """Writes the capsule with the steps before `at` done and that one running. After the last, it asks the lead."""
    asks = at == len(_STEPS)
    phase, following = ("review", "Close once the lead has answered") if asks else (_STEPS[at][3], _STEPS[at][1])
    ledger = [
        {"id": f"d{n + 1}", "role": role, "status": "running" if n == at else "done", "evidence": result * (n < at)}
        | ({"writeSet": [_CODE]} if role == "implementer" else {})
        for n, (role, _, result, _) in enumerate(_STEPS[: at + 1])
    ]
    names = [f"{role}: {objective}" for role, objective, *_ in _STEPS]
    state = {
        "schemaVersion": 1,
        "taskId": GIFTS.rpartition("/")[2],
        "status": "active",
        "mode": "wf",
        "tier": "standard",
        "phase": phase,
        "updatedAt": instant(stage.now),
        "nextAction": following,
        "activeQuestion": _QUESTION if asks else None,
        "acceptance": ["AC-1 Each parcel costs 3 to wrap", "AC-2 An order with no parcel costs nothing"],
        "queues": {"ready": names[at + 1 :], "running": names[at : at + 1], "blocked": [], "done": names[:at]},
        "dispatchLedger": ledger,
    }
    stage.write(f"{GIFTS}/{STATE}", json.dumps(state, indent=2) + "\n")
    stage.write(
        f"{GIFTS}/{PROGRESS}",
        f"# Gift wrap\n\n## Status\n\n- Phase: {phase.title()}\n- Next: {following}\n- Blocker: none\n\n"
        f"## Heartbeat\n\n- {instant(stage.now)[:10]}: the {_STEPS[at - 1][0]} has returned.\n",
    )


def _lay_history(stage: Stage) -> None:
    stage.minutes_ago = 95
    results = (("verifier", "PASS: old and new cookies both load"), ("reviewer", "PASS on the specification"))
    state = {
        "schemaVersion": 1,
        "taskId": KEYS.rpartition("/")[2],
        "title": "Rotate the session keys",
        "status": "closed",
        "mode": "wf",
        "tier": "full",
        "phase": "closeout",
        "closedAt": instant(stage.now),
        "queues": {"ready": [], "running": [], "blocked": [], "done": ["plan", "rotate", "check", "read through"]},
        "dispatchLedger": [
            *({"id": f"d{n}", "role": r, "status": "done", "evidence": e} for n, (r, e) in enumerate(results, 1)),
            {"id": "d3", "role": "reflector", "status": "skipped", "evidence": "The change looked small"},
        ],
    }
    stage.write(f"{KEYS}/{STATE}", json.dumps(state, indent=2) + "\n")
    stage.write(f"{KEYS}/{PROGRESS}", "# Session keys\n\n## Status\n\n- Phase: Closeout\n- Blocker: none\n")
    stage.write(f"{GIFTS}/{PLAN}", "# Gift wrap\n\n## Goal\n\nOffer gift wrapping at checkout\n")
    stage.write(_CODE, 'def wrap_price(parcels):\n    """In whole euros."""\n    return 3 * parcels\n')
    stage.commit("Price gift wrapping, and close the key rotation", KEYS, GIFTS, _CODE)


def _dispatch(session: DemoSession, step: int) -> DemoTranscript:
    role, objective, *_ = _STEPS[step]
    packet = {
        "Role": role,
        "Objective": f"{objective}, for {GIFTS}",
        "TaskType": "api-backend",
        "ModelTier": "standard",
        "AgentName": f"gift-{role}",
        "Skills": "none",
        "ReadSet": "shop/gifts/",
        "WriteSet": _CODE if role == "implementer" else "none",
        "Forbidden": "all else",
        "AC IDs": "AC-1, AC-2",
        **({} if role == "planner" else {"MaxReturnTokens": "250", "ReturnSchema": "verdict, evidence"}),
    }
    worker = session.dispatch(f"gift-{role}", "\n".join(f"{key}: {value}" for key, value in packet.items()))
    worker.uses("Read", {"file_path": str(session.stage.root / _CODE)})
    return worker


def _controller(stage: Stage, session: DemoSession, worker: DemoTranscript) -> DemoAgent:
    for step in range(_AT_WORK, len(_STEPS)):
        for _ in range(3):
            yield 35
            worker.uses("Read", {"file_path": str(stage.root / _CODE)})
        worker.says(_STEPS[step][2])
        _write_gifts(stage, step + 1)
        if step + 1 < len(_STEPS):
            worker = _dispatch(session, step + 1)


def _set_up(stage: Stage) -> Sequence[DemoAgent]:
    stage.minutes_ago = 110
    session = DemoSession(stage)
    session.lead.hears("/wf Offer gift wrapping at checkout")
    for step in range(_AT_WORK):
        stage.minutes_ago -= 5
        _dispatch(session, step).says(_STEPS[step][2])
    stage.minutes_ago = 2
    session.lead.uses("Write", {"file_path": str(stage.root / GIFTS / STATE)})
    _write_gifts(stage, _AT_WORK)
    worker = _dispatch(session, _AT_WORK)
    return (_controller(stage, session, worker),)


SCENE = Scene(_lay_history, _set_up)
