"""A dialog whose text survives `esc`, a crash and a dropped connection."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar, TypeVar

from textual import on
from textual.binding import BindingType
from textual.widgets import Label, TextArea

from ...models.wording import clean
from ...widgets.fields import Choice, FieldRow
from ...widgets.ink import ink
from ..core.deciding.drafts import Draft
from ..workspace.editor import edit_text
from .base import Dialog, in_terminal
from .keys import bindings

Result = TypeVar("Result")


class DraftingDialog(Dialog[Result]):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings("compose", priority=True)]

    def __init__(self, title: str, draft: Draft) -> None:
        super().__init__(title)
        self.draft = draft
        self._finished = False

    def hint_at(self, rows: Sequence[FieldRow]) -> None:
        """Shows the key hints that apply to these fields. A browser is offered no editor."""
        editable = not self.app.is_web and any(isinstance(row.input, TextArea) for row in rows)
        hints = ["tab next field"] * (len(rows) > 1)
        hints += ["← → choose"] * any(isinstance(row.input, Choice) for row in rows)
        hints += [self.keys.fill("{compose} editor")] * editable
        self.query_one(".hint", Label).update(ink(" · ".join(hints)))

    def typed(self) -> dict[str, str]:
        """What the lead has added, by field."""
        raise NotImplementedError

    @on(Choice.Changed)
    @on(TextArea.Changed)
    def _save_draft(self) -> None:
        if not self._finished:
            self.draft.save(self.typed())

    def forget_draft(self) -> None:
        self._finished = True
        self.draft.save({})

    def action_compose(self) -> None:
        area = self.focused
        if isinstance(area, TextArea) and (text := in_terminal(self.app, partial(edit_text, area.text))) is not None:
            area.replace(clean(text), (0, 0), area.document.end, maintain_selection_offset=False)
