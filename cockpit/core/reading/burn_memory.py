"""Keeps each dispatch's burn, so that a task's total survives the clean-up of old transcripts."""

import os
from contextlib import suppress

from pydantic import ValidationError

from ....models.activity import Activity, TranscriptGap
from ....models.burn import AgentLedger, Dispatch
from ...workspace.store import Store, StoreError

_TOPIC = "burn.dispatches"
# The stored fields of a dispatch. Fields may be added, but none may change its meaning.
_KEPT = {
    *("id", "parent", "name", "description", "prompt", "agent_type", "dispatched_by", "transcripts"),
    *("cache_read", "calls", "started", "last_active", "by_minute", "usage", "ended"),
}


class BurnMemory:
    """Saves dispatches in the store and restores them. For one thread at a time."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[str, Dispatch] | None = None
        self._revived: dict[str, Dispatch] = {}

    def _load(self) -> dict[str, Dispatch]:
        known = {}
        with suppress(StoreError):
            for name, saved in self._store.recall(_TOPIC).items():
                with suppress(ValidationError):
                    known[name] = Dispatch(**saved)
        return known

    def completed(self, ledger: AgentLedger) -> AgentLedger:
        """The ledger plus the stored dispatches whose transcripts are gone.

        An existing transcript wins over the store.
        """
        known = self._known = self._load() if self._known is None else self._known
        live = {dispatch.id: dispatch for dispatch in ledger.dispatches}
        # A parent's file can hold copies of some of a deleted subagent's calls, and must not lower its total.
        shrunk = (old for name, old in known.items() if name not in live or live[name].calls < old.calls)
        gone = {old.id: old for old in shrunk if old.transcripts and not all(map(os.path.exists, old.transcripts))}
        changed = {name: new for name, new in live.items() if name not in gone and _differs(new, known.get(name))}
        with suppress(StoreError):
            self._store.remember(_TOPIC, {name: new.model_dump(include=_KEPT) for name, new in changed.items()})
            known.update(changed)
        # Its activity is not stored, so mark a gap: no claim may be refuted for lack of a run.
        forgotten = {"cleaned_up": True, "activity": Activity(gaps=(TranscriptGap("its transcript has been deleted"),))}
        self._revived = {
            name: self._revived.get(name) or old.model_copy(update=forgotten) for name, old in gone.items()
        }
        return (
            ledger.model_copy(update={"found": True, "dispatches": (*(live | self._revived).values(),)})
            if gone
            else ledger
        )


def _differs(new: Dispatch, old: Dispatch | None) -> bool:
    return new is not old and (old is None or any(getattr(new, name) != getattr(old, name) for name in _KEPT))
