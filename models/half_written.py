"""How far an edit had come when its writer stopped.

A file is changed in place: it first grows to its new length, is then overwritten from the front, and is cut last.
"""

from bisect import bisect_left
from enum import Enum, auto
from typing import NamedTuple

from .edits import Edit


class WriteStage(Enum):
    NOT_BEGUN = auto()
    HALF_WRITTEN = auto()
    WRITTEN = auto()


class WriteProgress(NamedTuple):
    stage: WriteStage
    # What an agent has appended since.
    rest: bytes = b""


def first_difference(old: bytes, new: bytes) -> int:
    return bisect_left(range(min(len(old), len(new))), True, key=lambda at: old[: at + 1] != new[: at + 1])


def reached(edit: Edit, found: bytes | None) -> WriteProgress | None:
    """How far the edit got, given the file's bytes. None if the file was changed other than by appending."""
    before, after = edit.before, edit.after
    if found in (before, after):
        return WriteProgress(WriteStage.WRITTEN if found == after else WriteStage.NOT_BEGUN)
    if found is None or after is None:
        return None
    if before is None:
        return WriteProgress(WriteStage.WRITTEN, found[len(after) :]) if found.startswith(after) else None
    growth, beyond, done = after[len(before) :], found[len(before) :], first_difference(found, after)
    uncut = len(after) < len(before) and found.startswith(before[len(after) :], len(after))
    if done == len(after) and not uncut:
        return WriteProgress(WriteStage.WRITTEN, found[done:])
    if len(found) < len(before) or not found.startswith(before[done:], min(done, len(before))):
        return None
    if growth.startswith(beyond):
        return WriteProgress(WriteStage.HALF_WRITTEN)
    if found.startswith(before) and not (growth and beyond.startswith(growth)):
        return None if edit.addition and edit.addition in beyond else WriteProgress(WriteStage.NOT_BEGUN, beyond)
    return WriteProgress(WriteStage.HALF_WRITTEN, beyond.removeprefix(growth))
