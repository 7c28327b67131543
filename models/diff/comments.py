"""The lead's comments on lines of a diff. They become items of the next evaluation."""

from harness_cockpit.models.diff.subject import Citation
from harness_cockpit.models.value import Value

SEVERITIES = ("P0", "P1", "P2", "P3")


class Comment(Value):
    path: str
    line: int
    # The line is a removed one, and its number is the old side's.
    removed: bool = False
    severity: str
    text: str
    # The line as it read, so that the comment can follow it when the file changes.
    quote: str = ""
    at: float

    @property
    def id(self) -> str:
        return f"{self.at!r} {self.path}"

    @property
    def label(self) -> str:
        return f"{self.severity} {self.path}:{self.line}" + " (removed line)" * self.removed

    def __str__(self) -> str:
        return f"{self.label}: {self.text}"

    def citing(self, citation: Citation) -> "Comment":
        text = " ".join(filter(None, (citation.text, self.text)))
        return self.model_copy(update={"severity": citation.severity, "text": text})

    def following(self, new_text: str | None) -> "Comment":
        """Moved to the nearest line that still reads as its own did."""
        lines = [] if self.removed or not self.quote.strip() else (new_text or "").split("\n")
        same = (number for number, text in enumerate(lines, 1) if text == self.quote)
        return self.model_copy(update={"line": min(same, key=lambda n: abs(n - self.line), default=self.line)})
