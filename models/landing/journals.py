"""Joins two branches' changes to one journal, where git sees a conflict only because they lie side by side."""


def merged_journal(base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """For boxes that were ticked on neighbouring lines. None if both changed one line, or either added any."""
    versions = [each.splitlines(keepends=True) for each in (base, ours, theirs)]
    if len({len(lines) for lines in versions}) > 1:
        return None
    lines = list(zip(*versions, strict=True))
    if any(len(set(line)) == len(line) for line in lines):
        return None
    return b"".join(their if our == old else our for old, our, their in lines)
