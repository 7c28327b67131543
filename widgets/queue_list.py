"""The queue: what needs the lead, and why."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from textual.content import Content

from ..models.board import Item, Key, Urgency
from ..models.rows import squeezed, told, unsaid_finding
from ..models.wording import age, clock_time
from .ink import SEVERITY_MARK, Ink, entitle, fit, ink, joined, spread
from .item_lists import HELD, LONGEST_ID, ItemList
from .sheet import Row

NOTHING, NOTHING_YET = "Nothing needs you.", "Nothing so far: still checking."
# The longest title of a session that shares a line with its reason.
_LONGEST_TITLE = 20
_FAILING = (Urgency.BLOCKED, Urgency.ERROR, Urgency.OVER_CEILING)


class _Line(Enum):
    NAME = auto()
    REASON = auto()
    FINDING = auto()


def _waited(item: Item, now: float) -> str:
    words = age(now - item.updated) if item.updated else ""
    return words if not item.maybe_older else "" if words == "now" else f"{words}+"


class QueueList(ItemList):
    """An item that leaves the queue under the cursor keeps its row until the cursor moves on."""

    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Needs you"
        self.roomy = False
        self._items: dict[Key, Item] = {}
        self._now = 0.0
        self._name_width = 0
        self._where: Callable[[Key], str] = lambda _key: ""
        self._last_height = 0

    def on_resize(self) -> None:
        """Scrolls back up as the list grows, since the first board scrolls it while it is still short."""
        grown, self._last_height = self.height - self._last_height, self.height
        if grown > 0 and self.top:
            self.scroll_to_row(max(0, self.top - grown))
            self.reveal()

    def update(
        self,
        queue: Sequence[Item],
        kept: Item | None,
        now: float,
        where: Callable[[Key], str],
        *,
        filtered: bool,
        checking: bool,
        still: Sequence[Item],
    ) -> None:
        """Shows the queue. `still` are the first rows, which keep their places and their heights."""
        due, self._where = list(queue), where
        if kept and kept.key == self.cursor and kept.key in self._items and kept not in due:
            due.insert(list(self._items).index(kept.key), kept)
        placed = {item.key for item in still}
        items = [*still, *(item for item in due if item.key not in placed)]
        had_finding = {row.key for row in self.rows if row.target is _Line.FINDING}
        # The last of them may grow, since that moves none of the others.
        findings = {item.key: item.key in had_finding for item in still[:-1]}
        self.held = [item.key for item in items] != [item.key for item in due] or any(
            findings[item.key] != bool(unsaid_finding(item)) for item in still[:-1]
        )
        self._items, self._now = {item.key: item for item in items}, now
        widths = (min(self._name_of(i).cell_length, _LONGEST_TITLE if i.is_session else LONGEST_ID) for i in items)
        self._name_width = 0 if self.roomy else max(widths, default=0)
        title = "Needs you" + f" · {len(queue)}" * bool(queue) + " · checking…" * checking
        entitle(self, ink(title), ink(HELD * (self.held and not checking)))
        rows = [Row(Content(), i.key, line) for i in items for line in self._lines_of(i, findings.get(i.key))]
        nothing = "None that matches the filter." if filtered else NOTHING_YET if checking else NOTHING
        self.show(rows or [Row(ink(nothing, Ink.MUTED))])

    @property
    def listed(self) -> list[Item]:
        """The items as they were last drawn, from the top."""
        return list(self._items.values())

    def _lines_of(self, item: Item, finding: bool | None) -> list[_Line]:
        finding = bool(unsaid_finding(item)) if finding is None else finding
        return [_Line.NAME, *[_Line.REASON] * self.roomy, *[_Line.FINDING] * finding]

    def _name_of(self, item: Item) -> Content:
        name = item.title if item.is_session else item.key.id
        return joined(ink(self._where(item.key), Ink.MUTED), ink(name, Ink.STRONG), gap=" ")

    def _why(self, item: Item) -> tuple[str, str, Ink]:
        """The item's mark, its reason, and their style."""
        if item.snooze:
            return "z", f"snoozed until {clock_time(item.snooze.until, self._now)}", Ink.MUTED
        if item.need is None:
            return "·", f"dealt with: {told(item.state.replace('-', ' '), item.tone)}", Ink.MUTED
        worst = item.claims.worst if item.claims else None
        if worst and worst.message == item.need.reason:
            mark, style = SEVERITY_MARK[worst.severity]
            return mark, item.need.reason, style
        # A session that asks something has not failed.
        if item.need.urgency in _FAILING and not (item.is_session and item.need.urgency is Urgency.BLOCKED):
            return "✗", item.need.reason, Ink.BAD
        return "◆", item.need.reason, Ink.ATTENTION

    def text_at(self, index: int) -> Content:
        key, line = self.rows[index].key, self.rows[index].target
        if not isinstance(key, Key):
            return self.rows[index].content
        item, width = self._items[key], self.width - 1
        if line is _Line.FINDING:
            if not (finding := unsaid_finding(item)):
                return Content()
            mark, style = SEVERITY_MARK[finding.severity]
            return fit(ink(f"  {mark} {squeezed(finding.message, width - 4)}", style), width)
        mark, reason, style = self._why(item)
        if line is _Line.REASON:
            return fit(ink(f"  {squeezed(reason, width - 2)}", style), width)
        waited = joined(self._tag(item, self.visitors.get(key, ())), ink(_waited(item, self._now), Ink.MUTED), gap=" ")
        aside = item.label if item.is_session else item.own_title
        if self.roomy:
            aside_ink = Ink.MUTED if item.is_session else Ink.PLAIN
            return spread(
                joined(ink(mark, style), " ", self._name_of(item), "  ", ink(aside, aside_ink)), waited, width
            )
        room = width - self._name_width - waited.cell_length - 5
        reason = squeezed(reason, room)
        # Half an id is of no use, and an ellipsis would make a whole reason look cut.
        has_room = len(reason) + 2 + (len(aside) if item.is_session else 4) <= room
        rest = joined(ink(reason, style), ink(aside * has_room, Ink.MUTED), gap="  ")
        return spread(
            joined(ink(mark, style), " ", fit(self._name_of(item), self._name_width), "  ", rest), waited, width
        )
