"""What a harness wants reviewed: the files, and what it has to say of each."""

from ..board import Tone
from ..changes import Change
from ..findings import Finding, Place
from ..forms import Fact
from ..value import Value


class MarkedFile(Value):
    path: str
    # None for a path that is named and did not change.
    change: Change | None
    mark: str
    tone: Tone
    notes: tuple[Finding, ...] = ()
    # Someone else's work: listed, and folded until it is asked for.
    aside: bool = False
    # The part of the project that it belongs to, where a registry says.
    module: str = ""

    @property
    def digest(self) -> str:
        return self.change.digest if self.change else ""


class Citation(Value):
    """A rule that a comment can say was broken. Citing it fixes the severity and the first words."""

    id: str
    severity: str
    text: str


class CommitRange(Value):
    """A part of an item's work that has a diff of its own, such as a phase."""

    name: str
    title: str
    # The row of the detail pane that stands for it.
    place: Place | None = None
    current: bool = False
    # Whether it can be one end of a run, which is named `first-last`.
    joins: bool = True


class LabelledCommit(Value):
    id: str
    label: str
    subject: str


class ChangeSet(Value):
    """From a commit to another, or with no `head` to the working tree."""

    base: str
    files: tuple[MarkedFile, ...]
    citations: tuple[Citation, ...] = ()
    head: str | None = None
    commits: tuple[LabelledCommit, ...] = ()
    # What the reader must know of the range itself.
    caution: str = ""
    # What is known of the change as a whole, such as its risk.
    facts: tuple[Fact, ...] = ()

    @property
    def span(self) -> str:
        return f"{self.base[:8]} → {self.head[:8] if self.head else 'working tree'}"

    def differences(self, other: "ChangeSet") -> list[str]:
        """The paths that are no longer as they were. Folded files of others do not make a review out of date."""
        mine, theirs = ({(f.path, f.digest) for f in each.files if not f.aside} for each in (self, other))
        return sorted({path for path, _ in mine ^ theirs})
