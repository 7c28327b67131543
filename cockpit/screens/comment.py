"""A comment on one line of the diff."""

from asyncio import wrap_future
from collections.abc import Sequence

from textual import on, work
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static, TextArea

from ...models.diff.change_set import Citation
from ...models.diff.comments import SEVERITIES, Comment
from ...models.forms import FieldKind, FormField
from ...models.pairing import Position
from ...models.wording import clean
from ...widgets.diff.view import DiffView
from ...widgets.fields import Choice, FieldRow
from ...widgets.ink import Ink, ink
from ..core.deciding.drafts import Draft
from .base import button
from .drafting import DraftingDialog
from .paired import Paired, PositionChanged

_NO_RULING = "none"


def comment_at(view: DiffView, now: float) -> Comment | None:
    """The reader's own comment under the cursor, or else an empty one for that line."""
    diff, row, line, author = view.file, view.row, view.line, view.reader
    if diff is None or row is None:
        return None
    if isinstance(row.about, Comment):
        # Only its author changes a comment. Anyone else answers it, on the same line.
        answer = {"text": "", "at": now, "author": author}
        return row.about if row.about.is_by(author) else row.about.model_copy(update=answer)
    number, removed, quote = (line.new or line.old or 1, line.new is None, line.text) if line else (1, False, "")
    return Comment(
        path=diff.path, line=number, removed=removed, severity="P2", text="", quote=quote, at=now, author=author
    )


class CommentForm(Paired, DraftingDialog[Comment]):
    """Edits a comment and returns it. One returned with no text is to be removed."""

    def __init__(
        self, comment: Comment, citations: Sequence[Citation], draft: Draft, *, citing: bool, carried: bool
    ) -> None:
        super().__init__(f"Comment · {comment.path}:{comment.line}", draft)
        self._comment, self._citations = comment, {citation.id: citation for citation in citations}
        fate = "It goes into your next evaluation." if carried else "It stays with this diff, and goes into a return."
        hint = "Empty removes the comment." if comment.text else f"What is wrong here. {fate}"
        self._text = FieldRow(FormField(name="text", label="Comment", help=hint), comment.text)
        self._earlier = draft.load()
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
            yield self.bottom(button("submit", "Keep", primary=True), button("close", "Back"))

    def on_mount(self) -> None:
        self.set_focus((self._ruling if self._citing else self._text).input)
        self.hint_at([self._text, self._severity])
        self._show_citation()
        self._bring_back_draft()

    @work(group="draft")
    async def _bring_back_draft(self) -> None:
        """What was typed while the draft was being read goes after it."""
        earlier, area = (await wrap_future(self._earlier)).get("text"), self._text.input
        if earlier is not None and isinstance(area, TextArea):
            text = clean(earlier) + area.text.removeprefix(clean(self._comment.text))
            area.replace(text, (0, 0), area.document.end, maintain_selection_offset=False)

    @on(Choice.Changed)
    @on(TextArea.Changed)
    def _wake(self) -> None:
        self.post_message(PositionChanged())

    def placed(self, position: Position) -> Position:
        return position.model_copy(update={"writing": self._as_typed()})

    @on(Choice.Changed)
    def _show_citation(self) -> None:
        citation = self._citations.get(self._ruling.value)
        self._severity.display = citation is None
        self.say(f"{citation.severity} {citation.text}" if citation else "", Ink.ATTENTION)

    def typed(self) -> dict[str, str]:
        return {"text": self._text.value} if self._text.value != self._comment.text else {}

    def _as_typed(self) -> Comment:
        comment = self._comment.model_copy(update={"text": self._text.value.strip(), "severity": self._severity.value})
        citation = self._citations.get(self._ruling.value)
        return comment.citing(citation) if citation else comment

    def action_submit(self) -> None:
        self.forget_draft()
        self.dismiss(self._as_typed())
