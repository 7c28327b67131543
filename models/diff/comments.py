"""Comments on lines of a diff. They become items of the next evaluation."""

from ..value import Value
from .change_set import Citation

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
    # When its text was last saved, which may be long after it was begun.
    kept: float = 0.0
    # Empty in a comment saved before comments had authors; anyone may change such a comment.
    author: str = ""

    @property
    def id(self) -> str:
        return " ".join(filter(None, (repr(self.at), self.path, self.author)))

    @property
    def label(self) -> str:
        return f"{self.severity} {self.path}:{self.line}" + " (removed line)" * self.removed

    def __str__(self) -> str:
        return f"{self.label}: {self.text}"

    def is_by(self, name: str) -> bool:
        return self.author in ("", name)

    def quoted_by(self, name: str) -> "Comment":
        """The comment as quoted in `name`'s decision: someone else's comment gets its author's name."""
        return self if self.is_by(name) else self.model_copy(update={"text": f"{self.text} (by {self.author})"})

    def citing(self, citation: Citation) -> "Comment":
        text = " ".join(filter(None, (citation.text, self.text)))
        return self.model_copy(update={"severity": citation.severity, "text": text})

    def following(self, new_text: str | None) -> "Comment":
        """The comment, moved to the nearest line that still has the text that it was made on."""
        lines = [] if self.removed or not self.quote.strip() else (new_text or "").split("\n")
        same = (number for number, text in enumerate(lines, 1) if text == self.quote)
        return self.model_copy(update={"line": min(same, key=lambda n: abs(n - self.line), default=self.line)})
