"""The files through which hooks and the cockpit talk. Plain files, so that no lock can hold an agent up.

Every hook loads this module, so it keeps to what Python has loaded already. Its methods raise `OSError`.
"""

import json
import os
import sys
import time

_LOG_TAIL_BYTES, _MOST_ERROR_BYTES, _KEPT_SECONDS = 2**17, 2**18, 30 * 86400
# The end of the name of a message that a resume command carries too.
_QUOTED = ".quoted"
Entry = dict[str, object]


def state_folder() -> str:
    """The same as `Locations.of_user().state`, whose library is slow to import."""
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/state"
    return os.path.join(os.environ.get("XDG_STATE_HOME", "").strip() or os.path.expanduser(usual), "harness-cockpit")


def file_name(agent: str) -> str:
    """An id comes from outside, and must not lead to another folder."""
    return "".join(each if each.isascii() and (each.isalnum() or each in "-_") else "_" for each in agent[:128])


class HookFiles:
    def __init__(self, state: str) -> None:
        self._top = os.path.join(state, "hooks")
        # A log for each agent, and a file for each message that no hook has handed over yet.
        self.logs, self.outbox = os.path.join(self._top, "log"), os.path.join(self._top, "outbox")
        self.errors = os.path.join(self._top, "errors.log")

    def _append(self, path: str, text: str) -> None:
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK
        try:
            descriptor = os.open(path, flags, 0o600)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(self._top), 0o700, exist_ok=True)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            descriptor = os.open(path, flags, 0o600)
        with open(descriptor, "wb") as file:
            file.write(text.encode(errors="backslashreplace"))

    def _names(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(folder))
        except FileNotFoundError:
            return []

    def note_fired(self, platform: str, event: str) -> None:
        path = os.path.join(self._top, "fired", f"{platform}.{file_name(event)}")
        self._append(path, "")
        os.utime(path)

    def last_fired(self, platform: str) -> dict[str, float]:
        folder = os.path.join(self._top, "fired")
        own = (name for name in self._names(folder) if name.startswith(f"{platform}."))
        return {name.partition(".")[2]: os.stat(os.path.join(folder, name)).st_mtime for name in own}

    def note_error(self, text: str) -> None:
        if os.path.exists(self.errors) and os.path.getsize(self.errors) > _MOST_ERROR_BYTES:
            os.replace(self.errors, f"{self.errors}.old")
        self._append(self.errors, f"{time.strftime('%Y-%m-%d %H:%M:%S')} {' '.join(text.split())[:500]}\n")

    def log(self, agent: str, kind: str, **more: object) -> None:
        self._append(
            os.path.join(self.logs, file_name(agent)), json.dumps({"at": time.time(), "kind": kind, **more}) + "\n"
        )

    def logged(self) -> list[str]:
        return self._names(self.logs)

    def log_lines(self, agent: str) -> list[bytes]:
        """The last ones, of which the first may be cut."""
        try:
            with open(os.path.join(self.logs, file_name(agent)), "rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _LOG_TAIL_BYTES))
                return file.read().splitlines()
        except FileNotFoundError:
            return []

    def forget_old(self) -> None:
        for folder in (self.logs, self.outbox, os.path.join(self._top, "waiting")):
            for path in (os.path.join(folder, name) for name in self._names(folder)):
                if time.time() - os.stat(path).st_mtime > _KEPT_SECONDS:
                    os.unlink(path)

    def start_waiting(self, agent: str) -> bool:
        """Returns whether it was not waiting for a person already."""
        path = os.path.join(self._top, "waiting", file_name(agent))
        was_waiting = os.path.exists(path)
        self._append(path, "")
        return not was_waiting

    def stop_waiting(self, agent: str) -> bool:
        """Returns whether it was waiting for a person."""
        return self._remove(os.path.join(self._top, "waiting", file_name(agent)))

    def _remove(self, path: str) -> bool:
        try:
            os.unlink(path)
        except FileNotFoundError:
            return False
        return True

    def post(self, agent: str, number: int, message: Entry) -> None:
        """`number` is the id of the action that sends it."""
        name = f"{file_name(agent)}.{number:012}"
        self._remove(staged := os.path.join(self.outbox, f".{name}"))
        self._append(staged, json.dumps({"agent": agent, "at": time.time(), **message}))
        os.replace(staged, os.path.join(self.outbox, name))

    def take_back(self, number: int) -> None:
        for name in self._names(self.outbox):
            if name.split(".")[1:2] == [f"{number:012}"]:
                self._remove(os.path.join(self.outbox, name))

    def pending(self, agent: str = "") -> dict[str, Entry]:
        """The messages for that agent, or for all, by file name; the oldest first."""
        found, start = {}, f"{file_name(agent)}." if agent else ""
        for name in self._names(self.outbox):
            if name.startswith(start) and not name.startswith("."):
                try:
                    with open(os.path.join(self.outbox, name), "rb") as file:
                        found[name] = {**json.load(file), "quoted": name.endswith(_QUOTED)}
                except (FileNotFoundError, ValueError, TypeError):  # another hook has taken it, or it is damaged
                    continue
        return found

    def mark_quoted(self, name: str) -> None:
        path = os.path.join(self.outbox, name)
        os.replace(path, path.removesuffix(_QUOTED) + _QUOTED)

    def take(self, name: str) -> bool:
        """Of several hooks that try at once, one gets the message."""
        return self._remove(os.path.join(self.outbox, name))
