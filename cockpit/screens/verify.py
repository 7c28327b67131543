"""Shows the commands that an agent wrote, lets the lead edit them, and runs them on a yes."""

import re
import threading
from asyncio import to_thread
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from ...models.errors import BadInput, Refused
from ...models.forms import Fact, FormField
from ...models.pairing import Overtaken
from ...models.runs import DEFAULT_TIME_LIMIT, Run
from ...models.wording import clean, counted
from ...widgets.fields import FieldRow, text_input
from ...widgets.ink import Ink, ink, joined, refuted, verified
from ...widgets.sheet_panel import SheetPanel
from ...widgets.text_view import TextView
from ..workspace.runner import run_commands
from .base import Dialog, button, relabel
from .keys import bindings
from .paired import stopped_words
from .searching import Searching

# Past this many lines the screen keeps only the runner's verdict, so that output cannot fill the memory.
_MOST_LINES = 200_000
_MOST_COMPARED = 4


class _Output(TextView):
    """A command's output. Its end stays in view when the results or the search bar take some of its room."""

    _height_before = 0

    def on_resize(self) -> None:
        if self._height_before and self.top + self._height_before >= self.virtual_size.height:
            self.action_scroll_end()
        self._height_before = self.height


class VerifyScreen(Dialog[tuple[Run, ...]], Searching[tuple[Run, ...]]):
    """Runs the commands and returns the runs: empty if the lead skips them, and None if the lead cancels.

    `judge` is called off the screen's thread with the runs, and gives what to show beside them.
    """

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("skip", "add_offered")]

    def __init__(
        self,
        name: str,
        commands: Sequence[str],
        folder: Path,
        judge: Callable[[tuple[Run, ...]], Sequence[Fact]],
        *,
        checkouts: Sequence[str],
        deciding: bool,
        offered: Sequence[str] = (),
    ) -> None:
        super().__init__(f"Verify · {name}")
        self._folder, self._judge, self._deciding, self._checkouts = folder, judge, deciding, checkouts
        source = "An agent wrote these. They" if commands else "The brief names no commands. Yours"
        how = "To edit them, shift+tab twice; one" if commands else "One"
        question = f"{source} will run as you, in {folder}. {how} on each line."
        self._commands = text_input("\n".join(commands))
        self._limit = FieldRow(FormField(name="limit", label="Seconds each"), str(DEFAULT_TIME_LIMIT))
        self._offered, self._add_offered = offered, button("add_offered", "Add them")
        said = joined(
            ink("The changed modules have tests of their own: ", Ink.MUTED), ink("; ".join(offered), Ink.CODE)
        )
        self._offer = Static(said, classes="question")
        self._offer.styles.padding = (1, 0, 0, 0)
        self._offer.display = self._add_offered.display = bool(offered)
        self._asking = Vertical(
            Static(ink(question, Ink.MUTED), classes="question"),
            self._commands,
            self._offer,
            self._limit,
            classes="asking",
        )
        self._output, self._results = _Output(), SheetPanel()
        self.search_in(self._output)
        self._go, self._back = button("submit", "Run", primary=True), button("close", "Cancel")
        self._skip = button("skip", "Skip")
        self._output.display, self._skip.display = False, deciding
        self._own_lines: dict[int, Ink] = {}
        self._cancel = threading.Event()
        self._started = self._stopped = False
        self._runs: tuple[Run, ...] | None = None

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from (self._asking, self._output, self.search_bar, self._results)
            yield self.bottom(self._go, self._add_offered, self._skip, self._back)

    def on_mount(self) -> None:
        self.set_focus(self._go if self._commands.text else self._commands)

    def stop(self, overtaken: Overtaken) -> None:
        self._stopped = self._go.disabled = True
        self._go.display = self._skip.display = self._add_offered.display = False
        self._cancel.set()
        self._back.display = True
        relabel(self._back, "close", "Close")
        self.say(stopped_words(overtaken), Ink.ATTENTION)

    def action_skip(self) -> None:
        if self._deciding and not self._started and not self._stopped:
            self.dismiss(())

    def action_add_offered(self) -> None:
        if self._add_offered.display:
            self._commands.text = "\n".join(filter(None, (self._commands.text.rstrip(), *self._offered)))
            self._offer.display = self._add_offered.display = False
            self.set_focus(self._go)

    def action_filter(self) -> None:
        if self._started:
            self.search_bar.open()

    def action_close(self) -> None:
        running = self._started and self._runs is None and not self._stopped
        self._cancel.set() if running and not self.search_bar.display else self.action_back()

    def action_submit(self) -> None:
        if self._stopped:
            return
        commands = [line.strip() for line in self._commands.text.split("\n") if line.strip()]
        limit = self._limit.value.strip()
        if self._runs is not None or not commands:
            self.dismiss(self._runs or ())
        elif not re.fullmatch(r"[1-9][0-9]{0,5}", limit):
            self.say("The time limit must be a whole number of seconds.")
        elif not self._started:
            self._started = self._go.disabled = self._output.display = True
            self._asking.display = self._skip.display = self._add_offered.display = False
            self.say("")
            self.frame.add_class("-tall")
            self.frame.border_subtitle = ink(self.keys.fill("{down} {up} scroll · {filter} search"))
            self._output.show([], self._paint)
            self._output.focus()
            relabel(self._go, "submit", "Running…")
            relabel(self._back, "close", "Stop")
            self._run(commands, int(limit))

    def _paint(self, index: int, text: str) -> Content:
        return ink(text, self._own_lines.get(index, Ink.PLAIN))

    def _add(self, lines: list[str], style: Ink | None = None) -> None:
        if style:
            self._own_lines[len(self._output.lines)] = style
        self._output.append(lines)

    @work(group="verify")
    async def _run(self, commands: Sequence[str], time_limit: int) -> None:
        shown = 0

        def on_output(lines: list[str]) -> None:
            nonlocal shown
            if shown < _MOST_LINES:
                shown += len(lines)
                self.call_later(self._add, lines + ["… the rest is not shown"] * (shown >= _MOST_LINES))

        def on_end(run: Run) -> None:
            verdict = f"{'✓' if run.passed else '✗'} {run.summary} · {run.status} · {run.seconds:.1f} s"
            self.call_later(self._add, [verdict, ""], Ink.GOOD if run.passed else Ink.BAD)

        try:
            runs = await to_thread(
                run_commands,
                commands,
                self._folder,
                on_output,
                on_start=lambda command: self.call_later(self._add, [clean(f"$ {command}")], Ink.HEADING),
                on_end=on_end,
                cancel=self._cancel,
                time_limit=time_limit,
                checkouts=self._checkouts,
            )
        finally:  # the cockpit may be closing, and the command must not outlive it
            self._cancel.set()
        if self._stopped:  # a run that was cut short must not replace the one that the decision rests on
            return
        try:
            facts = await to_thread(self._judge, runs)
        except (Refused, BadInput):  # the item is gone; the output is still worth reading
            facts = []
        self.call_later(self._finish, runs, [fact for fact in facts if fact.against][:_MOST_COMPARED])

    def _finish(self, runs: tuple[Run, ...], facts: Sequence[Fact]) -> None:
        if self._stopped:
            return
        self._results.draw(lambda sheet: sheet.facts(facts))
        self._runs, failed = runs, sum(not run.passed for run in runs)
        total = counted(len(runs), "command")
        which = "The command" if len(runs) == 1 else f"{failed} of {total}"
        self.say(refuted(f"{which} did not pass") if failed else verified(f"{total} passed"))
        self._go.disabled = False
        relabel(self._go, "submit", "Continue" if self._deciding else "Done")
        relabel(self._back, "close", "Cancel")
        self._back.display = self._deciding
        if not self.search_bar.display:
            self._go.focus()
