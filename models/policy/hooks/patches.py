"""What a patch in Codex's `apply_patch` format would write."""

from collections.abc import Sequence
from functools import partial

from harness_cockpit.models.policy.data import BadData
from harness_cockpit.models.policy.hooks.calls import Write
from harness_cockpit.models.transcripts.patches import patch_parts


def patch_writes(patch: str) -> list[Write]:
    if not (parts := patch_parts(patch)):
        raise BadData("the patch names no file")
    producers = {"created": _added, "changed": _updated}
    return [
        Write(paths[-1], partial(producers[kind], lines) if kind in producers else None, paths[0])
        for kind, paths, lines in parts
    ]


def _added(lines: Sequence[str], _text: str) -> str:
    return "".join(f"{line[1:]}\n" for line in lines if line.startswith("+"))


def _updated(patch: Sequence[str], text: str) -> str:
    hunks: list[tuple[str, list[str]]] = [("", [])]
    for line in patch:
        if line.startswith("@@"):
            hunks.append((line[2:].strip(), []))
        else:
            hunks[-1][1].append(line or " ")
    lines, start = text.removesuffix("\n").split("\n"), 0
    for anchor, hunk in hunks:
        start = _find(lines, [anchor], start) + 1 if anchor else start
        old, new = ([line[1:] for line in hunk if line[0] in signs] for signs in (" -", " +"))
        if old[-1:] == new[-1:] == [""]:
            del old[-1], new[-1]
        if not old:
            lines += new
            continue
        at_end = any(line.startswith("*** End of File") for line in hunk)
        start = _find(lines, old, max(start, len(lines) - len(old)) if at_end else start)
        lines[start : start + len(old)] = new
        start += len(new)
    return "\n".join(lines) + "\n"


def _find(lines: Sequence[str], wanted: Sequence[str], start: int) -> int:
    """As written if it can be found so, else without regard to the spaces around each line."""
    for tidy in (str, str.rstrip, str.strip):
        text, sought = ("\n" + "".join(f"{tidy(line)}\n" for line in each) for each in (lines[start:], wanted))
        if (found := text.find(sought)) >= 0:
            return start + text.count("\n", 0, found)
    raise BadData("the patch does not fit the file, so the result cannot be checked")
