"""The last step of every action: the diff, and the lead's confirmation."""

from asyncio import to_thread
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from textual import work
from textual.app import ComposeResult

from ...models.edits import Plan
from ...models.errors import BadInput, Refused
from ...models.pairing import Overtaken
from ...models.preview import unified_diff
from ...models.wording import clean, counted
from ...widgets.ink import Ink, ink
from ...widgets.painters import paint_diff
from ...widgets.text_view import TextView
from ..core.deciding.messages import MESSAGE
from ..workspace.writes import Conflict, changes_since
from .base import Dialog, button
from .paired import stopped_words, their_words

_CHANGED = "What changed since the preview:"
# The dialog is about as tall as its diff needs, with rows to spare for a message.
_TALLEST, _AROUND_THE_DIFF, _WRAP = 36, 10, 70


class WrittenPlan(NamedTuple):
    summary: str
    plan: Plan


class PreviewScreen(Dialog[WrittenPlan]):
    """Previews a plan and returns what was written, or None. `replan` and `write` run off the screen's thread."""

    def __init__(
        self, title: str, root: Path, plan: Plan, replan: Callable[[], Plan], write: Callable[[Plan], str]
    ) -> None:
        super().__init__(f"Preview · {title}")
        self._plan, self._replan, self._write = plan, replan, write
        self._root = root
        self._diff = TextView(hanging=True)
        self._confirm = button("submit", "Write", primary=True)
        self._writing = False

    def compose(self) -> ComposeResult:
        with self.frame:
            yield self._diff
            hint = self.keys.fill("{down} {up} scroll · nothing is written yet")
            yield self.bottom(self._confirm, button("close", "Back"), hint=hint)

    def on_mount(self) -> None:
        self._show([], self._plan)
        notes = [
            *self._plan.notes,
            *([f"then commits: {self._plan.commit_message}"] if self._plan.commit_message else []),
        ]
        self.say("; ".join(notes), Ink.ATTENTION)
        self._confirm.focus()

    def _show(self, before: Sequence[str], plan: Plan | None) -> None:
        told = plan.fields.get(MESSAGE, "").splitlines() if plan and not plan.edits else ()
        lines = [
            clean(line) for line in (*before, *(f" {line}" for line in told), *unified_diff(plan.edits if plan else ()))
        ]
        self._diff.show(lines, paint_diff)
        self.frame.styles.height = min(_TALLEST, _AROUND_THE_DIFF + sum(len(line) // _WRAP + 1 for line in lines))
        # The line that says what is decided may lie far down the diff. A long summary is cut, so it goes last.
        about = f"{counted(len(plan.edits), 'file')} · once written: {plan.summary}" if plan else ""
        self.frame.border_subtitle = ink(about)
        self._confirm.disabled = plan is None

    def stop(self, overtaken: Overtaken) -> None:
        """Shows that someone decided first, unless a write is under way: that checks for itself, and may be the
        decision.
        """
        if not self._writing:
            self._show_first(overtaken)

    def _show_first(self, overtaken: Overtaken) -> None:
        self._show(their_words(overtaken), None)
        self.say(stopped_words(overtaken), Ink.ATTENTION)

    def action_close(self) -> None:
        if not self._writing:
            self.dismiss(None)

    def action_submit(self) -> None:
        if not self._writing and not self._confirm.disabled:
            self._writing = True
            self._carry_out()

    @work(group="write")
    async def _carry_out(self) -> None:
        """Plans again first: a preview can sit for minutes, while the journal and the evidence move on."""
        shown, changes = self._plan, await to_thread(self._changes, self._plan)
        try:
            self._plan = await to_thread(self._replan)
        except Overtaken as overtaken:
            self._show_first(overtaken)
        except (Refused, BadInput) as problem:
            self._show(changes, None)
            self.say(f"Nothing was written: {problem}")
        else:
            await self._confirmed() if self._plan.edits == shown.edits else self._ask_again(changes)
        self._writing = False

    async def _confirmed(self) -> None:
        try:
            self.dismiss(WrittenPlan(await to_thread(self._write, self._plan), self._plan))
        except Overtaken as overtaken:
            self._show_first(overtaken)
        except Conflict as conflict:
            self._show([_CHANGED, *unified_diff([conflict.change]), ""], self._plan)
            self.say(str(conflict), Ink.ATTENTION)
        except (Refused, BadInput) as problem:
            self.say(str(problem))

    def _changes(self, plan: Plan) -> list[str]:
        diff = unified_diff(changes_since(self._root, plan))
        return [_CHANGED, *diff, ""] if diff else []

    def _ask_again(self, changes: list[str]) -> None:
        self._show([*changes, "What would be written now:"], self._plan)
        warning = "Something changed since the preview, so nothing was written. Look again, then confirm"
        self.say("; ".join([warning, *self._plan.notes]), Ink.ATTENTION)
