"""Cleaning up after a cockpit that was killed, which it cannot do itself."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

# Each line is one more argument, and an empty one calls it off. If the pipe ends without that, the cockpit has died.
_WATCH = 'while read -r word; do [ "$word" ] || exit; set -- "$@" "$word"; done; exec "$0" -m "$@"'


@contextmanager
def after_a_kill(module: str, *arguments: str) -> Iterator[Callable[[str], None]]:
    """Runs the module if this process dies within the block. Gives a way to add an argument. Raises `OSError`."""
    watch, quiet = ["/bin/sh", "-c", _WATCH, sys.executable, module, *arguments], subprocess.DEVNULL
    with subprocess.Popen(
        watch, bufsize=0, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, cwd="/", start_new_session=True
    ) as watcher:

        def add(word: str) -> None:
            assert watcher.stdin
            with suppress(BrokenPipeError):
                watcher.stdin.write(f"{word}\n".encode())

        try:
            yield add
        finally:
            add("")
