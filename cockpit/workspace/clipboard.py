"""Copying by OSC 52, which reaches the clipboard of the machine that the user sits at, over ssh too."""

import base64
import os
import subprocess
from contextlib import suppress

_TMUX_SECONDS = 2


def copy_sequence(text: str) -> str:
    """The OSC 52 sequence that copies `text`.

    Under tmux, at either end of ssh, both forms are sent: the plain one works with set-clipboard on, and the wrapped
    one with allow-passthrough.
    """
    plain = f"\x1b]52;c;{base64.b64encode(text.encode(errors='replace')).decode()}\x07"
    in_tmux = os.environ.get("TMUX") or os.environ.get("TERM", "").startswith("tmux")
    return f"{plain}\x1bPtmux;\x1b{plain}\x1b\\" if in_tmux else plain


def ask_tmux(*arguments: str, given: str = "") -> str | None:
    """Runs a tmux command and returns its output. None outside tmux, or if the command fails."""
    if os.environ.get("TMUX"):
        with suppress(OSError, subprocess.SubprocessError):
            stdin = given.encode(errors="replace")
            done = subprocess.run(
                ["tmux", *arguments], input=stdin, capture_output=True, timeout=_TMUX_SECONDS, check=True
            )
            return done.stdout.decode(errors="replace").strip()
    return None


def copy_through_tmux(text: str) -> None:
    """Copies with tmux's own command. By default tmux drops a program's OSC 52, but sends its own."""
    ask_tmux("load-buffer", "-w", "-", given=text)
