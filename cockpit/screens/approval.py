"""Shows the commands that a background Verify would run, and asks for the lead's approval."""

from collections import Counter
from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from ...models.board import Key
from ...models.forms import FormField
from ...models.wording import counted
from ...widgets.fields import FieldRow
from ...widgets.ink import Ink, fit, ink, joined
from ...widgets.sheet import Sheet
from ...widgets.sheet_panel import SheetPanel
from ..core.verifying.choosing import Chosen
from .base import Dialog, button


class ApprovalScreen(Dialog[tuple[str, ...]]):
    """Gives the commands that the lead typed for work that names none, which may be none; or None for a no."""

    def __init__(
        self, title: str, chosen: Mapping[Key, Chosen], setup: Sequence[str], unapproved: Sequence[str]
    ) -> None:
        super().__init__(title)
        self._uses = Counter((command, each.source) for each in chosen.values() for command in each.commands)
        self._setup, self._unapproved, self._listing = setup, unapproved, SheetPanel()
        suggested = [each.commands for each in chosen.values() if each.is_suggested]
        self._without = sum(not commands for commands in suggested)
        # One suggestion is there to be changed. Several stay as they are unless the lead types one for all.
        self._suggestion = "\n".join(suggested[0]) if len(set(suggested)) == 1 else ""
        whose = "work that names none" if len(suggested) < len(chosen) else "all" if len(chosen) > 1 else "it"
        field = FormField(name="command", label="Command", help=f"Type one to test {whose} with.", required=False)
        self._own, self._go = FieldRow(field, self._suggestion), button("submit", "Approve and run", primary=True)
        self._own.display = bool(suggested)

    def compose(self) -> ComposeResult:
        with self.frame:
            with VerticalScroll(classes="body"):
                yield from (self._listing, self._own)
            yield self.bottom(
                self._go, button("close", "Cancel"), hint=self.keys.fill("{approvals} withdraws approvals")
            )

    def _draw(self, sheet: Sheet) -> None:
        sheet.line(ink("These run as you, in each checkout. An approval is kept for this repository.", Ink.MUTED))
        sheet.blank()
        rows = [(command, "sets up a scratch checkout") for command in self._setup]
        rows += ((command, f"for {count}, from {source}") for (command, source), count in self._uses.items())
        for command, about in sorted(rows, key=lambda row: row[0] not in self._unapproved):
            lead = ink("new", Ink.ATTENTION) if command in self._unapproved else ink("approved", Ink.MUTED)
            for line in command.split("\n"):
                sheet.line(joined(ink(line, Ink.CODE), ink(about, Ink.MUTED), gap="  "), lead=fit(lead, 10))
        if self._without:
            sheet.line(ink(f"No command is known for {counted(self._without, 'piece')} of work.", Ink.ATTENTION))

    def on_mount(self) -> None:
        self._listing.draw(self._draw)
        self.set_focus(self._go if self._uses else self._own.input)

    def action_submit(self) -> None:
        typed = tuple(line.strip() for line in self._own.value.split("\n") if line.strip())
        if typed or self._uses:
            self.dismiss(() if "\n".join(typed) == self._suggestion else typed)
        else:
            self.say("Type the command that runs the tests.")
