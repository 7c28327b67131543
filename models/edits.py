"""A planned change to files, as data."""

from .findings import Place
from .value import Value


class Edit(Value):
    """One file's bytes before and after. None means that there is no such file."""

    path: str
    before: bytes | None
    after: bytes | None

    @classmethod
    def creating(cls, path: str, text: str) -> "Edit":
        return cls(path=path, before=None, after=text.encode("utf-8", "surrogateescape"))

    @property
    def addition(self) -> bytes | None:
        """The new bytes, if the edit only adds to the end of a file."""
        if self.before is None or self.after is None or not self.after.startswith(self.before):
            return None
        return self.after[len(self.before) :]

    def reversed(self) -> "Edit":
        return Edit(path=self.path, before=self.after, after=self.before)


class BranchMove(Value):
    """A branch goes from one commit to another."""

    branch: str
    old: str
    new: str
    # Other branches, each with its commit; a detached one has no name. One that is gone is made again.
    restores: tuple[tuple[str, str], ...] = ()


class Plan(Value):
    """Everything that an action will do. The edits are written in order, all or none."""

    # One line for the log and the confirmation: "ruled on checkout/2.4: too-big".
    summary: str
    edits: tuple[Edit, ...]
    # What the lead should know before confirming.
    notes: tuple[str, ...] = ()
    # The text of a decision, kept in the log so that the cockpit can find it in the journal later.
    record: str | None = None
    # What was decided, kept in the log as `LogEntry.fields`: {"verdict": "return"}.
    fields: dict[str, str] = {}  # noqa: RUF012
    # It is the lead's last word on the work, whose branch may then be landed.
    accepts: bool = False
    move: BranchMove | None = None
    # With a message, the edited paths and nothing else are committed.
    commit_message: str | None = None
    # A folder outside the root that may be written to. Only the user may name it, never the repository.
    also_writable: str | None = None
    # What the screen opens in the editor afterwards.
    then_edit: Place | None = None
    # What `--json` prints.
    result: dict[str, object] = {}  # noqa: RUF012
    # The id of the log entry that this plan undoes or completes, and that entry's new outcome.
    settles: tuple[int, str] | None = None
