"""Cuts a passage into sentences and those into clauses, with code and quotations set aside."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from .passages import Passage
from .phrases import CODE, CROSS, FIRST_CODE, FIRST_QUOTE, MOST_SPANS, TICK, Phrase

_LONGEST_SENTENCE = 1200
_LONGEST_CLAUSE = 240
_MOST_CLAUSES = 48
_LONGEST_QUOTE = 100

_CODE_SPAN = Phrase(r"(?<!`)(`{1,2})(?!`)([^`]{1,400})\1")
_QUOTATION = Phrase(
    r"""(?<!\w)"[^"]{1,400}"|“[^“”]{1,400}”|~~[^~]{1,400}~~|(?<![\w'])'(?=\w)[^']{1,120}'(?!\w)|‘[^‘’]{1,120}’"""
)
# Back-ticks around a result are only formatting.
_RESULT = Phrase(r"[0-9]+(?:/[0-9]+)? (?:tests? )?(?:passed|failed|passing)[\w ,.]{0,60}|PASS(?:ED)?|FAIL(?:ED)?|OK")
_LINK = Phrase(r"\[([^\[\]]{1,200})\]\([^()\s]{1,400}\)")
_DRESS = Phrase(
    r"""\*\*|(?<![\w/*.])[*_]{1,2}(?=[A-Za-z][^*_]{0,80}[*_](?!\w))|(?<=[A-Za-z.!])[*_]{1,2}(?![\w/.*])
    |[\ufe0f\u200b-\u200d\u26a0\u2728\u2b50\u23f3\U0001f300-\U0001f533\U0001f535-\U0001f7e1\U0001f7e3-\U0001faff]"""
)
_PRIVATE = Phrase("[\ue000-\uefff]")
_CODE = Phrase(CODE)
_BLANKS = Phrase(r"[^\S\n]{2,}|[^\S \n]")
_END = Phrase(
    r"(?=[.!?。！？…])(?:(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<![ ./!?])[.!?]{1,9}(?:\)?(?: |$))|[。！？]|(?<=\w)…(?: |$))"
)
_JOINT = Phrase(
    rf"""[;()|·•—→⇒；，：（）]|,(?![0-9]{{3}}\b)|:(?= |$)|(?<=\w)\.\.\.(?= )| (?:--?|–|[-=]>|[&+]|/(?! ?[0-9]))(?= )
    |(?=[{TICK}{CROSS}])|(?<=[{TICK}{CROSS}])
    |(?<![\w/-])(?:and(?! after)|but|so(?! far)|(?:al)?though|however|while|whereas|because|since|plus|as well as
    |except(?: for)?|apart from|aside from|other than|including
    |with(?= (?:all|no|zero|exit|[0-9]+(?:/[0-9]+)? (?:\w+ )?(?:pass|fail|tests?|err))))(?![\w/-])"""
)
_FOLD = {
    **{code: code + 32 for code in range(ord("A"), ord("Z") + 1)},
    **{ord(mark): ord(TICK) for mark in "✅✔☑🟢"},
    **{ord(mark): ord(CROSS) for mark in "❌✘✖🔴"},
    ord("’"): ord("'"),
}
_SAME_JOINT = {
    **dict.fromkeys(("—", "-", "--", "–", "→", "⇒", "->", "=>", "...", "|", "："), ":"),
    **dict.fromkeys(("&", "+", "/", "plus", "as well as"), "and"),
    **dict.fromkeys(("though", "although", "however", "while", "whereas"), "but"),
    **dict.fromkeys(("except for", "apart from", "aside from", "other than"), "except"),
    **dict.fromkeys("·•，", ","),
    **dict(zip(("；", "（", "）", "since"), (";", "(", ")", "because"), strict=True)),
}


class Clause(NamedTuple):
    # In lower case.
    words: str
    start: int
    end: int
    # What ties it to the clause before, if anything: `, ; : ( )`, and, but, so, because, except, including, with.
    joint: str
    # Whether it is in brackets.
    aside: bool


