"""The names that dispatches may have."""

import re

_LONGEST = 64


def dispatch_name(name: str) -> str:
    """The valid form of a name: letters, digits, `_` and `-`, starting with a letter or digit."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name).lstrip("_-")[:_LONGEST]
