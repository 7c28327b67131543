"""The one form, for every action: read afresh, run what must be run, ask, preview."""

from asyncio import to_thread, wrap_future
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.containers import VerticalScroll

from ...models.board import Key
from ...models.edits import Plan
from ...models.errors import BadInput, Refused
from ...models.findings import Place
from ...models.forms import Fact
from ...models.log import LogEntry
from ...models.pairing import OtherPeople, Overtaken
from ...models.runs import Run
from ...models.wording import clean
from ...widgets.fields import FieldRow
from ...widgets.ink import Ink, ink
from ...widgets.sheet import Sheet
from ...widgets.sheet_panel import SheetPanel
from ..core.action import Action, Request, Shortcut
from ..core.backend import Backend
from ..core.deciding.diffs import offered_checks
from ..core.deciding.drafts import Draft, wait_for_saves
from ..core.verifying.foreground import ForegroundRun
from .base import button
from .drafting import DraftingDialog
from .paired import Paired, stopped_words, their_words
from .preview import PreviewScreen, WrittenPlan
from .verify import VerifyScreen


def _planned(plan: Plan) -> list[Fact]:
    """Facts that summarise a plan, for a form that would otherwise be empty."""
    files = (Fact(label="deletes" if edit.after is None else "writes", text=edit.path) for edit in plan.edits)
    return [Fact(label="once written", text=plan.summary), *files]


