"""The only code that writes a repository's files: all edits or none, and only if the files are as the plan saw them.

Other cockpits are kept out by a lock on the journal's folder. Agents honour no lock, so the bytes are also
compared before each write and read back after it. A file that exists is changed in place: a rename would lose what
an agent writes through a descriptor that it already holds.
"""

import fcntl
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ...models.edits import Edit, Plan
from ...models.errors import Refused, Unreadable
from ...models.half_written import first_difference
from .branches import move_branch
from .files import cause_of, read_bytes
from .git import Git

_LOCK_SECONDS = 10


class Conflict(Refused):
    """A file has changed since the plan was made. `change` is the edit from the expected bytes to the actual ones."""

    def __init__(self, change: Edit) -> None:
        super().__init__("file-changed", f"{change.path} changed since the preview; nothing was written")
        self.change = change


class HalfWritten(Refused):
    """A write failed, and so did putting the earlier files back. The log can still finish or roll back."""


def destination(root: Path, plan: Plan, edit: Edit) -> Path:
    """The real path that an edit writes to. Symlinks are followed, so they stay links, but never out of the root."""
    real = Path(os.path.realpath(root / edit.path))
    for folder in (root, *([Path(plan.also_writable)] if plan.also_writable else [])):
        if real.is_relative_to(folder.resolve()):
            if ".git" in (part.lower() for part in real.relative_to(folder.resolve()).parts):
                raise Refused("outside-repository", f"{edit.path} leads into git's own folder")
            return real
    raise Refused("outside-repository", f"{edit.path} leads outside the repository, to {real}")


@contextmanager
def locked(root: Path, plan: Plan) -> Iterator[None]:
    """Locks the plan's folders, and checks that its files have not changed since the plan was made."""
    if not root.is_dir():  # or writing a new file would recreate the deleted root
        raise Refused("gone", f"{root} is gone; nothing was written")
    paths = [destination(root, plan, edit) for edit in plan.edits]
    folders = {next(folder for folder in path.parents if folder.is_dir()) for path in paths}
    folders |= {root} if plan.move else set()
    with ExitStack() as stack:
        for folder in sorted(folders):
            try:
                descriptor = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                _wait_for_lock(descriptor, folder)
            except OSError as problem:
                raise Refused("write-failed", f"{folder}: {cause_of(problem)}") from None
        for edit in plan.edits:
            _expect(root, edit)
        yield


def _wait_for_lock(descriptor: int, folder: Path) -> None:
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise Refused("locked", f"{folder} is locked by another writer; nothing was written") from None
            time.sleep(0.01)


def _expect(root: Path, edit: Edit) -> None:
    found = read_bytes(root, edit.path)
    if found != edit.before:
        raise Conflict(Edit(path=edit.path, before=edit.before, after=found))


def changes_since(root: Path, plan: Plan) -> list[Edit]:
    """What others have done to a plan's files since it was made."""
    changes = []
    for edit in plan.edits:
        try:
            _expect(root, edit)
        except Conflict as conflict:
            changes.append(conflict.change)
        except Unreadable:
            changes.append(Edit(path=edit.path, before=edit.before, after=None))
    return changes


def write(root: Path, plan: Plan) -> None:
    """Writes the plan's edits. Call it inside `locked`."""
    if plan.move:
        move_branch(Git(root), plan.move)
    written: list[Edit] = []
    for edit in plan.edits:
        try:
            _write_one(root, destination(root, plan, edit), edit)
            written.append(edit)
            _read_back(root, edit)
        except HalfWritten:
            raise
        except (OSError, Refused, Unreadable) as problem:
            _roll_back(root, plan, written, problem)
            if isinstance(problem, OSError):
                raise Refused("write-failed", f"{edit.path}: {cause_of(problem)}; nothing was written") from None
            raise


def _read_back(root: Path, edit: Edit) -> None:
    """Checks that the file holds the written bytes. An agent may append at the same time, so extra text is allowed."""
    found, ours = read_bytes(root, edit.path), edit.addition or edit.after
    if found != edit.after and (found is None or ours is None or ours not in found):
        raise Conflict(Edit(path=edit.path, before=edit.before, after=found))


def _roll_back(root: Path, plan: Plan, written: Sequence[Edit], cause: Exception) -> None:
    overwritten = cause.change.path if isinstance(cause, Conflict) else None
    try:
        for edit in reversed(written):
            if edit.path != overwritten:
                _write_one(root, destination(root, plan, edit), edit.reversed())
    except (OSError, Refused, Unreadable) as problem:
        message = f"the write failed ({cause}), and so did taking it back ({problem}); finish it or roll it back"
        raise HalfWritten("write-failed", message) from None


def _write_one(root: Path, path: Path, edit: Edit) -> None:
    if edit.before is not None and not os.access(path, os.W_OK):
        raise PermissionError(0, "the file is read-only")
    if edit.after is None:
        _expect(root, edit)
        path.unlink()
        with suppress(OSError):
            path.parent.rmdir()  # only if the file was all that it held
    elif edit.before is None:
        with _staged(path, edit.after) as staged:
            _expect(root, edit)
            staged.replace(path)
    else:
        with path.open("r+b", buffering=0) as file:
            _expect(root, edit)
            if edit.addition is not None:
                _append(path, edit.addition)
            else:
                _rewrite(path, file.fileno(), edit.before, edit.after)
            os.fsync(file.fileno())


def _append(path: Path, addition: bytes) -> int:
    """Appends, and returns the offset of the addition: an agent may have appended first."""
    with path.open("ab", buffering=0) as file:
        size, done = file.tell(), 0
        try:
            while done < len(addition):
                done += file.write(addition[done:])
        except OSError:
            if os.fstat(file.fileno()).st_size == size + done:
                file.truncate(size)
            raise
        return file.tell() - done


def _rewrite(path: Path, descriptor: int, before: bytes, after: bytes) -> None:
    """Rewrites a file in place, keeping what others append.

    It grows first, so a full disk fails before any overwrite.
    """
    start, end = first_difference(before, after), len(before)
    position, read_to, growth = start, end, after[end:]
    if growth:
        after += os.pread(descriptor, _append(path, growth) - end, end)
    try:
        while position < len(after):
            position += os.pwrite(descriptor, after[position:], position)
        if len(after) < end:
            while theirs := os.pread(descriptor, 2**16, read_to):
                position, read_to = position + os.pwrite(descriptor, theirs, position), read_to + len(theirs)
            os.ftruncate(descriptor, position)
    except OSError as problem:
        with suppress(OSError):
            os.pwrite(descriptor, before[start:position], start)
            if os.fstat(descriptor).st_size == end + len(growth):
                os.ftruncate(descriptor, end)
        if os.pread(descriptor, end + len(growth), 0) != before:
            message = f"{path.name} is half written ({cause_of(problem)}); finish it or roll it back"
            raise HalfWritten("write-failed", message) from None
        raise


def staging_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.cockpit-new")


@contextmanager
def _staged(path: Path, content: bytes) -> Iterator[Path]:
    staged = staging_path(path)
    made = [folder for folder in path.parents if not os.path.lexists(folder)]
    path.parent.mkdir(parents=True, exist_ok=True)
    staged.unlink(missing_ok=True)
    try:
        with staged.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield staged
    finally:
        staged.unlink(missing_ok=True)
        with suppress(OSError):
            for folder in made:
                folder.rmdir()  # only if the write failed, and left it empty
