"""The files of a diff, with the marks and notes that a harness gives them."""

from ..board import Tone
from ..changes import Change
from ..findings import Finding, Place
from ..forms import Fact
from ..value import Value


class MarkedFile(Value):
    """One file of a `ChangeSet`, with the mark and tone shown beside its path."""

    path: str
    # None for a path that a journal names but that did not change.
    change: Change | None
    mark: str
    tone: Tone
    notes: tuple[Finding, ...] = ()
    # Someone else's work: it is listed, but folded until opened.
    aside: bool = False
    # The module that holds the file, if the project has a registry of modules.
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
    """The commits of one part of an item's work, such as a phase, which has a diff of its own."""

    name: str
    title: str
    # The row of the detail pane that stands for it.
    place: Place | None = None
    current: bool = False
    # Whether it can be one end of a range of ranges, which is named `first-last`.
    joins: bool = True


class LabelledCommit(Value):
    id: str
    label: str
    subject: str


class ChangeSet(Value):
    """A diff to review: the marked files from commit `base` to `head`, or to the working tree if `head` is None."""

    base: str
    files: tuple[MarkedFile, ...]
    citations: tuple[Citation, ...] = ()
    head: str | None = None
    commits: tuple[LabelledCommit, ...] = ()
    # A warning about the range itself, for the reviewer.
    caution: str = ""
    # What is known of the change as a whole, such as its risk.
    facts: tuple[Fact, ...] = ()

    @property
    def span(self) -> str:
        return f"{self.base[:8]} → {self.head[:8] if self.head else 'working tree'}"

    def differences(self, other: "ChangeSet") -> list[str]:
        """The paths that differ from `other`.

        Other people's folded files are ignored: they do not make a review stale.
        """
        mine, theirs = ({(f.path, f.digest) for f in each.files if not f.aside} for each in (self, other))
        return sorted({path for path, _ in mine ^ theirs})
