"""The user's own editor."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from ...models.errors import BadInput
from .files import cause_of

_TAKES_PATH_AND_LINE = ("hx", "subl", "zed")
_TAKES_GOTO = ("code", "code-insiders", "codium", "cursor")


def users_editor() -> str:
    return os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"


def edit_file(path: Path, line: int | None = None) -> None:
    """Opens a file in the editor and waits. The path is absolute, so that it cannot be taken for an option."""
    named = users_editor()
    try:
        command = shlex.split(named)
        program = Path(command[0]).name
        if line is None:
            command.append(str(path))
        elif program in _TAKES_PATH_AND_LINE or program in _TAKES_GOTO:
            command += ["--goto"] * (program in _TAKES_GOTO) + [f"{path}:{line}"]
        else:
            command += [f"+{line}", str(path)]
        status = subprocess.run(command, check=False).returncode
    except (ValueError, IndexError, OSError) as problem:
        cause = cause_of(problem) if isinstance(problem, OSError) else problem
        raise BadInput(f"the editor {named} could not start: {cause}; set $EDITOR") from None
    if status:
        raise BadInput(f"the editor {named} ended with exit {status}")


def edit_text(text: str) -> str:
    with tempfile.TemporaryDirectory(prefix="cockpit-") as folder:
        path = Path(folder, "draft.md")
        path.write_text(text, encoding="utf-8")
        edit_file(path)
        return path.read_text(encoding="utf-8", errors="replace").rstrip("\n")
