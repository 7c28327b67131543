"""The background runs: each piece of work with its state, over the selected one's output."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from ...models.board import Key
from ...models.verifying.findings import outcome_words
from ...widgets.ink import Ink, ink, joined, refuted, unchecked, verified
from ...widgets.lines import CursorView
from ...widgets.painters import paint_output
from ...widgets.sheet import Row
from ...widgets.text_view import TextView
from ..core.verifying.queue import JobState, VerifyJob, VerifyQueue
from .base import Dialog, button
from .keys import bindings

_SECONDS_BETWEEN_DRAWINGS = 0.1


def _row(job: VerifyJob) -> Row:
    bad = next((run for run in job.runs if not run.passed), None)
    if not job.is_over:
        state = ink(f"▸ {job.state}", Ink.BUSY) if job.state is JobState.RUNNING else ink(f"· {job.state}", Ink.MUTED)
    elif job.problem or (bad and not bad.failed):
        state = unchecked(job.problem or (bad.summary if bad else ""))
    else:
        state = refuted(outcome_words(bad)) if bad else verified("; ".join(run.summary for run in job.runs))
    name = job.item.title if job.item.is_session else job.item.label
    return Row(joined(ink(name[:40], Ink.STRONG), state, gap="  "), job.item.key, job.item.key)


class RunsScreen(Dialog[None]):
    """Closing it leaves the runs going."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("stop_runs")]

    def __init__(self, queue: VerifyQueue, first: Key | None) -> None:
        super().__init__("Test runs", "-tall")
        self._queue, self._first = queue, first
        self._jobs, self._output = CursorView(classes="entries"), TextView(hanging=True)
        self._stop = button("stop_runs", "Cancel all")
        self._drawn: list[object] = []
        self._shown: tuple[VerifyJob | None, int] = (None, 0)

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from (self._jobs, self._output)
            yield self.bottom(button("close", "Back"), self._stop, hint="tab goes to the output")

    def on_mount(self) -> None:
        self._draw()
        running = (key for key, job in self._queue.jobs.items() if job.state is JobState.RUNNING)
        self._jobs.point_at(
            self._first if self._first in self._queue.jobs else next(running, next(iter(self._queue.jobs)))
        )
        self.set_focus(self._jobs)
        self._draw()
        self._timer = self.set_interval(_SECONDS_BETWEEN_DRAWINGS, self._draw)

    def _draw(self) -> None:
        jobs = self._queue.jobs
        if (states := [(key, job.state) for key, job in jobs.items()]) != self._drawn:
            self._drawn, self._stop.display = [*states], self._queue.is_busy
            self._jobs.show([_row(job) for job in jobs.values()])
            self.frame.border_subtitle = ink(f"{sum(job.is_over for job in jobs.values())} of {len(jobs)} done")
        job = jobs.get(self._jobs.cursor) if isinstance(self._jobs.cursor, Key) else None
        if job and (job, job.printed) != self._shown:
            same, self._shown = job is self._shown[0], (job, job.printed)
            (self._output.update if same else self._output.show)(list(job.output.copy()), paint_output)
            if not same:
                self._output.call_after_refresh(self._output.action_scroll_end)

    def on_cursor_view_moved(self) -> None:
        self._draw()

    def action_stop_runs(self) -> None:
        self._queue.cancel()
