"""Where `enter` leads from a claim: the output of a command, or a line of the diff."""

import re
from asyncio import to_thread
from typing import Any

from textual import work
from textual.app import App, ComposeResult
from textual.content import Content

from ...models.board import Item
from ...models.claims.work import CommandOutput, DiffLine
from ...models.conversation import output_in
from ...models.errors import Refused
from ...models.findings import Place
from ...models.wording import clean, shortened
from ...widgets.burn.account import TranscriptLink
from ...widgets.ink import Ink, ink
from ...widgets.text_view import TextView
from ..workspace.files import cause_of
from ..workspace.transcripts.listing import open_transcript
from .base import Dialog, tell
from .decisions import Decisions
from .diff import DiffScreen
from .searching import Searching
from .transcript import TranscriptScreen

_FAILURE = re.compile(r"^(?:E  |FAIL|ERROR|not ok)|--- FAIL|\b[1-9]\d* (?:failed|failing|errors?)\b")
_RULE = re.compile(r"([=_ -])\1{11,}")
# Runners fill their rules to this width when they write to a pipe.
_RULE_WIDTH = 80


def _narrowed(line: str, width: int) -> str:
    """Shortens a runner's ruler line that would only just wrap."""
    return _RULE.sub(lambda run: run[0][len(line) - width :], line, 1) if width < len(line) <= _RULE_WIDTH else line


def _read(output: CommandOutput) -> list[str]:
    """Reads a command's output from its transcript on demand. Outputs are too large to keep in memory."""
    lines: list[str] = []
    for path in output.transcripts if output.sources else ():
        try:
            with open_transcript(path) as file:
                lines += output_in(file, output.sources)
        except OSError as problem:
            lines.append(clean(f"{path}: {cause_of(problem)}"))
    return lines or ["(no output is on record)"]


class OutputScreen(Dialog[None], Searching[None]):
    def __init__(self, output: CommandOutput) -> None:
        super().__init__(f"$ {shortened(output.command, 200)}", "-full")
        self._output, self._text = output, TextView()
        self.search_in(self._text)
        self.frame.border_subtitle = ink(self.keys.fill("what the agent saw · {filter} search · {close} closes"))

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from (self._text, self.search_bar)

    @work(group="output")
    async def on_mount(self) -> None:
        command = [clean(line) for line in f"$ {self._output.command}".split("\n")]

        def paint(index: int, text: str) -> Content:
            return ink(text, Ink.CODE if index < len(command) else Ink.BAD if _FAILURE.search(text) else Ink.PLAIN)

        lines, width = await to_thread(_read, self._output), max(_RULE_WIDTH - 8, self.app.size.width - 8)
        self._text.show([*command, "", *(_narrowed(line, width) for line in lines)], paint)
        # A runner sums up at the end.
        self.call_after_refresh(self._text.action_scroll_end)

    def action_close(self) -> None:
        self.action_back()


def show_evidence(app: App[Any], decisions: Decisions, item: Item, target: object) -> None:
    if isinstance(target, CommandOutput):
        app.push_screen(OutputScreen(target))
    elif isinstance(target, TranscriptLink):
        app.push_screen(TranscriptScreen(target))
    elif isinstance(target, DiffLine):
        try:
            decisions.backend.diff_of(item)
        except Refused as refusal:
            tell(app, f"No diff: {refusal}.", trouble=True)
        else:
            app.push_screen(DiffScreen(decisions, item, Place(path=target.path, line=target.line)))
