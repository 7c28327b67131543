"""Takes an edit back out of a file that others may have written to since."""

from .document import Document
from .edits import Edit
from .errors import Refused
from .preview import shared_ends


def reversal(edit: Edit, now: bytes | None) -> Edit:
    """The edit that undoes `edit`. Refused unless its lines are in the file exactly as written, and only once."""
    if now == edit.after:
        return edit.reversed()
    if now is None or edit.before is None or edit.after is None:
        raise Refused(
            "changed-since", f"{edit.path} {'is gone' if now is None else 'has changed since it was written'}"
        )
    before, after, current = (Document.decode(edit.path, raw) for raw in (edit.before, edit.after, now))
    old, new, lines = before.saved_lines, after.saved_lines, current.saved_lines
    head, tail = shared_ends(old, new)
    theirs, ours = old[head : len(old) - tail], new[head : len(new) - tail]
    starts = [at for at in range(len(lines)) if ours and lines[at] == ours[0] and lines[at : at + len(ours)] == ours]
    if len(starts) != 1:
        why = "is there more than once" if starts else "is no longer as it was written"
        raise Refused("changed-since", f"the action's text in {edit.path} {why}")
    rest = lines[starts[0] + len(ours) :]
    if rest and theirs and not theirs[-1].endswith(("\r", "\n")):
        theirs[-1] += current.newline
    return current.saved_as("".join([*lines[: starts[0]], *theirs, *rest]))