class ActionForm(Paired, DraftingDialog[WrittenPlan]):
    """An action's form. It stays on the item that it opened with, and returns what was written, or None."""

    def __init__(self, backend: Backend, action: Action, shortcut: Shortcut, key: Key, place: Place | None) -> None:
        self._title = f"{action.title} · {key.id[:8] if key.kind == 'session' else key.id}"
        workspace = backend.reader_of(key).workspace
        super().__init__(self._title, Draft(workspace.store, key, action.name, backend.owner(workspace)))
        self._place = place
        self._backend, self._action, self._shortcut, self._key = backend, action, shortcut, key
        self._request: Request | None = None
        self._defaults: Mapping[str, str] = {}
        self._facts, self._body = SheetPanel(), VerticalScroll(classes="body", can_focus=False)
        self._submit = button("submit", "Preview", primary=True)
        self._submit.disabled = True
        self._rows: list[FieldRow] = []
        self._known: frozenset[LogEntry] | None = None
        self._overtaken: Overtaken | None = None
        # Submit was pressed while the form was loading. That leads no further than the preview.
        self._submitted_early = False

    def compose(self) -> ComposeResult:
        with self.frame:
            with self._body:
                yield self._facts
            yield self.bottom(self._submit, button("close", "Back"))

    def on_mount(self) -> None:
        self.say("Reading the journal and git…", Ink.MUTED)
        self._prepare()

    def decides(self, key: Key) -> bool:
        return key == self._key

    def meet(self, other_people: OtherPeople, *, news: bool) -> None:
        if news:
            self._check_first()

    @work(group="first", exclusive=True)
    async def _check_first(self) -> None:
        try:
            if self._known is not None:
                await to_thread(self._backend.check_first, self._key, self._known)
        except Overtaken as overtaken:
            self._stop(overtaken)

    def _stop(self, overtaken: Overtaken) -> None:
        """Disables the form because someone else decided first. What was typed stays visible below their decision."""
        self._overtaken, self._submit.disabled, self._submit.display = overtaken, True, False
        self.say(stopped_words(overtaken), Ink.ATTENTION)

        def quote(sheet: Sheet) -> None:
            for line in their_words(overtaken):
                sheet.line(ink(line, Ink.MUTED))

        self._facts.draw(quote)
        for screen in self.app.screen_stack:
            if isinstance(screen, VerifyScreen | PreviewScreen):
                screen.stop(overtaken)

    def _begin(self) -> Request:
        wait_for_saves()  # the last comment may still be on its way
        # Before the item is read, so that no decision falls between the two.
        known = self._known = self._backend.known(self._key)
        request = replace(
            self._backend.begin(self._action, self._backend.current(self._key)),
            values=self._shortcut.values,
            place=self._place,
            known=known,
        )
        self._action.facts(request)  # raise any refusal now, not after a test run
        return request

    def _judge(self, request: Request, foreground: ForegroundRun, runs: tuple[Run, ...]) -> Sequence[Fact]:
        foreground.keep(runs)
        request = replace(request, runs=runs, now=self._backend.clock())
        self._action.note_runs(request)
        return self._action.facts(request)

    @work(group="form")
    async def _prepare(self) -> None:
        try:
            request = await to_thread(self._begin)
            commands = () if self._backend.remote else self._action.commands(request.item)
            known = request.item.review.verification.runs if request.item.review and self._action.writes else ()
            if self._action.runs_commands and known and set(commands) <= {run.command for run in known}:
                request = replace(request, runs=known)
            elif commands or not self._action.writes:
                foreground = await to_thread(ForegroundRun, self._backend, request.item)
                screen = VerifyScreen(
                    self._key.id,
                    commands,
                    Path(request.item.checkout),
                    partial(self._judge, request, foreground),
                    checkouts=foreground.repository.checkouts,
                    deciding=self._action.writes,
                    offered=offered_checks(self._backend, request.item, commands),
                )
                self.call_later(self._check_first)
                runs = await self.app.push_screen_wait(screen)
                if runs is None or not self._action.writes:
                    self.dismiss(None)
                    return
                request, self._submitted_early = replace(request, runs=runs), False
            facts = await to_thread(self._action.facts, request)
            if not facts and not self._action.fields:
                facts = _planned(await to_thread(self._backend.plan, self._action, request))
            self._defaults = await to_thread(self._action.defaults, request)
        except (Refused, BadInput) as problem:
            self._refuse(problem)
            self._submit.display = False
            return
        draft = await wrap_future(self.draft.load())
        values = {**self._defaults, **draft, **self._shortcut.values}
        self._facts.draw(lambda sheet: sheet.facts(facts))
        # A field's choices may depend on the item.
        fields = {each.name: each for each in (*self._action.fields, *self._action.form_fields(request))}
        self._rows = [FieldRow(field, values.get(name, "")) for name, field in fields.items()]
        await self._body.mount_all(self._rows)
        self._request, self._submit.disabled = request, False
        self._show_fields()
        self.say("Your draft is back." if draft else "", Ink.MUTED)
        unanswered = (row.input for row in self._rows if row.display and not (row.value and row.field.required))
        next(unanswered, self._submit).focus()
        self._check_first()
        if self._submitted_early and self._overtaken is None:
            self.action_submit()

    def _refuse(self, problem: Refused | BadInput) -> None:
        if isinstance(problem, Overtaken):
            self._stop(problem)
        else:
            self.say(f"Refused ({problem.code}): {problem}" if isinstance(problem, Refused) else str(problem))

    def _answered(self) -> Request:
        assert self._request is not None
        values = {**self._shortcut.values, **{row.field.name: row.value for row in self._rows if row.display}}
        return replace(self._request, values=values, now=self._backend.clock())

    def _show_fields(self) -> None:
        asked = self._action.form_fields(self._answered())
        for row in self._rows:
            row.display = row.field in asked
        self.hint_at([row for row in self._rows if row.display])

    def typed(self) -> dict[str, str]:
        """The values that the lead typed, without defaults or values that the shortcut supplies."""
        given = {row.field.name: row.value for row in self._rows if row.field.name not in self._shortcut.values}
        return {name: value for name, value in given.items() if value != clean(self._defaults.get(name, ""))}

    def on_choice_changed(self) -> None:
        self._show_fields()

    def action_submit(self) -> None:
        if self._request is None:
            self._submitted_early = True
        elif not self._submit.disabled:
            self._submit.disabled = True
            self._preview()

    @work(group="form")
    async def _preview(self) -> None:
        request = self._answered()
        request = replace(request, present=await to_thread(self._backend.present, request.workspace))

        def plan() -> Plan:
            return self._backend.plan(self._action, request)

        write = partial(self._backend.carry_out, self._key, self._action.name)
        try:
            done = await self.app.push_screen_wait(
                PreviewScreen(self._title, request.workspace.root, await to_thread(plan), plan, write)
            )
        except (Refused, BadInput) as problem:
            self._refuse(problem)
            missing = (row.input for row in self._rows if row.display and not row.value.strip())
            next(missing, self.focused or self._submit).focus()
        else:
            if done is not None:
                self.forget_draft()
                self.dismiss(done)
            elif self._overtaken is None:
                self.say("")
                self._check_first()
        self._submit.disabled = self._overtaken is not None
