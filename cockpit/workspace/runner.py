"""Runs a command that the lead has said yes to."""

import codecs
import json
import os
import re
import secrets
import selectors
import shlex
import shutil
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from ...models.runners.counts import is_runner_missing, observed_counts
from ...models.runs import DEFAULT_TIME_LIMIT, Ending, Run
from ...models.verifying.failures import failures_in
from ...models.wording import clean, without_colour
from . import processes
from .after_a_kill import after_a_kill
from .dependencies import allowing_for_dependencies
from .processes import RUN_MARK, end_processes

# Summaries come last, so a flood of output need not be kept.
_KEPT_LINES = 50_000
_LONGEST_LINE = 10_000
_REDIRECT = str(Path(__file__).resolve().with_name("import_redirect"))


class _Lines:
    """Turns chunks of output into lines that are safe to show."""

    def __init__(self, deliver: Callable[[list[str]], object]) -> None:
        self.kept: deque[str] = deque(maxlen=_KEPT_LINES)
        self._deliver = deliver
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""

    def feed(self, chunk: bytes, *, last: bool = False) -> None:
        *whole, self._unfinished = (self._unfinished + self._decoder.decode(chunk, last)).split("\n")
        if self._unfinished and (last or len(self._unfinished) > _LONGEST_LINE):
            whole.append(self._unfinished)
            self._unfinished = ""
        # After a carriage return a terminal would show only what follows it.
        lines = [clean(without_colour(line).rstrip("\r").rpartition("\r")[2]) for line in whole]
        if lines:
            self.kept.extend(lines)
            self._deliver(lines)


def _for_python(folder: Path, checkouts: Sequence[str]) -> dict[str, str]:
    # Byte code would litter the checkout, and outlive an edit that keeps a file's size and second.
    variables = {"PYTHONDONTWRITEBYTECODE": "1"}
    if others := [each for each in checkouts if each != str(folder)]:
        paths = (_REDIRECT, os.environ.get("PYTHONPATH"))
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        variables["COCKPIT_CHECKOUTS"] = json.dumps([str(folder), *others])
    return variables


def _keeping_redirect(command: str) -> str:
    """A command that sets PYTHONPATH would drop ours, and import another checkout's code."""
    ours = f"PYTHONPATH={shlex.quote(_REDIRECT)}"
    return re.sub(r"\bPYTHONPATH=(?=([^\s;&|])?)", lambda found: ours + os.pathsep * bool(found[1]), command)


def run_commands(
    commands: Sequence[str],
    folder: Path,
    on_output: Callable[[list[str]], object],
    *,
    on_start: Callable[[str], object] = lambda _command: None,
    on_end: Callable[[Run], object] = lambda _run: None,
    cancel: threading.Event | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    checkouts: Sequence[str] = (),
) -> tuple[Run, ...]:
    """Runs the commands in order, each with the time limit. A failure does not stop the rest."""
    runs = []
    for command in commands:
        on_start(command)
        runs.append(run_command(command, folder, on_output, cancel, time_limit, checkouts))
        on_end(runs[-1])
    return tuple(runs)


def run_command(
    command: str,
    folder: Path,
    on_output: Callable[[list[str]], object],
    cancel: threading.Event | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    checkouts: Sequence[str] = (),
) -> Run:
    """The command gets no terminal, and nothing that it starts outlives it.

    Python in it imports from `folder` what an editable install would take from one of the other `checkouts`.
    """
    started, mark = time.monotonic(), secrets.token_hex(8)
    if cancel and cancel.is_set():
        return Run(command=command, ending=Ending.CANCELLED)
    # Agents like to write `pytest | tail`, which would otherwise always exit 0.
    shell = [bash, "-o", "pipefail"] if (bash := shutil.which("bash")) else ["/bin/sh"]
    variables, watching = _for_python(folder, checkouts), ExitStack()
    try:
        name_leader = watching.enter_context(after_a_kill(processes.__name__, mark))
        process = subprocess.Popen(
            [*shell, "-c", _keeping_redirect(command) if "PYTHONPATH" in variables else command],
            cwd=folder,
            env={**os.environ, **variables, RUN_MARK: mark},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except (OSError, ValueError) as problem:
        watching.close()
        return Run(command=command, exit_status=127, last_line=clean(str(problem)))
    lines = _Lines(on_output)
    with watching, process:
        try:
            name_leader(str(process.pid))
            ending = _follow(process, mark, lines, cancel or threading.Event(), started + time_limit)
        finally:
            end_processes(process.pid, mark)
    lines.feed(b"", last=True)
    output, red = list(lines.kept), process.returncode != 0
    counts = observed_counts(output)
    run = Run(
        command=command,
        ending=ending,
        exit_status=process.returncode if ending is Ending.EXITED else None,
        counts=counts,
        failures=failures_in(output) if red or (counts and counts.failed) else (),
        runner_missing=red and is_runner_missing(output),
        last_line=next((line.strip()[:200] for line in reversed(lines.kept) if line.strip()), ""),
        seconds=time.monotonic() - started,
    )
    return allowing_for_dependencies(run, output, folder, checkouts)


def _follow(
    process: subprocess.Popen[bytes], mark: str, lines: _Lines, cancel: threading.Event, deadline: float
) -> Ending:
    assert process.stdout is not None
    exited = False
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        while not cancel.is_set():
            if time.monotonic() > deadline:
                return Ending.TIMED_OUT
            # A background child can hold the pipe open, so the end is the shell's exit and not the pipe's.
            if not exited and (exited := process.poll() is not None):
                end_processes(process.pid, mark)
            ready = selector.select(0 if exited else 0.05)
            if ready and (chunk := os.read(process.stdout.fileno(), 2**16)):
                lines.feed(chunk)
            elif exited:
                return Ending.EXITED
            elif ready:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
    return Ending.CANCELLED
