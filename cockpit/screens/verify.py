"""Shows the commands that an agent wrote, lets the lead edit them, and runs them on a yes."""

import threading
from asyncio import to_thread
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import Static

from harness_cockpit.cockpit.screens.base import Dialog, button, relabel
from harness_cockpit.cockpit.screens.keys import bindings
from harness_cockpit.cockpit.workspace.runner import DEFAULT_TIME_LIMIT, run_command
from harness_cockpit.models.runs import Run
from harness_cockpit.models.wording import clean, counted
from harness_cockpit.widgets.fields import text_input
from harness_cockpit.widgets.ink import Ink, ink, refuted, verified
from harness_cockpit.widgets.text_view import TextView

# Past this the screen keeps only the runner's verdict: a flood of output must not fill the memory.
_MOST_LINES = 200_000


class VerifyScreen(Dialog[tuple[Run, ...]]):
    """Gives the runs: none if the lead skips them, and None if the lead backs out."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("skip")]

    def __init__(self, title: str, commands: Sequence[str], folder: Path) -> None:
        super().__init__(title)
        self._folder = folder
        question = f"An agent wrote these. They will run as you, in {folder}. Edit them if need be: one on each line."
        self._question = Static(ink(question, Ink.MUTED), classes="question")
        self._commands = text_input("\n".join(commands))
        self._output = TextView()
        self._output.display = False
        self._go, self._back = button("submit", "Run", primary=True), button("close", "Cancel")
        self._skip = button("skip", "Skip")
        self._own_lines: dict[int, Ink] = {}
        self._cancel = threading.Event()
        self._started = False
        self._runs: tuple[Run, ...] | None = None

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from (self._question, self._commands, self._output)
            yield self.bottom(self._go, self._skip, self._back, hint=f"time limit {DEFAULT_TIME_LIMIT // 60} min each")

    def on_mount(self) -> None:
        self._go.focus()

    def action_skip(self) -> None:
        if not self._started:
            self.dismiss(())

    def action_close(self) -> None:
        if self._started and self._runs is None:
            self._cancel.set()
        else:
            self.dismiss(None)

    def action_submit(self) -> None:
        commands = [line.strip() for line in self._commands.text.split("\n") if line.strip()]
        if self._runs is not None or not commands:
            self.dismiss(self._runs or ())
        elif not self._started:
            self._started = self._go.disabled = self._output.display = True
            self._question.display = self._commands.display = self._skip.display = False
            self.frame.add_class("-tall")
            self._output.show([], self._paint)
            self._output.focus()
            relabel(self._go, "submit", "Running…")
            relabel(self._back, "close", "Stop")
            self._run(commands)

    def _paint(self, index: int, text: str) -> Content:
        return ink(text, self._own_lines.get(index, Ink.PLAIN))

    def _add(self, lines: list[str], style: Ink | None = None) -> None:
        if style:
            self._own_lines[len(self._output.lines)] = style
        self._output.append(lines)

    @work(group="verify")
    async def _run(self, commands: Sequence[str]) -> None:
        shown = 0

        def on_output(lines: list[str]) -> None:
            nonlocal shown
            if shown < _MOST_LINES:
                shown += len(lines)
                self.call_later(self._add, lines + ["… the rest is not shown"] * (shown >= _MOST_LINES))

        runs = []
        try:
            for command in commands:
                self.call_later(self._add, [clean(f"$ {command}")], Ink.HEADING)
                run = await to_thread(run_command, command, self._folder, on_output, self._cancel)
                verdict = f"{'✓' if run.passed else '✗'} {run.summary} · {run.status} · {run.seconds:.1f} s"
                self.call_later(self._add, [verdict, ""], Ink.GOOD if run.passed else Ink.BAD)
                runs.append(run)
        finally:  # the cockpit may be closing, and the command must not outlive it
            self._cancel.set()
        self.call_later(self._finish, tuple(runs))

    def _finish(self, runs: tuple[Run, ...]) -> None:
        self._runs, failed = runs, sum(not run.passed for run in runs)
        total = counted(len(runs), "command")
        self.say(refuted(f"{failed} of {total} did not pass") if failed else verified(f"{total} passed"))
        self._go.disabled = False
        relabel(self._go, "submit", "Continue")
        relabel(self._back, "close", "Cancel")
        self._go.focus()
