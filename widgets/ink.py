"""The only way from a string to the screen. Text is never read as markup, and never reaches the terminal raw."""

from enum import StrEnum

from textual.content import Content, Span
from textual.geometry import Region
from textual.widget import Widget

from ..models.board import Tone
from ..models.findings import Severity
from ..models.rows import is_told
from ..models.wording import clean


class Ink(StrEnum):
    """Text styles named by meaning. The theme gives each its colour."""

    PLAIN = ""
    STRONG = "bold"
    MUTED = "$muted"
    FAINT = "$faint"
    ACCENT = "$primary"
    HEADING = "bold $primary"
    CODE = "$code"
    # For an agent's unverified claim. It must never look like GOOD.
    CLAIM = "italic $claim"
    # The same, for a shape or a bar.
    CLAIM_MARK = "$claim"
    BUSY = "$busy"
    # Only for what the cockpit checked, or the lead decided in it.
    GOOD = "$good"
    ATTENTION = "$attention"
    BAD = "$bad"


TONE_INK = {
    Tone.WAITING: Ink.MUTED,
    Tone.TENTATIVE: Ink.MUTED,
    Tone.BUSY: Ink.BUSY,
    Tone.ATTENTION: Ink.ATTENTION,
    Tone.BAD: Ink.BAD,
    Tone.GOOD: Ink.CLAIM_MARK,
    Tone.CHECKED: Ink.GOOD,
}
TONE_SHAPE = {
    Tone.WAITING: "○",
    Tone.TENTATIVE: "◌",
    Tone.BUSY: "◐",
    Tone.ATTENTION: "◆",
    Tone.BAD: "✗",
    Tone.GOOD: "●",
    Tone.CHECKED: "✓",
}
SEVERITY_MARK = {
    Severity.ERROR: ("✗", Ink.BAD),
    Severity.WARNING: ("▲", Ink.ATTENTION),
    Severity.INFO: ("·", Ink.MUTED),
}


def ink(text: str, style: str = Ink.PLAIN) -> Content:
    """One line of text in a style, made safe for the terminal and never read as markup."""
    safe = clean(text.replace("\n", " "))
    return Content(safe, [Span(0, len(safe), str(style))] if style and safe else None, strip_control_codes=False)


def joined(*parts: str | Content, gap: str = "") -> Content:
    """The parts joined on one line, with `gap` between those that are not empty."""
    text, spans = "", []
    for part in filter(None, parts):
        text += gap if text else ""
        if isinstance(part, str):
            text += clean(part.replace("\n", " "))
            continue
        offset = len(text)
        for start, end, style in part.spans:
            spans.append(Span(start + offset, end + offset, style))
        text += part.plain
    return Content(text, spans, strip_control_codes=False)


def dotted(*parts: str | Content) -> Content:
    return ink(" · ", Ink.FAINT).join([joined(part) for part in parts if part])


def shape(tone: Tone) -> Content:
    return ink(TONE_SHAPE[tone], TONE_INK[tone])


def state_word(text: str, tone: Tone, otherwise: str = "") -> Content:
    """A state's name in its tone's colour. A "done" that only a journal claims is styled as a claim."""
    return claimed(text) if is_told(text, tone) else ink(text, otherwise or TONE_INK[tone])


def toned(text: str, tone: Tone) -> Content:
    """A state with its tone's shape and colour, so that it reads without colour too."""
    return joined(shape(tone), " ", state_word(text, tone))


def claimed(text: str) -> Content:
    """Text styled as an unverified claim. It is quoted, so that this shows without colour too."""
    return ink(f"“{text}”", Ink.CLAIM)


def as_told(word: str, tone: Tone) -> Content:
    """Like `toned`, for a journal's state name: underscores become spaces."""
    return toned(word.replace("_", " "), tone)


def remarked(text: str | Content, remark: str) -> Content:
    return joined(text, ink(remark, Ink.MUTED), gap="  ")


def verified(text: str) -> Content:
    """Text styled as verified by the cockpit."""
    return ink(f"✓ {text}", Ink.GOOD)


def refuted(text: str) -> Content:
    """Text styled as contradicted by the evidence."""
    return ink(f"✗ {text}", Ink.BAD)


def unchecked(text: str) -> Content:
    """Text styled as not checked, which is neither a pass nor a zero."""
    return ink(f"? {text}", Ink.MUTED)


def fit(content: Content, width: int, *, right: bool = False) -> Content:
    """The content in exactly `width` cells: cut with an ellipsis, or padded."""
    if width <= 0:
        return Content()
    if content.cell_length > width:
        content = content.truncate(width, ellipsis=True)
    gap = width - content.cell_length
    if right or not gap:
        return content.pad_left(gap)
    return Content(content.plain + " " * gap, list(content.spans), width, strip_control_codes=False)


def spread(left: Content, right: Content, width: int) -> Content:
    """`right` at the far edge, and `left` in what remains."""
    if not right:
        return fit(left, width)
    return fit(joined(fit(left, width - right.cell_length - 1), " ", right), width)


def entitle(pane: Widget, title: Content | None = None, subtitle: Content | None = None) -> None:
    """Sets a pane's border titles, repainting only that line. Textual's own setter always repaints the whole pane."""
    for name, text, row in (("_border_title", title, -1), ("_border_subtitle", subtitle, pane.size.height)):
        if text is not None and not text.is_same(getattr(pane, name) or Content()):
            setattr(pane, name, text or None)
            pane.refresh(Region(-1, row, pane.outer_size.width, 1))
