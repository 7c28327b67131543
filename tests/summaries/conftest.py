import os
import time

import pytest

from harness_cockpit.cockpit.core.backend import Backend
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.workspace.locations import Locations
from harness_cockpit.cockpit.workspace.summaries import FEWEST_FILES
from support.freeharness import ACCEPTED, brief, hand_off, handoff
from support.repo import wait_for

CHANGES, TASKS = ("alpha", "beta", "gamma"), FEWEST_FILES // 4


class Past:
    """Three finished changes, of which any two are enough for a cache, and one task in flight."""

    def __init__(self, repo):
        self.repo, self.start = repo, repo.head()
        for change in CHANGES:
            numbers = [f"2.{n}" for n in range(1, TASKS + 1)]
            repo.write(f"openspec/changes/{change}/tasks.md", "".join(f"- [x] {n} Build\n" for n in numbers))
            for task in numbers:
                code, report = f"{change}/{task}.py", self.report(change, task)
                about = {"Change": change, "Report": report, "title": f"Build {change} piece {task}"}
                repo.write(report.replace(".review.", ".brief."), brief(task, base=self.start, scope=[code], **about))
                repo.write(report, f"{handoff([code], task)}{ACCEPTED}\nround 1/5: 0/0\n")
        repo.commit()
        hand_off(repo)

    @staticmethod
    def report(change="alpha", task="2.1"):
        return f".freeharness/sdd/{change}/{task}.review.md"

    @property
    def cache(self):
        return Locations.of_user().cache / "summaries"

    def board(self, *, summarised=True):
        backend = Backend.open([self.repo.root], harnesses(), Locations.of_user())
        backend.use_summaries(summarised)
        return backend.read_board()

    def summarised(self):
        return [item.key.id for item in self.board().summarised]

    def line(self):
        result = self.repo.cockpit("status", "--line")
        assert (result.code, result.err) == (0, "")
        return result.out.strip()

    def warm(self, *changes):
        """Files that have just been written get no summary yet."""
        wait_for(lambda: self.line() and self.summarised() == list(changes or CHANGES))

    def age(self):
        for path in self.repo.root.glob(".freeharness/sdd/*/2.*"):
            os.utime(path, (time.time() - 90 * 86400,) * 2)

    def reopen(self, change="alpha"):
        """In place, which changes no folder."""
        self.repo.append(self.report(change), "\nround 5/5: 0/1\n")


@pytest.fixture
def past(repo):
    return Past(repo)
