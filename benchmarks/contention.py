"""An agent makes 1,000 `git add` and 1,000 `git commit` calls in the demo, under a live board. Exits 1 if one fails."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness_cockpit.cockpit.core.backend import Backend
from harness_cockpit.cockpit.core.history.observer import Observer
from harness_cockpit.cockpit.core.live.board import LiveBoard
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.demo.player import build_demo
from harness_cockpit.models.board import Board

COMMITS = 1000


def failures_of_agent(root: Path) -> list[str]:
    failures = []
    for number in range(COMMITS):
        (root / "shop/cart.py").write_text(f"VERSION = {number}\n")
        (root / "README.md").touch()  # which tempts a reader to refresh the index
        for arguments in (["add", "shop/cart.py"], ["commit", "--quiet", "--message", f"Step {number}"]):
            done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True)
            failures += [done.stderr.strip()] * bool(done.returncode)
    return failures


def main() -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        stage = build_demo(Path(scratch).resolve() / "shop", harnesses()).stage
        backend, boards = Backend.open([stage.root], harnesses(), stage.locations), list[Board]()
        observer = Observer(backend, lambda _: None, looking=True)

        def deliver(board: Board) -> None:
            boards.append(board)
            observer.offer(board)

        live, started = LiveBoard(backend, deliver), time.monotonic()
        live.start()
        observer.start()
        try:
            failures = failures_of_agent(stage.root)
        finally:
            live.stop()
            observer.stop()
    print(f"{len(failures)} of {2 * COMMITS} calls failed in {time.monotonic() - started:.0f} s; {len(boards)} boards")
    print(*failures[:5], sep="\n", end="")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
