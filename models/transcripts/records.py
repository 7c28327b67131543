"""What is kept of a transcript, whichever program wrote it. These values are cached: see `PARSER_VERSION`."""

from contextlib import suppress
from datetime import date
from enum import StrEnum

from msgspec import Struct

from ..runners.summary import Summary

# Raise it whenever a record's shape, or what a parser makes of a line, changes.
PARSER_VERSION = 12
UNREADABLE_LINE = "a line of the transcript cannot be read"


class Tokens(Struct, frozen=True, array_like=True, gc=False):
    """Four disjoint counts: `input` is the uncached part alone."""

    input: int = 0
    output: int = 0
    cache_creation: int = 0
    cache_read: int = 0
    # The part of `cache_creation` that is kept for an hour, and costs more.
    written_1h: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_creation + self.cache_read


class Origin(Struct, frozen=True, array_like=True, gc=False):
    """Where one copy of a call or a spawn was written."""

    agent: str
    cwd: str | None
    at: float | None
    sidechain: bool
    # A copy inside a progress line of the parent.
    relayed: bool

    @property
    def minute(self) -> int:
        return minute_of(self.at)

    def outranks(self, other: "Origin") -> bool:
        """Whether this copy wins: a real line over a relayed one, main over sidechain, then the earlier.

        Not on a tie.
        """
        return self._rank() < other._rank()

    def _rank(self) -> tuple[bool, bool, bool, float]:
        return (self.relayed, self.sidechain, self.at is None, self.at or 0.0)


class Call(Struct, frozen=True, array_like=True, gc=False):
    """One copy of one API call. Copies share a key."""

    key: str
    model: str
    tokens: Tokens
    origin: Origin


class Prompt(Struct, frozen=True, array_like=True, gc=False):
    excerpt: str
    # A digest of the whole text.
    digest: str


class Spawn(Struct, frozen=True, array_like=True, gc=False):
    """The tool call that starts a dispatch."""

    tool_use: str
    # The key of the call that made it; spawns that share one were made at once.
    call: str
    session: str
    name: str | None
    team: str | None
    description: str
    prompt: Prompt | None
    origin: Origin
    agent_type: str = ""


class ToolUseKind(StrEnum):
    COMMAND = "command"
    # Only while its result is awaited: a command that was sent to the background.
    BACKGROUND = "background"
    EDIT = "edit"
    SPAWN = "spawn"
    # It read or searched, so what it said before that was not its reply.
    LOOK = "look"
    SAID = "said"
    PROMPT = "prompt"
    # Something happened that the transcript does not show.
    GAP = "gap"


class EditKind(StrEnum):
    CHANGED = "changed"
    # Only comments and blank lines changed.
    COMMENTS = "comments"
    # The whole file was written, whether or not it was there before.
    WRITTEN = "written"
    CREATED = "created"
    DELETED = "deleted"
    # Put back as git has it.
    REVERTED = "reverted"


class ToolUse(Struct, frozen=True, array_like=True, gc=False):
    """One copy of something that an agent did, said or was told. Copies share `tool_use`."""

    # Of a call that edits several files, it is followed by `#` and a number.
    tool_use: str
    # The key of the call that made it.
    call: str
    kind: ToolUseKind
    # A command's text, an edit's path, what was said, or a gap's reason.
    text: str
    origin: Origin
    # A commit's message, or the lines that an edit changed.
    detail: str = ""
    edit: EditKind | None = None
    # For an edit through the shell: which step of the command made it.
    step: int | None = None
    # For an edit of a journal: the lines that it put in which decide something.
    verdicts: tuple[str, ...] = ()


class Exit(StrEnum):
    """What became of a tool call, whatever it printed."""

    ZERO = "zero"
    ERROR = "error"
    # It has ended, and its status is not on record.
    UNSTATED = "unstated"
    # It still runs, or its end is not on record.
    UNKNOWN = "unknown"
    DENIED = "denied"


class Result(Struct, frozen=True, array_like=True, gc=False):
    """What is kept of a command's output."""

    exit: Exit
    summaries: tuple[Summary, ...] = ()
    # The tool calls or lines that hold the output.
    sources: tuple[str, ...] = ()
    # The output went to a file, and the transcript has only its start.
    moved: bool = False
    # The commits that git says it made, and the first few others that it names.
    commits: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    pushed: bool = False
    git_failure: str = ""

    def then(self, later: "Result") -> "Result":
        """This result, merged with a later or repeated result of the same command."""
        vaguer = later.exit is Exit.UNKNOWN or (later.exit is Exit.UNSTATED and self.exit is not Exit.UNKNOWN)
        return Result(
            self.exit if vaguer else later.exit,
            (*self.summaries, *(each for each in later.summaries if each not in self.summaries)),
            tuple(dict.fromkeys((*self.sources, *later.sources))),
            self.moved and not later.summaries,
            later.commits or self.commits,
            later.ids or self.ids,
            later.pushed or self.pushed,
            later.git_failure or self.git_failure,
        )


