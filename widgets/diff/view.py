"""All the files of a diff, one below the other, with a cursor."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate

from textual import events
from textual.content import Content
from textual.message import Message

from ...models.diff.comments import Comment
from ...models.diff.layout import DiffPosition, DiffRow, Margin, RowKind, rows_of, same_row, spot_at
from ...models.diff.patch import FileDiff, PatchLine
from ...models.wording import clean
from ..ink import Ink, ink, joined
from ..lines import SELECTED, LineView
from .rows import RowPainter

# From this many columns on, the two sides stand side by side.
_WIDE = 120
_MARGIN = 3
# The columns before a comment's text, at most.
_GUTTER = 18


def _row_of(line: PatchLine | DiffPosition, rows: Sequence[DiffRow], *, split: bool) -> int:
    """The row that shows a line, or else the next one that is shown."""
    for index, row in enumerate(rows):
        for shown in filter(None, (row.line, row.partner if split else None)):
            if (shown.new or 0) >= line.new if line.new else (shown.old or 0) >= (line.old or 0):
                return index
    return 0


class DiffView(LineView):
    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.diffs: Sequence[FileDiff] = ()
        self.cursor = 0
        self.reviewed: Collection[str] = ()
        # The paths whose every change has been on the screen.
        self.seen: set[str] = set()
        self._drawn: dict[int, set[PatchLine]] = defaultdict(set)
        self._comments: dict[str, list[Comment]] = {}
        self._unfolded: dict[str, bool] = {}
        self._rows: list[list[DiffRow]] = []
        self._first_rows = [0]
        self._chosen_split: bool | None = None
        self._split = False
        self._shift = 0
        self._sought = ""
        self.reader = ""
        self._unfinished: Collection[str] = ()

    def _locate(self, index: int) -> tuple[int, DiffRow]:
        file = bisect_right(self._first_rows, index) - 1
        return file, self._rows[file][index - self._first_rows[file]]

    @property
    def file(self) -> FileDiff | None:
        return self.diffs[self._locate(self.cursor)[0]] if self.diffs else None

    @property
    def row(self) -> DiffRow | None:
        return self._locate(self.cursor)[1] if self.diffs else None

    @property
    def line(self) -> PatchLine | None:
        """The line under the cursor; on a heading, the first changed one beneath it."""
        if not self.diffs:
            return None
        file, row = self._locate(self.cursor)
        below = (each.line for each in self._rows[file][self.cursor - self._first_rows[file] :] if each.line)
        return row.line or next((line for line in below if line.sign != " "), None)

    @property
    def spot(self) -> DiffPosition:
        if not self.diffs:
            return DiffPosition()
        file, _ = self._locate(self.cursor)
        return spot_at(self.diffs[file].path, self._rows[file], self.cursor - self._first_rows[file])

    def go_to_spot(self, spot: DiffPosition) -> None:
        """Moves the cursor to a position, unfolding its file if needed."""
        file = next((index for index, diff in enumerate(self.diffs) if diff.path == spot.path), None)
        if file is None or spot == self.spot:
            return
        diff, row = self.diffs[file], 0
        if spot.old or spot.new:
            if self._is_folded(diff):
                self.update_file(diff, fold=False)
            row = _row_of(spot, self._rows[file], split=self._is_split(diff))
            row -= spot.heading and self._rows[file][row - 1].kind is RowKind.HUNK
        self.go_to(self._first_rows[file] + row, to_top=spot.heading or not row)

    @property
    def new_line_number(self) -> int:
        """Where the cursor's line is in the file now. For a removed line, that is where it was."""
        file, _ = self._locate(self.cursor)
        rows = self._rows[file]
        at = _row_of(line, rows, split=self._is_split(self.diffs[file])) if (line := self.line) else 0
        return next((row.line.new for row in (*rows[at:], *reversed(rows[:at])) if row.line and row.line.new), 1)

    def _is_folded(self, diff: FileDiff) -> bool:
        return not self._unfolded.get(diff.path, not (diff.file.aside or diff.path in self.reviewed))

    def show(self, diffs: Sequence[FileDiff], comments: Sequence[Comment], reviewed: Collection[str]) -> None:
        """Shows these diffs. The cursor stays on its file and line if they still exist."""
        where, self.reviewed = self._position(), reviewed
        if diffs is not self.diffs:
            self._drawn.clear()
        self.diffs, self._comments = diffs, defaultdict(list)
        for comment in comments:
            self._comments[comment.path].append(comment)
        self._split = self.width >= _WIDE if self._chosen_split is None else self._chosen_split
        self._rows = [self._lay_out(diff) for diff in diffs]
        self._measure(where)

    def _lay_out(self, diff: FileDiff) -> list[DiffRow]:
        margin = Margin(self.reader, self.width - _GUTTER, self._unfinished)
        comments = self._comments.get(diff.path, ())
        return rows_of(diff, comments, split=self._is_split(diff), folded=self._is_folded(diff), margin=margin)

    def show_comments(self, comments: Sequence[Comment], unfinished: Collection[str]) -> None:
        """Updates the comments. The cursor keeps its place on the screen; if it is out of view, the top row does."""
        before, self._comments = self._comments, defaultdict(list)
        for comment in comments:
            self._comments[comment.path].append(comment)
        turned, self._unfinished = {*unfinished} ^ {*self._unfinished}, unfinished
        changed = {path for path in {*before, *self._comments} if before.get(path) != self._comments.get(path)}
        self._reflow(changed | {comment.path for comment in comments if comment.id in turned})

    def _reflow(self, paths: Collection[str]) -> None:
        if not (paths and self.diffs):
            return
        rows, starts, top = self._rows, self._first_rows, min(self.top, self._first_rows[-1] - 1)
        self._rows = [self._lay_out(d) if d.path in paths else own for d, own in zip(self.diffs, rows, strict=True)]
        self._first_rows = [0, *accumulate(map(len, self._rows))]

        def now_at(index: int) -> int:
            file = bisect_right(starts, index) - 1
            return self._first_rows[file] + same_row(index - starts[file], rows[file], self._rows[file])

        anchor = self.cursor if top <= self.cursor < top + self.height else top
        self.cursor = now_at(self.cursor)
        self.set_length(self._first_rows[-1])
        self.scroll_to_row(top + now_at(anchor) - anchor)

    def _is_split(self, diff: FileDiff) -> bool:
        """Whether a file is shown side by side. A new or deleted file has only one side."""
        return self._split and diff.old_text is not None and diff.new_text is not None

    def _position(self) -> tuple[str, PatchLine | None, int]:
        file, row = self.file, self.row
        return (file.path if file else "", row.line if row else None, self.cursor - self.top)

    def _measure(self, where: tuple[str, PatchLine | None, int]) -> None:
        self._first_rows = [0, *accumulate(map(len, self._rows))]
        self.set_length(self._first_rows[-1])
        path, line, offset = where
        file = next((index for index, diff in enumerate(self.diffs) if diff.path == path), None)
        self.cursor = 0 if file is None else self._first_rows[file]
        if file is not None and line:
            self.cursor += _row_of(line, self._rows[file], split=self._is_split(self.diffs[file]))
        self.scroll_to_row(self.cursor - offset)
        self.go_to(self.cursor)

    def update_file(self, diff: FileDiff, *, fold: bool | None = None) -> None:
        where = self._position()
        if fold is not None:
            self._unfolded[diff.path] = not fold
        for index, shown in enumerate(self.diffs):
            if shown.path == diff.path:  # the diff may have been read again meanwhile
                self._rows[index] = self._lay_out(shown)
        self._measure(where)

    def refold(self, diff: FileDiff) -> None:
        """Folds or unfolds a file to match its reviewed mark, dropping any fold set by hand."""
        self._unfolded.pop(diff.path, None)
        self.update_file(diff)

    def toggle_fold(self) -> None:
        if diff := self.file:
            self.update_file(diff, fold=not self._is_folded(diff))

    def toggle_split(self) -> None:
        self._chosen_split = not self._split
        self._show_again()

    def _show_again(self) -> None:
        self.show(self.diffs, [comment for own in self._comments.values() for comment in own], self.reviewed)

    def on_resize(self) -> None:
        if self._chosen_split is None and self._split != (self.width >= _WIDE):
            self._show_again()
        else:
            self._reflow(self._comments.keys())

    def shift_sideways(self, columns: int) -> None:
        self._shift = max(0, self._shift + columns)
        self.refresh()

    def go_to(self, index: int, *, to_top: bool = False) -> None:
        self.cursor = max(0, min(index, self._first_rows[-1] - 1))
        margin = min(_MARGIN, self.height // 3)
        if to_top:
            self.scroll_to_row(self.cursor)
        elif self.height:
            self.scroll_to_row(max(min(self.top, self.cursor - margin), self.cursor + margin + 1 - self.height))
        self.refresh()
        self.post_message(self.Moved().set_sender(self))

    def go_to_file(self, path: str) -> None:
        if (file := next((index for index, diff in enumerate(self.diffs) if diff.path == path), None)) is not None:
            self.go_to(self._first_rows[file], to_top=True)

    def go_to_line(self, number: int) -> None:
        """Moves to the changed line nearest to `number` in the file under the cursor."""
        file, _ = self._locate(self.cursor)
        distances, at = dict[int, int](), 0
        for index, row in enumerate(self._rows[file]):
            if row.line:
                at = row.line.new or at
                distances |= {index: abs((row.line.new or at + 1) - number)} if row.line.sign != " " else {}
        if distances:
            self.go_to(self._first_rows[file] + min(distances, key=distances.__getitem__))

    def move(self, rows: int) -> None:
        if abs(rows) > 1:
            self.scroll_to_row(self.top + rows)
        self.go_to(self.cursor + rows)

    def _next(self, indices: range, wanted: Callable[[FileDiff, DiffRow], bool]) -> int | None:
        located = ((index, *self._locate(index % self._first_rows[-1])) for index in indices if self.diffs)
        return next(
            (index % self._first_rows[-1] for index, file, row in located if wanted(self.diffs[file], row)), None
        )

    def step(self, kind: RowKind, step: int) -> bool:
        indices = range(self.cursor + step, self._first_rows[-1] if step > 0 else -1, step)
        found = self._next(indices, lambda _diff, row: row.kind is kind)
        if found is not None:
            self.go_to(found, to_top=True)
        return found is not None

    def search(self, text: str) -> bool:
        self._sought = text.lower()
        self.refresh()
        return not text or self.find(0)

    def find(self, step: int) -> bool:
        """The next match (1), the previous one (-1), or the first from here on (0). A folded file opens for one."""

        def holds(diff: FileDiff, row: DiffRow) -> bool:
            if row.kind is RowKind.FILE:
                hidden = (line for hunk in diff.hunks for line in hunk.lines) if self._is_folded(diff) else ()
                return self._sought in diff.path.lower() or any(self._sought in line.text.lower() for line in hidden)
            lines = (row.line, row.partner if self._is_split(diff) else None)
            return any(self._sought in line.text.lower() for line in lines if line)

        start, direction = self.cursor + step, step or 1
        found = (
            self._next(range(start, start + direction * self._first_rows[-1], direction), holds)
            if self._sought
            else None
        )
        if found is None:
            return False
        self.go_to(found)
        if (diff := self.file) and self._is_folded(diff) and self._sought not in diff.path.lower():
            self.toggle_fold()
            return self.find(1)
        column = clean(self.row.line.text).lower().find(self._sought) if self.row and self.row.line else 0
        room = self.width // (2 if self._split else 1) - 20
        self._shift = 0 if column < room else column - room // 2
        return True

    def background_at(self, index: int) -> str:
        return SELECTED if index == self.cursor and self.has_focus else ""

    def content_at(self, index: int) -> Content:
        file, row = self._locate(index)
        diff = self.diffs[file]
        painter = RowPainter(diff, self.width - 1, split=self._is_split(diff), shift=self._shift, sought=self._sought)
        if row.kind is RowKind.FILE:
            content = painter.heading(folded=self._is_folded(diff), reviewed=diff.path in self.reviewed)
        else:
            content = painter.row(row)
            if row.line or (row.kind is RowKind.REMARK and row.text):
                self._note_drawn(diff, (row.line, row.partner if self._is_split(diff) else None))
        if index != self.cursor:
            return joined(" ", content)
        return joined(ink("▌", Ink.ACCENT), painter.selected(row, content) if self.has_focus else content)

    def _note_drawn(self, diff: FileDiff, lines: Iterable[PatchLine | None]) -> None:
        drawn = self._drawn[id(diff)]
        drawn.update(line for line in lines if line and line.sign != " ")
        if len(drawn) >= diff.added + diff.removed:
            self.seen.add(diff.path)

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            self.go_to(self.top + offset.y)
            if event.chain > 1 and self.row and self.row.kind is RowKind.FILE:
                self.toggle_fold()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()
