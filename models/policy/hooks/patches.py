"""What a patch in Codex's `apply_patch` format would write."""

import posixpath
from collections.abc import Sequence
from functools import partial

from ...transcripts.patches import BEGIN, patch_parts
from ...transcripts.shell import steps_of, without_documents
from ...yaml_data import BadData
from .calls import Write, plainly_typed

_AT_END = "*** End of File"
_PROGRAMS = ("apply_patch", "applypatch")


def patch_writes(patch: str) -> list[Write]:
    if not (parts := patch_parts(patch)):
        raise BadData("the patch names no file")
    producers = {"created": _added, "changed": _updated}
    return [
        Write(paths[-1], partial(producers[kind], lines) if kind in producers else None, paths[0])
        for kind, paths, lines in parts
    ]


def writes_in_script(script: str) -> list[Write]:
    """The writes of a patch that a shell command gives to `apply_patch`, as its argument or as a here-document."""
    if BEGIN not in script:
        return []
    for step in steps_of(without_documents(script), "."):
        if step.program in _PROGRAMS:
            patch = next((word for word in step.words if BEGIN in word), script)
            there = partial(posixpath.join, step.folder or "")
            return [Write(there(path), produce, there(source)) for path, produce, source in patch_writes(patch)]
    # It may be inside a substitution or another shell's document.
    return patch_writes(script) if f"\n{BEGIN}\n" in script and _PROGRAMS[0] in script.partition(BEGIN)[0] else []


def _added(lines: Sequence[str], _text: str) -> str:
    return "".join(f"{line[1:]}\n" for line in lines if line.startswith("+"))


def _updated(patch: Sequence[str], text: str) -> str:
    hunks: list[tuple[str, list[str]]] = [("", [])]
    for line in patch:
        if line.startswith("@@"):
            hunks.append((line[2:].strip(), []))
        elif line or _AT_END not in hunks[-1][1][-1:]:
            hunks[-1][1].append(_AT_END if line.rstrip() == _AT_END else line or " ")
    lines = text.removesuffix("\n").split("\n") if text else []
    # Every hunk is sought in the file as it was. One with nothing to seek goes to the end.
    result: list[str] = []
    appended: list[str] = []
    start = copied = 0
    for anchor, hunk in hunks:
        start = _place(lines, [f" {anchor}"], start)[0] + 1 if anchor else start
        if not _side(hunk, " -"):
            appended += _side(hunk, "+")
            continue
        start, fitting = _place(lines, hunk, start)
        result += lines[copied:start]
        for line in fitting:
            # Context stays as the file has it.
            result += [line[1:]] if line[0] == "+" else [lines[start]] if line[0] == " " else []
            start += line[0] in " -"
        copied = start
    return "".join(f"{line}\n" for line in (*result, *lines[copied:], *appended))


def _side(hunk: Sequence[str], signs: str) -> list[str]:
    return [line[1:] for line in hunk if line[0] in signs]


def _place(lines: Sequence[str], hunk: Sequence[str], start: int) -> tuple[int, Sequence[str]]:
    """Where a hunk begins, and the hunk as it fits there. An empty last line may only stand for the file's end."""
    last = max(index for index, line in enumerate(hunk) if line[0] in " -")
    for tried in [hunk] if hunk[last][1:] else [hunk, [*hunk[:last], *hunk[last + 1 :]]]:
        wanted = _side(tried, " -")
        first = max(start, len(lines) - len(wanted)) if _AT_END in hunk else start
        for tidy in (str, str.rstrip, str.strip, _plain):
            text, sought = ("\n" + "".join(f"{tidy(line)}\n" for line in each) for each in (lines[first:], wanted))
            if (found := text.find(sought)) >= 0:
                return first + text.count("\n", 0, found), tried
    raise BadData("the patch does not fit the file, so the result cannot be checked")


def _plain(line: str) -> str:
    """A line normalised for the loosest match. It loses its BOM, which Codex reads and the cockpit does not."""
    return plainly_typed(line.removeprefix("\ufeff")).strip()
