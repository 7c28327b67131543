"""The demo's repository, which has journals of every harness, to be saved again and read."""

import os
import shutil
from contextlib import contextmanager

from harness_cockpit.cockpit.core.backend import Backend
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.demo.player import build_demo
from harness_cockpit.widgets.sheet import Sheet

NOW = 1_790_000_000.0
_JOURNALS = (".freeharness", "openspec", ".oat", ".superpowers", "docs", "Harness", ".session", "sprint")
_JOURNALS += (".pennyfarthing", ".harness", "internal", ".claude", ".codex", ".agents", ".demo/state")


class Shop:
    def __init__(self, root):
        self.root = root
        self.stage = build_demo(root, harnesses(), lambda: NOW).stage
        files = (file for folder in _JOURNALS for file in sorted((root / folder).rglob("*.*")))
        self.texts = {
            file.relative_to(root).as_posix(): file.read_text(encoding="utf-8")
            for file in files
            if file.suffix in (".md", ".json", ".yaml", ".toml")
        }

    def backend(self):
        return Backend.open([self.root], harnesses(), self.stage.locations, clock=lambda: NOW)

    @contextmanager
    def saved(self, files):
        """Each value is the file's bytes, or a function that puts something else in its place."""
        times = {path: (self.root / path).stat().st_mtime for path in files}
        try:
            for path, content in files.items():
                self._put(path, content, times[path])
            yield
        finally:
            for path in files:
                self._put(path, self.texts[path].encode(), times[path])

    def _put(self, path, content, modified):
        file = self.root / path
        shutil.rmtree(file) if os.path.isdir(file) else file.unlink()  # noqa: PTH112
        content(file) if callable(content) else file.write_bytes(content)
        os.utime(file, (modified, modified), follow_symlinks=False)


def rows(board):
    """What a lead takes from each row. A journal saved again is one more changed file, which the guard excuses."""
    return {
        item.key[1:]: {
            "title": item.title,
            "state": item.state,
            "badge": item.badge,
            "progress": item.progress,
            "strip": item.strip,
            "need": item.need and item.need.urgency,
            "findings": sorted(finding.code for finding in item.findings if finding.code != "excused"),
        }
        for item in board.items
        if item.key.root == board.repositories[0].root
    }


def draw(backend, item):
    for view in backend.adapter_of(item.key).views(item):
        view.draw(item, sheet := Sheet(60, NOW))
        str(sheet)
