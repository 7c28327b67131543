"""The demo at a fixed time, built and read once, and put back as it was for each test."""

import shutil

from harness_cockpit.cockpit.core.backend import Backend
from harness_cockpit.cockpit.core.history.event_recorder import EventRecorder
from harness_cockpit.cockpit.core.live.burn_alerts import BurnAlerts
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.demo.player import build_demo

NOW = 1_790_000_000.0


def _stamps(root):
    """Whether each path is a folder, and if not, what a write to it would change."""
    return {
        path.relative_to(root): path.is_dir() or (path.lstat().st_size, path.lstat().st_mtime_ns)
        for path in root.rglob("*")
    }


class StillDemo:
    """Transcripts, worktrees and the store name the root, so a copy is good only at the place of the original."""

    def __init__(self, folder):
        self.root, self._original = folder / "shop", folder / "original"
        player = build_demo(self.root, harnesses(), lambda: NOW)
        self.stage, self.opens_on = player.stage, player.opens_on
        self._read = Backend.open([self.root], harnesses(), self.stage.locations, clock=lambda: NOW)
        board = self._read.read_board()
        # A toast would come and go with the time.
        BurnAlerts(self._read).new(board)
        for checkouts in self._read.opened:
            EventRecorder(checkouts, self._read.owner).record(board, NOW)
        shutil.copytree(self.root, self._original, symlinks=True)
        self._stamps = _stamps(self.root)

    def renew(self):
        """Files that are as they were stay untouched, so that they need not be read again."""
        found = _stamps(self.root)
        for path in sorted(found, reverse=True):
            if found[path] != self._stamps.get(path):
                (self.root / path).rmdir() if found[path] is True else (self.root / path).unlink()
        for path, stamp in sorted(self._stamps.items()):
            if stamp is True:
                (self.root / path).mkdir(exist_ok=True)
            elif stamp != found.get(path):
                shutil.copy2(self._original / path, self.root / path, follow_symlinks=False)

    def backend(self):
        """One that has read everything already. Its readers are shared, and a screen brings them up to date."""
        return Backend(self._read.opened, harnesses(), self._read.settings, clock=lambda: NOW)
