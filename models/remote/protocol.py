"""What two cockpits say to each other. Keys may be added within a version, so unknown ones are ignored."""

import base64
import json
from typing import Any, Literal

from pydantic import ConfigDict

from ..board import Key, Progress, Tone, Urgency
from ..errors import BadInput
from ..findings import Severity
from ..value import Value

VERSION = 1
# The hidden command that answers another cockpit, and its exit code when that one speaks another version.
COMMAND, OTHER_VERSION = "remote", 3
# Starts each line of the stream, since a login script may print lines too.
LINE_START = b"cockpit-board "
# Sent on a forwarded command's input for ctrl+c. A connection that only drops lets the command finish.
INTERRUPT = b"\x03"
HEARTBEAT_SECONDS = 2.0
# Linux allows 131,072 bytes in one argument.
_LONGEST_REQUEST = 120_000


class _Message(Value):
    model_config = ConfigDict(extra="ignore", allow_inf_nan=False)


class Request(_Message):
    """What the cockpit over there is asked to do."""

    # Send the board once, keep sending it, run a command, or open the screen.
    what: Literal["board", "stream", "command", "screen"]
    path: str
    arguments: tuple[str, ...] = ()
    # For the screen: the item to select, and the name of the key command to start on it.
    item: Key | None = None
    start: str = ""
    read_only: bool = False
    host: str = ""

    def encoded(self) -> str:
        """One word of letters and digits, in which no login shell can find anything to expand or run."""
        word = base64.urlsafe_b64encode(json.dumps(self.model_dump()).encode()).decode()
        if len(word) > _LONGEST_REQUEST:
            raise BadInput(f"a command for another machine may have about {_LONGEST_REQUEST * 3 // 4:,} characters")
        return word

    @classmethod
    def decoded(cls, word: str) -> "Request":
        try:
            return cls.model_validate(json.loads(base64.urlsafe_b64decode(word)))
        except ValueError:
            raise BadInput("this command is for another cockpit to call; see `cockpit help on`") from None


class SentFinding(_Message):
    code: str
    severity: Severity
    message: str
    path: str | None = None
    line: int | None = None


class SentClaim(_Message):
    text: str
    verdict: str
    evidence: str
    is_false: bool = False
    has_finding: bool = False


class SentShortcut(_Message):
    name: str
    key: str | None
    label: str
    help: str
    # Why it cannot act on the item; empty if it can.
    refusal: str = ""
    is_due: bool = False


class SentItem(_Message):
    key: Key
    title: str
    path: str
    state: str
    tone: Tone
    shown_as: str | None = None
    urgency: Urgency | None = None
    reason: str = ""
    snoozed_until: float | None = None
    progress: Progress | None = None
    findings: tuple[SentFinding, ...] = ()
    parent: Key | None = None
    finished: bool = False
    archived: bool = False
    idle: bool = False
    updated: float | None = None
    badge: str = ""
    strip: tuple[Tone, ...] = ()
    short_id: str = ""
    to_copy: str = ""
    claims: tuple[SentClaim, ...] = ()
    shortcuts: tuple[SentShortcut, ...] = ()
    no_diff: str = ""
    # The names of the keys for many items that would act on it.
    due_for: tuple[str, ...] = ()
    # The item as `status --json` gives it there.
    public: dict[str, Any] = {}  # noqa: RUF012


class SentRepository(_Message):
    root: str
    branch: str | None = None
    limits: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    faulty: bool = False
    worktree_of: str | None = None
    settled: bool = True


class Update(_Message):
    """One line of the stream. With nothing but `now`, it says that the board is unchanged."""

    now: float
    repositories: tuple[SentRepository, ...] | None = None
    # The keys of all the items, in order, if that has changed.
    order: tuple[Key, ...] | None = None
    changed: tuple[SentItem, ...] = ()

    def line(self) -> bytes:
        return LINE_START + json.dumps(self.model_dump(exclude_defaults=True)).encode() + b"\n"

    @classmethod
    def of_line(cls, line: bytes) -> "Update":
        """Raises `ValueError`."""
        return cls.model_validate(json.loads(line.removeprefix(LINE_START)))
