"""Verifies work as soon as it finishes, in repositories whose settings ask for that, with approved commands alone."""

from contextlib import suppress

from ....models.board import Board, Key
from ...workspace.store import StoreError
from ..backend import Backend
from .choosing import commands_for
from .queue import VerifyJob, VerifyQueue, commands_to_approve


class AutomaticVerify:
    def __init__(self, backend: Backend, queue: VerifyQueue) -> None:
        self._backend, self._queue = backend, queue
        # Each item's code when it was last queued. A run that was cancelled, or that changes the code, is not repeated.
        self._tried: dict[Key, object] = {}

    def offer(self, board: Board) -> None:
        jobs = []
        for item in board.waiting if not board.checking else ():
            review = item.review
            if not (review and review.waiting and review.code) or review.verification.runs:
                continue
            repository, finish = self._backend.repository_of(item.key), (item.updated, item.state)
            if repository.settings.verify_automatically and self._tried.get(item.key) != finish:
                with suppress(StoreError):
                    job = VerifyJob(item, commands_for(item, repository).commands)
                    if job.commands and not repository.records().unapproved(commands_to_approve(job, repository)):
                        self._tried[item.key] = finish
                        jobs.append(job)
        if jobs:
            self._queue.submit(jobs)
