"""What this machine and terminal offer, and the health of the store."""

import os
import shlex
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from ....models.settings import Alerts
from ....models.wording import counted
from ...workspace.clipboard import ask_tmux
from ...workspace.editor import users_editor
from ...workspace.git import OLDEST_GIT, GitError, dotted, git_version
from ...workspace.migrations import MIGRATIONS
from .check import Health, HealthCheck

_WATCH_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")
_TMUX_OPTIONS = (
    ("set-clipboard", "-sv", ("on", "external"), "a copy stays in tmux's own buffer"),
    ("allow-passthrough", "-pAv", ("on", "all"), "the terminal's notifications do not get through"),
)


def _program(topic: str, command: str, without: str, fix: str) -> HealthCheck:
    with suppress(ValueError, IndexError):
        if found := shutil.which(shlex.split(command)[0]):
            return HealthCheck(topic, found)
    return HealthCheck(topic, f"{command} is not found, so {without}", Health.MISSING, fix)


def _git() -> HealthCheck:
    found = _program("git", "git", "no claim can be checked", "install git")
    if found.health is not Health.OK:
        return found
    try:
        return HealthCheck("git", f"{found.text}, version {dotted(git_version())}")
    except GitError as problem:
        fix = f"put git {dotted(OLDEST_GIT)} or newer first on the PATH"
        return HealthCheck("git", f"{problem}, so no claim can be checked", Health.PROBLEM, fix)


def _notifying(alerts: Alerts) -> HealthCheck:
    program = shutil.which("osascript" if sys.platform == "darwin" else "notify-send")
    if alerts.command and isinstance(alerts.command, list):
        return _program("notify", shlex.join(alerts.command), "your alert command cannot run", "correct alerts.command")
    if alerts.command:
        return HealthCheck("notify", f"by your command: {alerts.command}")
    if not alerts.desktop:
        return HealthCheck("notify", "switched off in the settings")
    if program and not os.environ.get("SSH_CONNECTION"):
        return HealthCheck("notify", program)
    fix = "set alerts.command in the settings, or on a Linux desktop install notify-send"
    return HealthCheck(
        "notify", "no desktop here: the terminal is asked to notify, and not all can", Health.MISSING, fix
    )


def tool_checks(alerts: Alerts) -> Iterator[HealthCheck]:
    yield _git()
    yield _program("editor", users_editor(), "no file can be opened", "set $EDITOR")
    yield _notifying(alerts)
    for option, flags, good, loss in _TMUX_OPTIONS if os.environ.get("TMUX") else ():
        value = ask_tmux("show-options", flags, option) or "unknown"
        if value in good:
            yield HealthCheck("tmux", f"{option} is {value}")
        else:
            yield HealthCheck(
                "tmux", f"{option} is {value}: {loss}", Health.MISSING, f"add `set -g {option} on` to ~/.tmux.conf"
            )


def watch_check(folders: int) -> HealthCheck:
    text = counted(folders, "folder")
    try:
        limit = int(_WATCH_LIMIT.read_text())
    except (OSError, ValueError):
        return HealthCheck("watching", text)
    text += f"; inotify allows {limit:,} for all your programs together"
    if folders > limit // 2:
        return HealthCheck("watching", text, Health.PROBLEM, f"sudo sysctl fs.inotify.max_user_watches={4 * folders}")
    return HealthCheck("watching", text)


def store_check(path: Path) -> HealthCheck:
    there = next(each for each in (path, *path.parents) if os.path.lexists(each))
    if not os.access(there, os.W_OK) or (there != path and not there.is_dir()):
        return HealthCheck(
            "store", f"{there} cannot be written, so actions are off", Health.PROBLEM, "set XDG_STATE_HOME"
        )
    if there != path:
        return HealthCheck("store", f"{path} is made on first use")
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            [[version]] = database.execute("PRAGMA user_version")
            [[verdict]] = database.execute("PRAGMA quick_check(1)")
    except sqlite3.Error as problem:
        version, verdict = 0, str(problem)
    if verdict != "ok":
        fix = "move the file away; a new one is made, without the action log, drafts and history"
        return HealthCheck("store", f"{path}: {verdict}", Health.PROBLEM, fix)
    if version > len(MIGRATIONS):
        return HealthCheck("store", f"{path} was written by a newer cockpit", Health.PROBLEM, "upgrade the cockpit")
    return HealthCheck("store", f"{path} is sound")
