"""The workers' track record, from the action log and the board."""

from collections.abc import Iterator, Sequence

from ....models.freeharness.detail import TaskDetail
from ....models.freeharness.report import read_report
from ....models.freeharness.standing import State
from ....models.freeharness.trials import fix_rounds, survived
from ....models.track_record import Trial
from ...api import ActionOutcome, Document, Item, Key
from ...workspace.store import Store
from .actions import Evaluate

_UNKNOWN = "unknown"


def _first_claims(store: Store) -> dict[Key, bool]:
    """Whether each task's first judged claim was upheld, from the file as the log saved it at the time."""
    found: dict[Key, bool] = {}
    for entry in store.log():
        if entry.action == Evaluate.name and entry.outcome is ActionOutcome.DONE and entry.key not in found:
            [edit] = store.plan_of(entry).edits
            stood = survived(read_report(Document.decode(edit.path, edit.after or b"")), entry.record or "")
            if stood is not None:
                found[entry.key] = stood
    return found


def trials_of(items: Sequence[Item], store: Store) -> Iterator[Trial]:
    claims = _first_claims(store)
    for item in items:
        if isinstance(detail := item.detail, TaskDetail):
            done = detail.state is State.DONE
            yield Trial(
                tier=detail.brief.tier or "untagged",
                task_class=detail.brief.task_class,
                survived=claims.pop(item.key, None),
                rounds=fix_rounds(detail.standing.review) if done else None,
                burn=item.burn.cache_read if done and item.burn else None,
            )
    # Tasks whose briefs are gone.
    yield from (Trial(_UNKNOWN, _UNKNOWN, stood) for stood in claims.values())
