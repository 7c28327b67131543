"""A comment on one line of the diff."""

from collections.abc import Sequence

from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from harness_cockpit.cockpit.core.drafts import Draft
from harness_cockpit.cockpit.screens.base import button
from harness_cockpit.cockpit.screens.drafting import DraftingDialog
from harness_cockpit.models.diff.comments import SEVERITIES, Comment
from harness_cockpit.models.diff.subject import Citation
from harness_cockpit.models.forms import FieldKind, FormField
from harness_cockpit.widgets.fields import Choice, FieldRow
from harness_cockpit.widgets.ink import Ink, ink

_NO_RULING = "none"


class CommentForm(DraftingDialog[Comment]):
    """Gives the comment; with no text, it is one to remove."""

    def __init__(self, comment: Comment, citations: Sequence[Citation], draft: Draft, *, citing: bool) -> None:
        super().__init__(f"Comment · {comment.path}:{comment.line}", draft)
        self._comment, self._citations = comment, {citation.id: citation for citation in citations}
        hint = (
            "Empty removes the comment." if comment.text else "What is wrong here. It goes into your next evaluation."
        )
        self._text = FieldRow(
            FormField(name="text", label="Comment", help=hint), draft.load().get("text", comment.text)
        )
        choice = FormField(name="severity", label="Severity", kind=FieldKind.CHOICE, choices=SEVERITIES)
        self._severity = FieldRow(choice, comment.severity)
        rulings = FormField(
            name="cite", label="Breaks ruling", kind=FieldKind.CHOICE, choices=(_NO_RULING, *self._citations)
        )
        self._ruling = FieldRow(rulings, citations[0].id if citing else _NO_RULING)
        self._ruling.display = bool(citations)
        self._citing = citing

    def compose(self) -> ComposeResult:
        with self.frame:
            with VerticalScroll(classes="body", can_focus=False):
                yield Static(ink(self._comment.quote.strip()[:300], Ink.CODE))
                yield from (self._text, self._severity, self._ruling)
            yield self.bottom(button("submit", "Keep", primary=True), button("close", "Close"), hint="ctrl+o editor")

    def on_mount(self) -> None:
        self.set_focus((self._ruling if self._citing else self._text).input)
        self._show_citation()

    @on(Choice.Changed)
    def _show_citation(self) -> None:
        citation = self._citations.get(self._ruling.value)
        self._severity.display = citation is None
        self.say(f"{citation.severity} {citation.text}" if citation else "", Ink.ATTENTION)

    def typed(self) -> dict[str, str]:
        return {"text": self._text.value} if self._text.value != self._comment.text else {}

    def action_submit(self) -> None:
        comment = self._comment.model_copy(update={"text": self._text.value.strip(), "severity": self._severity.value})
        citation = self._citations.get(self._ruling.value)
        self.forget_draft()
        self.dismiss(comment.citing(citation) if citation else comment)
