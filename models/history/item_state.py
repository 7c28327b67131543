"""The parts of an item that the history stores. Add fields with defaults, and remove none."""

from pydantic import AliasChoices, Field

from ..board import Item, Need, Progress, Tone, Urgency
from ..findings import Finding, unanswered_errors
from ..value import Value

_MOST_FINDINGS, _LONGEST_TEXT = 20, 400


class ItemState(Value):
    title: str
    state: str
    tone: Tone
    need: Need | None = None
    snoozed: bool = False
    finished: bool = False
    idle: bool = False
    # Its first error that the lead has not answered.
    failure: str = ""
    over: bool = False
    stalled: bool = False
    step: str = ""
    progress: Progress | None = None
    journals: tuple[str, ...] = ()

    @classmethod
    def of(cls, item: Item) -> "ItemState":
        need, failures = item.snooze.need if item.snooze else item.need, unanswered_errors(item.findings)
        finished = item.finished or item.archived
        return cls.model_construct(
            title=item.title[:_LONGEST_TEXT],
            state=item.state,
            tone=item.tone,
            need=need and Need.model_construct(urgency=need.urgency, reason=need.reason[:_LONGEST_TEXT]),
            snoozed=item.snooze is not None,
            finished=finished,
            idle=item.idle,
            failure=failures[0].message[:_LONGEST_TEXT] if failures and not finished else "",
            over=bool(item.burn and item.burn.over),
            stalled=need is not None and need.urgency is Urgency.QUIET,
            step=item.step.id if item.step else "",
            progress=item.progress,
            journals=tuple(journal.path for journal in item.journals),
        )

    @property
    def _parts(self) -> tuple[str, str, str]:
        progress = f"{self.progress.done}/{self.progress.total}" if self.progress else ""
        return (self.state.replace("-", " "), self.step, progress)

    @property
    def position(self) -> str:
        """The item's position according to its journals, in words and without repeats."""
        return ", ".join(filter(None, dict.fromkeys(self._parts)))

    def way_to(self, later: "ItemState") -> str:
        moves = ((old, new) for old, new in dict.fromkeys(zip(self._parts, later._parts, strict=True)) if old != new)
        return ", ".join(f"{old} → {new}" if old and new else new or f"past {old}" for old, new in moves)


class SavedJournal(Value):
    """A journal as it was. Its text is kept under `blob`, for the newer events."""

    title: str
    path: str
    blob: str


class ItemSnapshot(Value):
    """An item as it was at one event."""

    # Store version 3 has it under the second name.
    item_state: ItemState = Field(validation_alias=AliasChoices("item_state", "sighting"))
    findings: tuple[Finding, ...] = ()
    cache_read: int | None = None
    ceiling: int | None = None
    pages: tuple[SavedJournal, ...] = ()

    @classmethod
    def of(cls, item: Item, pages: tuple[SavedJournal, ...]) -> "ItemSnapshot":
        findings = (f.model_copy(update={"message": f.message[:_LONGEST_TEXT]}) for f in item.findings[:_MOST_FINDINGS])
        burn = (item.burn.cache_read, item.burn.ceiling) if item.burn else (None, None)
        return cls(
            item_state=ItemState.of(item), findings=tuple(findings), cache_read=burn[0], ceiling=burn[1], pages=pages
        )