class Sentence(NamedTuple):
    passage: Passage
    # The whole passage as written and in lower case, with one character for each span. Offsets count in both.
    written: str
    folded: str
    spans: list[str]
    breaks: list[int]
    clauses: list[Clause]
    is_question: bool

    @property
    def words(self) -> str:
        return self.folded[self.clauses[0].start : self.clauses[-1].end]

    def line_at(self, offset: int) -> int:
        return self.passage.line + bisect_right(self.breaks, offset)

    def restored(self, masked: str) -> str:
        return _PRIVATE.pattern.sub(lambda span: self.spans[(ord(span[0]) - FIRST_CODE) % MOST_SPANS], masked)

    def code(self, word: str) -> str:
        """What stood between the back-ticks, if the word is a code span."""
        return self.restored(word) if _CODE.fills(word) else ""

    def quote(self, start: int, end: int) -> str:
        text = " ".join(self.restored(self.restored(self.written[start:end])).split())
        text = text.replace(" | ", ": ") if "|" in self.written[start:end] else text
        text += ")" * (text.count("(") > text.count(")"))
        if len(text) <= _LONGEST_QUOTE:
            return text
        # The subject is at one end and the verdict at the other.
        return f"{text[: _LONGEST_QUOTE - 33].rstrip()} … {text[-30:].lstrip()}"


def sentences_in(passage: Passage) -> Iterator[Sentence]:
    spans: list[str] = []
    masked = _masked(passage.text, spans)
    breaks = [found.start() for found in re.finditer("\n", masked)]
    written = masked.replace("\n", " ")
    folded = written.lower() if written.isascii() else written.translate(_FOLD)
    start = 0
    for end in (*_END.pattern.finditer(folded), None):
        stop = end.start() if end else len(folded)
        if stop - start <= _LONGEST_SENTENCE and (clauses := _clauses(folded, start, stop)):
            yield Sentence(passage, written, folded, spans, breaks, clauses, bool(end and "?" in end[0]))
        start = end.end() if end else stop


def _masked(text: str, spans: list[str]) -> str:
    def set_aside(first: int, content: str, whole: str) -> str:
        if len(spans) >= MOST_SPANS:
            return "…"
        spans.append(" ".join(content.split()))
        return chr(first + len(spans) - 1) + "\n" * whole.count("\n")

    def code(span: re.Match[str]) -> str:
        return span[2] if _RESULT.fills(span[2]) else set_aside(FIRST_CODE, span[2], span[0])

    def quotation(span: re.Match[str]) -> str:
        # A full stop inside the closing mark ends the sentence too.
        return set_aside(FIRST_QUOTE, span[0], span[0]) + "." * (span[0][-2] == ".")

    text = _CODE_SPAN.pattern.sub(code, _PRIVATE.pattern.sub("", text))
    text = _DRESS.pattern.sub("", _LINK.pattern.sub(r"\1", text))
    text = _QUOTATION.pattern.sub(quotation, text)
    return _BLANKS.pattern.sub(" ", text)


def _clauses(folded: str, start: int, stop: int) -> list[Clause]:
    clauses: list[Clause] = []
    joint, depth = "", 0
    for found in (*_JOINT.pattern.finditer(folded, start, stop), None):
        piece = folded[start : found.start() if found else stop]
        if words := piece.strip():
            begins = start + len(piece) - len(piece.lstrip())
            shown = " ".join(words[:_LONGEST_CLAUSE].split())
            clauses.append(Clause(shown, begins, begins + len(words), joint, depth > 0))
            joint = ""
        if found:
            mark = _SAME_JOINT.get(found[0].strip(), found[0].strip())
            depth = max(0, depth + (mark == "(") - (mark == ")"))
            # Of two in a row the stronger counts: ", but" is "but", and "; and" is ";".
            joint = joint if not mark or (joint in (";", "but") and mark != "except") else mark
            start = found.end()
    return clauses[:_MOST_CLAUSES]
