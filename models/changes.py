"""What git says has changed. Owned by no harness."""

from enum import StrEnum

from harness_cockpit.models.value import Value


class ChangeKind(StrEnum):
    ADDED = "added"
    MODIFIED = "modified"
    DELETED = "deleted"


class Change(Value):
    """One path's net difference between a commit and the working tree. A binary file has no line counts."""

    path: str
    kind: ChangeKind
    added: int | None = 0
    removed: int | None = 0
    # Of the content in the working tree, so a commit does not alter it.
    digest: str = ""

    @property
    def stat(self) -> str:
        return "binary" if self.added is None else f"+{self.added} -{self.removed}"