class Todo(Struct, frozen=True, array_like=True, gc=False):
    """One entry of an agent's own task list."""

    id: str
    text: str
    # "pending", "in_progress" or "completed".
    status: str


class Turn(Struct, frozen=True, array_like=True, gc=False):
    """Where an agent stands after one of its lines."""

    at: float = 0.0
    ended: bool = False
    # The characters of text since its last tool call or prompt, and of the last message that it sent.
    said: int = 0
    sent: int = 0
    # Its last tool call, on one line.
    tool: str = ""
    tool_at: float | None = None
    # That call has no result yet; and what it asks the person, if it does.
    calling: bool = False
    asks: str = ""
    # The person or an error ended the turn.
    interrupted: bool = False
    cwd: str | None = None
    branch: str = ""
    # Its first prompt, until it has a better one. `named` says that the person gave it.
    title: str = ""
    named: bool = False
    todos: tuple[Todo, ...] = ()


class Speaker(StrEnum):
    # What the person typed. A slash command is `/name arguments`.
    PERSON = "person"
    # The agent's direct text.
    AGENT = "agent"
    # A skill or slash command that the agent called, as `/name arguments`.
    SKILL = "skill"
    # What came back from a shell command or a subagent.
    TOOL = "tool"


class Remark(Struct, frozen=True, array_like=True, gc=False):
    """Something said in a main session. A long text keeps its end."""

    at: float
    speaker: Speaker
    text: str


class Agent(Struct, array_like=True):
    """What some lines say of their writer: a session's main thread, whose id is the session's, or a subagent."""

    id: str
    session: str
    sidechain: bool
    name: str | None = None
    team: str | None = None
    prompt: Prompt | None = None
    started: float | None = None
    last_active: float | None = None
    cwds: set[str] = set()
    # False when it was only seen through its parent's progress lines.
    wrote_here: bool = False
    # A Codex thread. Its `session` is the thread that started it.
    codex: bool = False
    role: str = ""
    first_cwd: str | None = None

    def note(self, cwd: str | None, at: float | None) -> None:
        """Records that the agent wrote a line in this folder at this time."""
        if cwd:
            self.first_cwd = self.first_cwd or cwd
            self.cwds.add(cwd)
        if at is not None:
            if self.started is None or at < self.started:
                self.started = at
            if self.last_active is None or at > self.last_active:
                self.last_active = at


class Sidecar(Struct, frozen=True, rename="camel"):
    """The `.meta.json` beside a subagent's transcript."""

    name: str | None = None
    team_name: str | None = None
    agent_type: str | None = None
    description: str | None = None
    tool_use_id: str | None = None
    parent_agent_id: str | None = None


class Batch(Struct, array_like=True):
    """What a run of whole lines of one file holds."""

    calls: list[Call] = []
    # In place of `calls`, when only tokens are counted: for each model, its calls as `totals.packed` gives them.
    rows: dict[str, bytes] = {}
    agents: dict[str, Agent] = {}
    spawns: list[Spawn] = []
    # Agent id: the tool use that started it, where a result or a progress line says so.
    links: dict[str, str] = {}
    unreadable_lines: int = 0
    # The running total and the amount of each Codex call, by which a replay of it is known.
    marks: list[str] = []
    uses: list[ToolUse] = []
    # By tool use.
    results: dict[str, Result] = {}
    # By agent id.
    turns: dict[str, Turn] = {}
    # When a parent last heard that a dispatch had stopped: by agent id, by tool use, or by `idle_key`.
    endings: dict[str, float] = {}
    # The last few of each speaker, by main session.
    remarks: dict[str, list[Remark]] = {}

    def __bool__(self) -> bool:
        return bool(self.calls or self.rows or self.agents or self.links or self.marks or self.unreadable_lines)

    def add_result(self, tool_use: str, result: Result) -> None:
        known = self.results.get(tool_use)
        self.results[tool_use] = known.then(result) if known else result


def minute_of(at: float | None) -> int:
    """The minute since the epoch; 0 when the time is unknown."""
    return int(at // 60) if at and at > 0 else 0


def day_of(minute: int) -> str:
    """The local date of a minute, or "unknown": a damaged line can be dated past the end of the calendar."""
    with suppress(ValueError, OverflowError, OSError):
        if minute:
            return date.fromtimestamp(minute * 60).isoformat()
    return "unknown"


def gap(reason: str, agent: str, at: float | None = None) -> ToolUse:
    """A record of a gap in the transcript. With no time, it lies before all that the transcript shows."""
    return ToolUse(f"{reason}@{at}", "", ToolUseKind.GAP, reason, Origin(agent, None, at, False, False))


def idle_key(name: str) -> str:
    return f"idle/{name}"
