"""How each row of a diff looks."""

from functools import lru_cache

from textual.content import Content

from ...models.board import Tone
from ...models.diff.comments import Comment
from ...models.diff.layout import DiffRow
from ...models.diff.patch import FileDiff, PatchLine, changed_words
from ...models.wording import clean
from ..ink import SEVERITY_MARK, TONE_INK, Ink, fit, ink, joined, spread
from ..lines import SELECTED
from .syntax import Coloured

_SIGNS = {"+": (Ink.GOOD, "added"), "-": (Ink.BAD, "removed"), " ": (Ink.PLAIN, "")}


@lru_cache(maxsize=64)
def _coloured(path: str, text: str) -> Coloured:
    return Coloured(path, text)


_changed_words = lru_cache(maxsize=512)(changed_words)


def mark_of(diff: FileDiff) -> Content:
    tone = diff.file.tone
    return ink("✗ " * (tone is Tone.BAD) + diff.file.mark, TONE_INK[tone])


def stat_of(diff: FileDiff) -> Content:
    return joined(
        ink(f"+{diff.added}" * bool(diff.added), Ink.GOOD),
        ink(f"-{diff.removed}" * bool(diff.removed), Ink.BAD),
        gap=" ",
    )


class RowPainter:
    def __init__(self, diff: FileDiff, width: int, *, split: bool, shift: int, sought: str) -> None:
        self._diff, self._width, self._split, self._shift, self._sought = diff, width, split, shift, sought
        last = diff.hunks[-1].lines[-1] if diff.hunks else PatchLine(0, 0, "")
        self._digits = max(3, len(str(max(last.old or 0, last.new or 0) + diff.removed)))

    def heading(self, *, folded: bool, reviewed: bool) -> Content:
        diff = self._diff
        name = joined(ink("▸ " if folded else "▾ ", Ink.MUTED), self._found(ink(diff.path, Ink.STRONG)))
        module = ink(diff.file.module and f"in {diff.file.module}", Ink.CODE)
        left = joined(
            name, mark_of(diff), module, ink(diff.remark if diff.hunks or folded else "", Ink.MUTED), gap="  "
        )
        right = joined(ink("✓ reviewed" * reviewed, Ink.ACCENT), stat_of(diff), " ", gap=" ")
        return spread(left, right, self._width).stylize_before("on $panel")

    def row(self, row: DiffRow) -> Content:
        if row.line:
            return self._lines(row.line, row.partner)
        indent = " " * (self._digits + 3 if self._split else 2 * self._digits + 4)
        if isinstance(row.about, Comment):
            lead = ink(row.lead, f"bold {Ink.ACCENT}")
            return fit(joined(indent, lead, ink(row.text, Ink.STRONG)), self._width)
        mark, style = SEVERITY_MARK[row.about.severity] if row.about else ("", Ink.MUTED)
        text = ink(f"{mark} {row.text}".strip(), style)
        return fit(joined(indent, text), self._width)

    def selected(self, row: DiffRow, content: Content) -> Content:
        """The row as drawn under the cursor. A line of code keeps its shade, so only its numbers are highlighted."""
        return content.stylize(SELECTED, 0, (self._digits + 1) * (1 if self._split else 2) if row.line else None)

    def _lines(self, line: PatchLine, partner: PatchLine | None) -> Content:
        if not self._split:
            return self._half(line, partner, (line.old, line.new), self._width)
        left, right = (self._width - 1) // 2, self._width // 2
        old, new = partner or (line if line.old else None), line if line.new else None
        return joined(
            self._half(old, new if partner else None, (old.old,), left) if old else " " * left,
            ink("│", Ink.FAINT),
            self._half(new, partner, (new.new,), right) if new else " " * right,
        )

    def _half(self, line: PatchLine, partner: PatchLine | None, numbers: tuple[int | None, ...], width: int) -> Content:
        style, shade = _SIGNS[line.sign]
        gutter = ink("".join(f"{number or '':>{self._digits}} " for number in numbers), Ink.MUTED)
        source = self._diff.old_text if line.new is None else self._diff.new_text
        code = _coloured(self._diff.path, source or "").line(line.new or line.old or 1)
        if partner:
            old, new = (line, partner) if line.new is None else (partner, line)
            for start, end in _changed_words(clean(old.text), clean(new.text))[line is new]:
                code = code.stylize(f"on ${shade}-word", start, end)
        code = self._found(code[self._shift : self._shift + width + 1] if len(code) > self._shift else Content())
        whole = fit(joined(gutter, ink(f"{line.sign} ", style), code), width)
        return whole.stylize_before(f"on ${shade}") if shade else whole

    def _found(self, content: Content) -> Content:
        text, start = content.plain.lower(), -1
        while self._sought and (start := text.find(self._sought, start + 1)) >= 0:
            content = content.stylize("underline on $match", start, start + len(self._sought))
        return content
