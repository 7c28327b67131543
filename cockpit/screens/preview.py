"""The last step of every action: the diff, and the lead's yes."""

from asyncio import to_thread
from collections.abc import Callable, Sequence

from textual import work
from textual.app import ComposeResult

from harness_cockpit.cockpit.screens.base import Dialog, button
from harness_cockpit.cockpit.workspace.writes import Conflict
from harness_cockpit.models.edits import Plan
from harness_cockpit.models.errors import BadInput, Refused
from harness_cockpit.models.preview import unified_diff
from harness_cockpit.models.wording import clean, counted
from harness_cockpit.widgets.ink import Ink, ink
from harness_cockpit.widgets.painters import paint_diff
from harness_cockpit.widgets.text_view import TextView


class PreviewScreen(Dialog[str]):
    """Gives the line that says what was done, or None. `replan` and `write` run off the screen's thread."""

    def __init__(self, title: str, plan: Plan, replan: Callable[[], Plan], write: Callable[[Plan], str]) -> None:
        super().__init__(f"Preview · {title}", "-tall")
        self._plan, self._replan, self._write = plan, replan, write
        self._diff = TextView()
        self._confirm = button("submit", "Write", primary=True)
        self._writing = False

    def compose(self) -> ComposeResult:
        with self.frame:
            yield self._diff
            yield self.bottom(self._confirm, button("close", "Back"), hint="nothing is written until you confirm")

    def on_mount(self) -> None:
        self._show([], self._plan)
        notes = [
            *self._plan.notes,
            *([f"then commits: {self._plan.commit_message}"] if self._plan.commit_message else []),
        ]
        self.say("; ".join(notes), Ink.ATTENTION)
        self._confirm.focus()

    def _show(self, before: Sequence[str], plan: Plan | None) -> None:
        self._diff.show([clean(line) for line in (*before, *unified_diff(plan.edits if plan else ()))], paint_diff)
        self.frame.border_subtitle = ink(f"{counted(len(plan.edits), 'file')} · j k scroll" if plan else "")
        self._confirm.disabled = plan is None

    def action_close(self) -> None:
        if not self._writing:
            self.dismiss(None)

    def action_submit(self) -> None:
        if not self._writing and not self._confirm.disabled:
            self._writing = True
            self._carry_out()

    @work(group="write")
    async def _carry_out(self) -> None:
        try:
            self.dismiss(await to_thread(self._write, self._plan))
        except Conflict as conflict:
            await self._ask_again(conflict)
        except (Refused, BadInput) as problem:
            self.say(str(problem))
        self._writing = False

    async def _ask_again(self, conflict: Conflict) -> None:
        changed = ["What changed since the preview:", *unified_diff([conflict.change]), ""]
        try:
            self._plan = await to_thread(self._replan)
        except (Refused, BadInput) as problem:
            self._show(changed, None)
            self.say(f"Nothing was written: {problem}")
        else:
            self._show([*changed, "What would be written now:"], self._plan)
            self.say("; ".join([f"{conflict}. Look again, then confirm", *self._plan.notes]), Ink.ATTENTION)
