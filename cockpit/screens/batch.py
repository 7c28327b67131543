"""Accepts or returns one piece of work or many: one preview, one confirmation."""

from asyncio import to_thread
from collections.abc import Mapping, Sequence

from textual import work
from textual.app import ComposeResult

from ...models.board import Item, Key
from ...models.errors import BadInput, Refused
from ...models.log import ACCEPT
from ...models.preview import unified_diff
from ...models.verifying.items import is_clean, name_of, why_not_clean
from ...models.wording import clean, counted
from ...widgets.fields import FieldRow
from ...widgets.ink import Ink, ink
from ...widgets.painters import paint_report
from ...widgets.text_view import TextView
from ..core.backend import Backend
from ..core.deciding.batch import Batch, carry_out_batch, plan_batch
from ..core.deciding.drafts import Draft, wait_for_saves
from ..core.deciding.shared_actions import OVERRIDE, REASON
from .base import button, relabel
from .drafting import DraftingDialog

_TALLEST, _AROUND_THE_LIST = 36, 14


class BatchScreen(DraftingDialog[Batch]):
    """With `only_clean`, it takes those of the keys that are verified and clean. Gives what was done, or None."""

    def __init__(self, backend: Backend, verdict: str, keys: Sequence[Key], *, only_clean: bool = False) -> None:
        workspace = backend.reader_of(keys[0]).workspace
        # What was typed about many is not about any one of them.
        about = keys[0] if len(keys) == 1 else keys[0]._replace(harness="", kind="", id="")
        super().__init__(verdict.capitalize(), Draft(workspace.store, about, verdict, backend.owner(workspace)))
        self._backend, self._verdict, self._keys, self._only_clean = backend, verdict, keys, only_clean
        self._now, self._writing, self._submitted_early = backend.clock(), False, False
        self._items: list[Item] | None = None
        self._preview, self._go = TextView(hanging=True), button("submit", verdict.capitalize(), primary=True)
        self._reason, self._override = FieldRow(REASON, ""), FieldRow(OVERRIDE, "")
        self._override.display = False

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from (self._preview, self._reason, self._override)
            yield self.bottom(self._go, button("close", "Back"))

    def typed(self) -> dict[str, str]:
        return {row.field.name: row.value for row in (self._reason, self._override) if row.value}

    def _read(self) -> list[Item]:
        wait_for_saves()  # the last comment may still be on its way
        found = {item.key: item for item in self._backend.current_board(self._keys).items}
        return [found[key] for key in self._keys if key in found]

    def _plan(self, items: Sequence[Item], values: Mapping[str, str]) -> Batch:
        taken = [item for item in items if is_clean(item) or not self._only_clean]
        batch = plan_batch(self._backend, self._verdict, taken, values, self._now)
        batch.refused += ((item, Refused("not-clean", why_not_clean(item))) for item in items if item not in taken)
        return batch

    @work(group="batch")
    async def on_mount(self) -> None:
        self.frame.styles.height = _AROUND_THE_LIST
        self.say("Reading the journals and git…", Ink.MUTED)
        items, draft = await to_thread(self._read), await to_thread(self.draft.load().result)
        for row in (self._reason, self._override):
            row.fill(draft.get(row.field.name, ""))
        batch = await to_thread(self._plan, items, {})
        self._override.display = any(why.code == "needs-override" for _, why in batch.refused)
        self._items = items
        self._show(await to_thread(self._plan, items, self._values()))
        asked = self._override if self._override.display and not batch.items else self._reason
        self.set_focus(self._go if self._verdict == ACCEPT and batch.items else asked.input)
        self.hint_at([row for row in (self._reason, self._override) if row.display])
        if self._submitted_early:
            self.say("Look at the list, then confirm.", Ink.ATTENTION)

    def _values(self) -> dict[str, str]:
        return {row.field.name: row.value for row in (self._reason, self._override) if row.display}

    def _show(self, batch: Batch, warning: str = "") -> None:
        lines = [f"# {self._verdict.capitalize()} {len(batch.items)}"] * bool(batch.items)
        for item in batch.items:
            lines += [
                f"{'✓' if self._verdict == ACCEPT else '←'} {name_of(item)}",
                *(f"▲   {note}" for note in batch.notes_on(item.key)),
            ]
        held = [f"✗ {name_of(item)}: {why}" for item, why in batch.refused]
        lines = [*[f"# Held back {len(held)}", *held, ""] * bool(held), *lines, ""]
        if len(batch.steps) == 1 and not batch.steps[0].plan.edits:
            lines += [
                "# Kept in the cockpit's log",
                *(f"  {line}" for line in (batch.steps[0].plan.record or "").splitlines()),
            ]
        edits = batch.edits(self._keys[0].root)
        lines = [clean(line) for line in (*lines, *unified_diff(edits))]
        self._preview.show(lines, paint_report)
        self.frame.styles.height = min(_TALLEST, _AROUND_THE_LIST + len(lines))
        self.frame.border_subtitle = ink(
            f"writes {counted(len(edits), 'file')} · " * bool(edits) + "one undo takes it back"
        )
        relabel(self._go, "submit", f"{self._verdict.capitalize()} {len(batch.items)}")
        self.say(warning, Ink.ATTENTION)

    @work(group="replan", exclusive=True)
    async def on_text_area_changed(self) -> None:
        if self._items is not None and not self._writing:
            self._show(await to_thread(self._plan, self._items, self._values()))

    def action_close(self) -> None:
        if not self._writing:
            self.dismiss(None)

    def action_submit(self) -> None:
        self._submitted_early = self._items is None
        if self._items is not None and not self._writing:
            self._writing = True
            self._write(self._items)

    @work(group="batch")
    async def _write(self, seen: Sequence[Item]) -> None:
        """Reads and plans again first: a preview can sit for minutes."""
        values = self._values()
        self.say("Checking that nothing has changed…", Ink.MUTED)
        shown, self._items = await to_thread(self._plan, seen, values), await to_thread(self._read)
        batch = await to_thread(self._plan, self._items, values)
        try:
            if not batch.is_same_as(shown):
                self._show(
                    batch, "Something changed since the preview, so nothing was written. Look again, then confirm"
                )
            elif not batch.items:
                self._show(batch, str(batch.refused[0][1]) if batch.refused else "It is no longer there.")
            else:
                await to_thread(carry_out_batch, self._backend, batch.steps)
                self.forget_draft()
                self.dismiss(batch)
        except (Refused, BadInput) as problem:
            self.say(str(problem))
        self._writing = False
