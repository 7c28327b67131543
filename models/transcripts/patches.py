"""The parts of a patch in Codex's `apply_patch` format."""

import re
from typing import NamedTuple

BEGIN = "*** Begin Patch"
_HEADER = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): (.+)")
_KINDS = {"Add File": "created", "Update File": "changed", "Delete File": "deleted"}


class Part(NamedTuple):
    # An `EditKind`. That is not imported, since a hook reads patches and must start quickly.
    kind: str
    # The file, then where it is moved to.
    paths: list[str]
    lines: list[str]


def patch_parts(patch: str) -> list[Part]:
    parts: list[Part] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.strip() == "*** End Patch":
            break
        # In a hunk, a line that starts with a space is context, whatever it looks like.
        header = _HEADER.fullmatch(line.rstrip() if parts and parts[-1].kind == "changed" else line.strip())
        if header and header[1] != "Move to":
            parts.append(Part(_KINDS[header[1]], [header[2].strip()], []))
        elif parts and header:
            parts[-1].paths.append(header[2].strip())
        elif parts:
            parts[-1].lines.append(line)
    return parts
