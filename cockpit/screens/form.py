"""The one form, for every action: read afresh, run what must be run, ask, preview."""

from asyncio import to_thread
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.timer import Timer
from textual.widgets import TextArea

from harness_cockpit.cockpit.core.action import Action, Request, Shortcut
from harness_cockpit.cockpit.core.desk import Desk
from harness_cockpit.cockpit.core.drafts import Draft
from harness_cockpit.cockpit.screens.base import Dialog, button, in_terminal
from harness_cockpit.cockpit.screens.keys import bindings
from harness_cockpit.cockpit.screens.preview import PreviewScreen
from harness_cockpit.cockpit.screens.verify import VerifyScreen
from harness_cockpit.cockpit.workspace.editor import edit_text
from harness_cockpit.models.board import Key
from harness_cockpit.models.edits import Plan
from harness_cockpit.models.errors import BadInput, Refused
from harness_cockpit.models.wording import clean
from harness_cockpit.widgets.fields import Choice, FieldRow
from harness_cockpit.widgets.ink import Ink
from harness_cockpit.widgets.sheet_panel import SheetPanel

_DRAFT_SECONDS = 0.3


class ActionForm(Dialog[str]):
    """Holds the key that it opened with, whatever the board does meanwhile. Gives what was done, or None."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("compose", priority=True)]

    def __init__(self, desk: Desk, action: Action, shortcut: Shortcut, key: Key) -> None:
        self._title = f"{action.title} · {key.id}"
        super().__init__(self._title)
        self._desk, self._action, self._shortcut, self._key = desk, action, shortcut, key
        self._draft = Draft(desk.reader_of(key).workspace.store, key, action.name)
        self._request: Request | None = None
        self._defaults: Mapping[str, str] = {}
        self._facts, self._body = SheetPanel(), VerticalScroll(classes="body", can_focus=False)
        self._submit = button("submit", "Preview", primary=True)
        self._submit.disabled = True
        self._rows: list[FieldRow] = []
        self._saving: Timer | None = None

    def compose(self) -> ComposeResult:
        with self.frame:
            with self._body:
                yield self._facts
            yield self.bottom(self._submit, button("close", "Close"), hint="tab next field · ctrl+o editor")

    def on_mount(self) -> None:
        self.say("Reading the journal and git…", Ink.MUTED)
        self._prepare()

    def _begin(self) -> Request:
        request = replace(self._desk.begin(self._action, self._desk.current(self._key)), values=self._shortcut.values)
        self._action.facts(request)  # a refusal is better met now than after a test run
        return request

    @work(group="form")
    async def _prepare(self) -> None:
        try:
            request = await to_thread(self._begin)
            if commands := self._action.commands(request.item):
                screen = VerifyScreen(f"Verify · {self._key.id}", commands, request.workspace.root)
                runs = await self.app.push_screen_wait(screen)
                if runs is None:
                    self.dismiss(None)
                    return
                request = replace(request, runs=runs)
            facts = await to_thread(self._action.facts, request)
            self._defaults = await to_thread(self._action.defaults, request)
        except (Refused, BadInput) as problem:
            self._refuse(problem)
            return
        draft = await to_thread(self._draft.load)
        values = {**self._defaults, **draft, **self._shortcut.values}
        self._facts.draw(lambda sheet: sheet.facts(facts))
        self._rows = [FieldRow(field, values.get(field.name, "")) for field in self._action.fields]
        await self._body.mount_all(self._rows)
        self._request, self._submit.disabled = request, False
        self._show_fields()
        self.say("Your draft is back." if draft else "", Ink.MUTED)
        unanswered = (row.input for row in self._rows if row.display and not (row.value and row.field.required))
        next(unanswered, self._submit).focus()

    def _refuse(self, problem: Refused | BadInput) -> None:
        self.say(f"Refused ({problem.code}): {problem}" if isinstance(problem, Refused) else str(problem))

    def _answered(self) -> Request:
        assert self._request is not None
        values = {**self._shortcut.values, **{row.field.name: row.value for row in self._rows if row.display}}
        return replace(self._request, values=values, now=self._desk.clock())

    def _show_fields(self) -> None:
        asked = self._action.form_fields(self._answered())
        for row in self._rows:
            row.display = row.field in asked

    def _typed(self) -> dict[str, str]:
        """What the lead added: a default is worked out again next time, and the key says the rest."""
        given = {row.field.name: row.value for row in self._rows if row.field.name not in self._shortcut.values}
        return {name: value for name, value in given.items() if value != clean(self._defaults.get(name, ""))}

    @on(Choice.Changed)
    @on(TextArea.Changed)
    def _edited(self) -> None:
        if self._request:
            self._show_fields()
            self._stop_saving()
            self._saving = self.set_timer(_DRAFT_SECONDS, lambda: to_thread(self._draft.save, self._typed()))

    def _stop_saving(self) -> None:
        if self._saving:
            self._saving.stop()

    def on_unmount(self) -> None:
        self._stop_saving()
        if self._request:
            self._draft.save(self._typed())

    def action_compose(self) -> None:
        area = self.focused
        if isinstance(area, TextArea) and (text := in_terminal(self.app, partial(edit_text, area.text))) is not None:
            area.text = clean(text)
            area.move_cursor(area.document.end)

    def action_submit(self) -> None:
        if not self._submit.disabled:
            self._submit.disabled = True
            self._preview()

    @work(group="form")
    async def _preview(self) -> None:
        request = self._answered()

        def plan() -> Plan:
            return self._desk.plan(self._action, request)

        write = partial(self._desk.carry_out, self._key, self._action.name)
        try:
            done = await self.app.push_screen_wait(
                PreviewScreen(self._title, request.workspace.root, await to_thread(plan), plan, write)
            )
        except (Refused, BadInput) as problem:
            self._refuse(problem)
            missing = (row.input for row in self._rows if row.display and not row.value.strip())
            next(missing, self.focused or self._submit).focus()
        else:
            self.say("")
            if done is not None:
                self._stop_saving()
                self._request = None
                await to_thread(self._draft.save, {})
                self.dismiss(done)
        self._submit.disabled = False
