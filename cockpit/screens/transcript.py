"""A dispatch's transcript, readable and live."""

from asyncio import to_thread
from collections import deque

from textual import work
from textual.app import ComposeResult
from textual.content import Content

from ...models.board import Board
from ...models.conversation import Utterance, Voice, conversation
from ...models.wording import clean
from ...widgets.burn.account import TranscriptLink
from ...widgets.ink import Ink, ink
from ...widgets.text_view import TextView
from ..workspace.files import cause_of
from ..workspace.transcripts.listing import open_transcript
from .base import Dialog
from .searching import Searching

_MOST_LINES = 20_000
# Of a larger file only the end is read, so that following it stays cheap.
_MOST_BYTES = 8 * 2**20
_INKS = {Voice.PROMPT: Ink.ACCENT, Voice.TOOL: Ink.CODE, Voice.RESULT: Ink.MUTED, Voice.FAILURE: Ink.BAD}


def _read(dispatch: TranscriptLink) -> list[Utterance]:
    said: deque[Utterance] = deque(maxlen=_MOST_LINES)
    for path in dispatch.paths:
        try:
            with open_transcript(path) as file:
                if path.endswith(".jsonl") and file.seek(max(0, file.seek(0, 2) - _MOST_BYTES)):
                    said.append(Utterance(Voice.RESULT, f"… only the last {_MOST_BYTES >> 20} MB are shown"))
                said.extend(conversation(file, dispatch.id))
        except OSError as problem:
            said.append(Utterance(Voice.FAILURE, clean(f"{path}: {cause_of(problem)}")))
    return list(said) or [Utterance(Voice.RESULT, "It has no transcript of its own.")]


class TranscriptScreen(Dialog[None], Searching[None]):
    def __init__(self, dispatch: TranscriptLink) -> None:
        super().__init__(f"Transcript · {dispatch.name}", "-full")
        self._subject, self._text = dispatch, TextView()
        self.search_in(self._text)
        self._reading = self._outdated = False
        self.frame.border_subtitle = ink(self.keys.fill("times are UTC · {filter} search · {close} closes"))

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from (self._text, self.search_bar)

    def on_mount(self) -> None:
        self.call_after_refresh(self._load)

    def follow(self, board: Board) -> None:
        self._load()

    @work(group="transcript")
    async def _load(self) -> None:
        """Boards that arrive during a reading collapse into one more."""
        self._outdated = True
        while self._outdated and not self._reading:
            self._reading, self._outdated = True, False
            self._show(await to_thread(_read, self._subject))
            self._reading = False

    def _show(self, said: list[Utterance]) -> None:
        def paint(index: int, text: str) -> Content:
            return ink(text, _INKS.get(said[index].voice, Ink.PLAIN)).stylize(Ink.MUTED.value, 0, 8)

        following = self._text.at_end
        self._text.update([each.text for each in said], paint)
        if following:
            self.call_after_refresh(self._text.action_scroll_end)

    def action_close(self) -> None:
        self.action_back()
