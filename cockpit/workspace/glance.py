"""Tells cheaply whether any code in a checkout has changed, so that the full reading of git can be rare."""

import os
from collections.abc import Iterable
from contextlib import suppress

from .disk import Stamp
from .git import Git, split_nul


def glance_at_code(git: Git, journals: Iterable[str]) -> int:
    """A hash of the index and of the files that differ from it. Git skips `journals`, often most of the files."""
    left_out = (f":(exclude,literal){git.from_top(path)}" for path in journals)
    options = ("-z", "--modified", "--others", "--exclude-standard")
    paths = split_nul(git.read("--no-literal-pathspecs", "ls-files", *options, "--", ".", *left_out))
    stamps = []
    for path in (str(git.index_file), *(f"{git.top}/{path}" for path in paths)):
        with suppress(OSError):
            stamps.append(Stamp.of(os.lstat(path)))
    return hash((*paths, *stamps))
