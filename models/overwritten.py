"""Whether what a decision wrote is still in its file, and how to write it again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from .document import Document, appending
from .edits import Edit
from .errors import Refused
from .log import LogEntry
from .markdown import Markdown
from .preview import shared_ends
from .wording import one_line

OVERWRITTEN = "decision-overwritten"
_SAME_END = 20
_NO_WORDS = re.compile(r"[*_`]|^\W*?(?=\w|\[)")


class _Line(NamedTuple):
    """A line in a normalised form, which still matches after edits around it or a formatter's run."""

    # The first words of the heading above it, which survive a change of title.
    section: str
    words: str

    @property
    def label(self) -> tuple[str, str]:
        """The part of the line that stays when its value changes: `status`, or a checkbox's number."""
        return self.section, re.split(r"[:=]|(?<=\d) ", re.sub(r"^\[.?\] ", "", self.words))[0]


def _lines(text: str) -> list[_Line]:
    section, found = "", []
    for line in text.split("\n"):
        words = one_line(_NO_WORDS.sub("", line)).lower()
        section = " ".join(re.findall(r"[\w.-]+", words)[:2]) if line.startswith("#") else section
        found.append(_Line(section, words))
    return found


class _Hunk(NamedTuple):
    # Indexes into the lines before, and after.
    old: range
    new: range


@dataclass(frozen=True)
class Written:
    """What one decision did to one file."""

    entry: LogEntry
    before: Document
    after: Document

    @cached_property
    def _sides(self) -> tuple[list[_Line], list[_Line]]:
        return _lines(self.before.text), _lines(self.after.text)

    @cached_property
    def _hunks(self) -> list[_Hunk]:
        old = list(zip(self._sides[0], self.before.text.split("\n"), strict=True))
        new = list(zip(self._sides[1], self.after.text.split("\n"), strict=True))
        head, tail = shared_ends(old, new)
        steps = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail]).get_opcodes()
        return [
            _Hunk(range(head + a, head + b), range(head + c, head + d)) for tag, a, b, c, d in steps if tag != "equal"
        ]

    @property
    def _appended(self) -> str:
        return self.after.text[len(self.before.text) :] if self.after.text.startswith(self.before.text) else ""

    def stands_in(self, now: Document) -> bool:
        """Whether the decision is still in the file. A record must be whole; otherwise most added lines are enough."""
        if self.entry.record:
            return _holds(Markdown(now.text, loose=True), self.entry.record)
        (old, new), present = self._sides, Counter(_lines(now.text))
        added = [line for line in Counter(new) - Counter(old) if line.words]
        if not added:  # it changed only how lines are written
            return not self.is_taken_back_in(now)
        if any(hunk.old for hunk in self._hunks):
            return 2 * sum(line in present for line in added) >= len(added)
        # Words that are new to the file match under any heading, and however they are wrapped.
        earlier, anywhere = {line.words for line in old}, " ".join(line.words for line in present)
        unique = [line.words in anywhere for line in added if line.words not in earlier]
        found = unique or [line in present for line in added]
        return 2 * sum(found) >= len(found)

    def is_taken_back_in(self, now: Document) -> bool:
        """Whether the lines that the decision replaced are back.

        If they changed to something else, work has moved on.
        """
        old, texts = self._sides[0], self.before.text.split("\n")
        present = set(zip(_lines(now.text), map(str.strip, now.text.split("\n")), strict=True))
        replaced = [(old[index], texts[index].strip()) for hunk in self._hunks for index in hunk.old]
        if replaced or self._appended:
            return all(line in present for line in replaced if line[0].words)
        labels = {line.label for line, _ in present} - {line.label for line in old}
        return not any(self._sides[1][index].label in labels for hunk in self._hunks for index in hunk.new)

    def again_in(self, now: Document) -> Edit:
        """The edit that writes the decision into the file again. Raises `Refused` if its place is gone."""
        ends_alike = self._appended and self.before.text and now.text.endswith(self.before.text[-_SAME_END:])
        if ends_alike and not Markdown(now.text, loose=True).unclosed_fence:
            return now.saved_as(now.saved + self._appended.replace("\n", now.newline))
        if text := self.entry.record or self._appended.lstrip("\n"):
            return appending(now, f"{text.rstrip()}\n")
        changes: dict[tuple[int, int], str] = {}
        for place, text in self._changes(now):
            changes[place] = changes.get(place, "") + text
        return now.spliced(changes)

    def _changes(self, now: Document) -> Iterator[tuple[tuple[int, int], str]]:
        (old, new), lines, texts = self._sides, _lines(now.text), self.after.text.split("\n")
        for hunk in self._hunks:
            text = "".join(f"{texts[index]}\n" for index in hunk.new)
            if hunk.old and (start := _find(old[hunk.old.start : hunk.old.stop], lines)) is not None:
                yield (start + 1, len(hunk.old)), text
            elif not hunk.old and (start := _gap(old, hunk.old.start, lines)) is not None:
                yield (start + 1, 0), text
            elif _find(new[hunk.new.start : hunk.new.stop], lines) is None:
                why = f"{now.path} no longer has the lines that “{self.entry.summary}” changed; decide again"
                raise Refused("changed-since", why)


def _find(wanted: Sequence[_Line], lines: Sequence[_Line]) -> int | None:
    """The index of the only match of `wanted` in `lines`; failing that, of the only match by label."""
    for sought, among in ((list(wanted), list(lines)), ([each.label for each in wanted], [e.label for e in lines])):
        starts = [at for at, each in enumerate(among) if each == sought[0] and among[at : at + len(sought)] == sought]
        if len(starts) == 1:
            return starts[0]
    return None


def _gap(old: Sequence[_Line], index: int, lines: Sequence[_Line]) -> int | None:
    """Where to insert: before the heading that followed, or at the end, or after the line that came before."""
    following = next((line for line in old[index:] if line.words), None)
    preceding = next((at for at in reversed(range(index)) if old[at].words), None)
    if following is None or preceding is None:
        return len(lines) - (not lines[-1].words) if following is None else 0
    if following.section != old[preceding].section and old[index] == following:
        return next((at for at, line in enumerate(lines) if line.section == following.section), None)
    found = _find([old[preceding]], lines)
    return None if found is None else found + 1


def _holds(page: Markdown, record: str) -> bool:
    """Whether the page holds the record outside code fences and comments."""
    first, reach = record.partition("\n")[0], 2 * record.count("\n") + 2
    starts = (line.number for line in page.prose if line.text.strip() == first)
    return any(f"{one_line(page.text(start, start + reach))} ".startswith(f"{one_line(record)} ") for start in starts)


class Lost(NamedTuple):
    """A logged write that is no longer in its file. `Action.misses` is given one."""

    written: Written
    # Whether the file is back to how it was before the decision.
    taken_back: bool
