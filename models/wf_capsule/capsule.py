"""One task's folder: its files together, and what follows from them alone."""

from dataclasses import dataclass
from functools import cached_property

from ..board import Journal, Progress
from ..document import Source
from ..findings import Finding
from .claims import RecordedClaim
from .index import Index, Listing
from .packets import Packet
from .pages import CapsulePage
from .state_file import QUEUES, DispatchEntry, StatedValue, StateFile
from .vocabulary import (
    Phase,
    State,
    Tier,
    is_given_up,
    phase_of,
    state_of,
    tier_of,
)

_DELEGATING_MODES = ("wf-max", "wf-auto")


@dataclass(frozen=True, eq=False)
class Capsule:
    """One task's folder. Compared by identity: a reading reuses the value while its files do not change."""

    id: str
    folder: str
    archived: bool
    state_source: Source[StateFile]
    progress_source: Source[CapsulePage]
    # The plan, the closeout, and whichever other pages it has.
    other_sources: tuple[Source[CapsulePage], ...] = ()
    indexes: tuple[Index, ...] = ()

    @property
    def name(self) -> str:
        return self.folder.rpartition("/")[2]

    @property
    def sources(self) -> tuple[Source[StateFile] | Source[CapsulePage], ...]:
        return (self.state_source, self.progress_source, *self.other_sources)

    @property
    def record(self) -> StateFile | None:
        record = self.state_source.value
        return None if record is None or record.json.problem else record

    @property
    def page(self) -> CapsulePage | None:
        return self.progress_source.value

    @cached_property
    def pages(self) -> list[CapsulePage]:
        return [source.value for source in (self.progress_source, *self.other_sources) if source.value]

    @cached_property
    def problems(self) -> tuple[Finding, ...]:
        broken = self.state_source.value.json.problem if self.state_source.value else None
        return (*filter(None, [broken]), *(problem for source in self.sources for problem in source.problems))

    @property
    def readable(self) -> bool:
        """Whether the file that decides its state can be read."""
        return self.record is not None if self.state_source.exists else self.progress_source.problem is None

    def said(self, key: str) -> StatedValue | None:
        """The value of a key in STATE.json."""
        return self.record.said(key) if self.record else None

    def noted(self, key: str) -> StatedValue | None:
        """The value of a key at the top of PROGRESS.md."""
        said = self.page.header.get(key) if self.page else None
        return said if said and said.text else None

    @cached_property
    def phase_line(self) -> StatedValue | None:
        return self.said("phase") or next(iter(self.page.phases if self.page else ()), None)

    @cached_property
    def phase(self) -> Phase | None:
        return phase_of(self.phase_line.text) if self.phase_line else None

    @property
    def phase_name(self) -> str | None:
        return self.phase.value if self.phase else self.phase_line.text if self.phase_line else None

    @cached_property
    def recorded_state(self) -> State | None:
        """What STATE.json says: its status, else its phase."""
        status, phase = self.said("status"), self.said("phase") and self.phase
        return (state_of(status.text) if status else None) or (phase.state if phase else None)

    @cached_property
    def blocker(self) -> StatedValue | None:
        return self.page.blocker if self.page else None

    @cached_property
    def state(self) -> State:
        """The task's state. STATE.json outranks the markdown, so a leftover blocker does not reopen a closed task."""
        if self.blocker and self.recorded_state is not State.CLOSED:
            return State.BLOCKED
        written = (phase_of(said.text) for said in (self.page.phases if self.page else ()))
        return self.recorded_state or next((phase.state for phase in written if phase), State.ACTIVE)

    @property
    def is_open(self) -> bool:
        return self.state is not State.CLOSED and not self.archived

    @cached_property
    def given_up(self) -> bool:
        status = self.said("status")
        return status is not None and is_given_up(status.text)

    @cached_property
    def question(self) -> StatedValue | None:
        return self.record.question if self.record else None

    @cached_property
    def mode(self) -> str:
        said = self.said("mode") or self.noted("mode")
        return said.text.lower().lstrip("/") if said else ""

    @cached_property
    def tier(self) -> Tier:
        """The task's tier. `none` is also the template's value, so a tier named in the markdown replaces it."""
        lines = (self.said("tier"), *(page.tier for page in self.pages))
        named = (tier for said in lines if said and (tier := tier_of(said.text)) and tier is not Tier.NONE)
        return next(named, Tier.MAX if self.mode.startswith("wf-max") else Tier.NONE)

    @property
    def under_kernel(self) -> bool:
        return self.tier is not Tier.NONE or self.mode.startswith("wf")

    @property
    def must_delegate(self) -> bool:
        return self.tier is Tier.MAX or self.mode.startswith(_DELEGATING_MODES)

    @cached_property
    def listings(self) -> list[Listing]:
        return [index.listings[self.name] for index in self.indexes if self.name in index.listings]

    @cached_property
    def title(self) -> str:
        own = (said.text for key in ("title", "goal") if (said := self.said(key)))
        goals = (*own, *(listing.goal for listing in self.listings), *(page.goal for page in self.pages))
        return next(filter(None, goals), self.name)

    @property
    def ledger(self) -> tuple[DispatchEntry, ...]:
        return self.record.ledger if self.record else ()

    @cached_property
    def counts(self) -> dict[str, int | None]:
        """The length of each queue; all None if the capsule keeps no queues."""
        queues = self.record.queues if self.record else {}
        return {name: len(queues.get(name, ())) if queues else None for name in QUEUES}

    @cached_property
    def progress(self) -> Progress | None:
        if total := sum(count or 0 for count in self.counts.values()):
            return Progress(done=self.counts["done"] or 0, total=total)
        return self.page.tasks if self.page else None

    @cached_property
    def claims(self) -> tuple[RecordedClaim, ...]:
        return (*(self.record.claims if self.record else ()), *(claim for page in self.pages for claim in page.claims))

    @cached_property
    def packets(self) -> tuple[Packet, ...]:
        in_ledger = (entry.packet for entry in self.ledger if entry.packet)
        return (*in_ledger, *(packet for page in self.pages for packet in page.packets))

    @cached_property
    def written(self) -> float | None:
        """When the capsule was last written, by file time: a heartbeat has no timer, and carries a date at most."""
        return max((source.modified for source in self.sources if source.modified), default=None)

    @cached_property
    def opened_at(self) -> float | None:
        return self.record.instant("startedAt", "createdAt") if self.record else None

    @cached_property
    def closed_at(self) -> float | None:
        if self.is_open:
            return None
        return (self.record.instant("closedAt", "updatedAt") if self.record else None) or self.written

    @cached_property
    def journals(self) -> tuple[Journal, ...]:
        titled = ((source, source.path.rpartition("/")[2].partition(".")[0].title()) for source in self.sources)
        return tuple(journal for source, title in titled for journal in source.journal(title))
