"""The two kinds of error that the cockpit reports. Each carries a one-line message for the user."""

from collections.abc import Mapping


class BadInput(Exception):
    """Bad usage or unreadable input: exit 2."""


class Unreadable(BadInput):
    """A file or folder cannot be read. `cause` says why."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path = path
        self.cause = cause


class Refused(Exception):
    """An action that was understood and not carried out: exit 1. `code` and `extra` are for `--json`."""

    def __init__(self, code: str, message: str, extra: Mapping[str, object] | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.extra = dict(extra or {})
