"""Reaching the user outside the screen: the desktop, and a command of their own."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...models.wording import clean, one_line

COMMAND_SECONDS, _START_SECONDS = 30, 2
APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")


def _run(arguments: Sequence[str], given: bytes = b"") -> str | None:
    """Runs a command and returns its error, if any. Runs in the home folder, so no name resolves into a repository."""
    try:
        done = subprocess.run(
            arguments,
            input=given,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            cwd=Path.home(),
            timeout=COMMAND_SECONDS,
            start_new_session=True,
        )
    except subprocess.TimeoutExpired:
        return f"it was stopped after {COMMAND_SECONDS} s"
    except (OSError, ValueError) as problem:
        return str(problem)
    return (
        f"exit {done.returncode}: {one_line(done.stderr.decode(errors='replace'))[-200:]}" if done.returncode else None
    )


def run_alert_command(command: str | Sequence[str], event: Mapping[str, object]) -> str | None:
    """Runs the alert command with the event on standard input. Agents wrote its text, so it is never an argument."""
    return _run(["/bin/sh", "-c", command] if isinstance(command, str) else command, json.dumps(event).encode() + b"\n")


def run_resume_command(command: str, variables: Mapping[str, str]) -> str | None:
    """Starts the command, and returns its error if it fails at once. It may go on running, and outlive the cockpit."""
    with tempfile.TemporaryFile() as complaint:
        quiet, environment = subprocess.DEVNULL, {**os.environ, **variables}
        try:
            started = subprocess.Popen(
                ["/bin/sh", "-c", command],
                stdin=quiet,
                stdout=quiet,
                stderr=complaint,
                cwd=Path.home(),
                env=environment,
                start_new_session=True,
            )
            status = started.wait(_START_SECONDS)
        except subprocess.TimeoutExpired:
            threading.Thread(target=started.wait, daemon=True).start()
            return None
        except (OSError, ValueError) as problem:
            return str(problem)
        complaint.seek(0)
        return f"exit {status}: {one_line(complaint.read(2000).decode(errors='replace'))[-200:]}" if status else None


def notify_desktop(title: str, text: str) -> bool:
    """Shows a desktop notification. Returns False if that fails or there is no local desktop."""
    title, text = clean(one_line(title)), clean(one_line(text))
    if os.environ.get("SSH_CONNECTION"):
        return False
    if sys.platform == "darwin" and shutil.which("osascript"):
        return _run(["osascript", *(part for line in APPLESCRIPT for part in ("-e", line)), f" {title}", text]) is None
    # In the body notify-send reads markup, and turns `\033` into the character.
    literal = text.replace("&", "&amp;").replace("<", "&lt;").replace("\\", "\\\\")
    return (
        bool(shutil.which("notify-send")) and _run(["notify-send", "--app-name=cockpit", "--", title, literal]) is None
    )


def notification_sequence(title: str, text: str) -> str:
    """The escape sequence that asks the terminal to notify. It works over ssh; other terminals ignore it."""
    title, text = (clean(one_line(each)).replace(";", ",")[:200] for each in (title, text))
    takes_777 = os.environ.get("VTE_VERSION") or os.environ.get("TERM", "").startswith(("foot", "rxvt"))
    # OSC 9 reads a leading number as a command, so a word comes first.
    sequence = f"\x1b]777;notify;{title};{text}\x07" if takes_777 else f"\x1b]9;cockpit: {title}: {text}\x07"
    return f"\x1bPtmux;\x1b{sequence}\x1b\\" if os.environ.get("TMUX") else sequence
