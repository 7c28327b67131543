"""Picks the transcripts that may hold one repository's work, from the first and last lines of each."""

import json
import os
import re
import threading
import time
import unicodedata
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

from ..disk import Stamp
from ..locations import Locations
from .listing import (
    COMPRESSED,
    Transcript,
    open_transcript,
    project_folders,
    transcripts_in,
)
from .rollouts import Rollouts

# Quotes inside text are escaped, so this finds only keys. A false match costs one needless reading.
_CWD = re.compile(rb'"cwd"\s*:\s*("(?:[^"\\\n]|\\.){1,4096}")')
_HEAD_LINES, _END_BYTES = 200, 2**14
_LONGEST_FOLDER_NAME = 200
# Another project's folder with no write for an hour is listed once a minute, or when it gains a session.
_DORMANT_SECONDS, _RELIST_SECONDS = 3600, 60


class Selection:
    def __init__(self, locations: Locations, root: Path, worktrees: Iterable[Path] = ()) -> None:
        self._locations = locations
        self._rollouts = Rollouts(locations.codex)
        self._root = _real(str(root))
        self._worktrees = [_real(str(worktree)) for worktree in worktrees]
        name = re.sub("[^A-Za-z0-9]", "-", str(self._root))
        self._folder_name = name[:_LONGEST_FOLDER_NAME]
        self._real_paths: dict[str, tuple[bool, bool]] = {}
        self._chosen: set[str] = set()
        self._passed_over: dict[str, Stamp] = {}
        self._dormant: dict[str, tuple[int, list[Transcript]]] = {}
        self._listed_all = time.monotonic()
        # The folders that carry this repository's name, even when they are empty.
        self.named_projects: list[str] = []

    def is_inside(self, cwd: str) -> bool:
        return self._relation(cwd)[0]

    def _relation(self, cwd: str) -> tuple[bool, bool]:
        """Whether the folder is inside the repository, and whether it is above it."""
        if (known := self._real_paths.get(cwd)) is None:
            known = (False, False)
            if cwd.startswith("/") and "\0" not in cwd:
                real = _real(cwd)
                # The worktrees folder may be a link to somewhere else.
                homes = (self._root, _real(f"{self._root}/.claude/worktrees"), *self._worktrees)
                known = (any(map(real.is_relative_to, homes)), self._root.is_relative_to(real))
            self._real_paths[cwd] = known
        return known

    def transcripts(self, stop: threading.Event) -> list[Transcript]:
        """The repository's transcripts, as whole sessions: a subagent is named in its parent's file.

        Incomplete once `stop` is set.
        """
        if time.monotonic() - self._listed_all > _RELIST_SECONDS:
            self._dormant, self._listed_all = {}, time.monotonic()
        projects = project_folders(self._locations)
        self.named_projects = [project.path for project in projects if self._is_named(project.name)]
        listed: list[Transcript] = []
        sessions = set()
        for transcript in chain(chain.from_iterable(map(self._list, projects)), self._rollouts.transcripts()):
            if stop.is_set():
                return []
            listed.append(transcript)
            if transcript.project in self.named_projects or self._is_worth_reading(transcript):
                sessions.add(transcript.session)
        chosen = [transcript for transcript in listed if transcript.session in sessions]
        for transcript in chosen:
            self._dormant.pop(transcript.project, None)
        return chosen

    def _is_named(self, name: str) -> bool:
        """Whether a project folder has this repository's name. Only a hint: names collide, and long ones are cut."""
        return name[:_LONGEST_FOLDER_NAME] == self._folder_name

    def _list(self, project: os.DirEntry[str]) -> list[Transcript]:
        try:
            modified = project.stat().st_mtime_ns
        except OSError:
            return []
        dormant = self._dormant.pop(project.path, None)
        found = dormant[1] if dormant and dormant[0] == modified else list(transcripts_in(project.path))
        if time.time() - max([modified / 1e9, *(each.stamp.modified for each in found)]) > _DORMANT_SECONDS:
            self._dormant[project.path] = (modified, found)
        return found

    def _is_worth_reading(self, transcript: Transcript) -> bool:
        """Whether the session ran in or above the repository. One that starts above it may enter it at any line."""
        path = transcript.path
        if path not in self._chosen and self._passed_over.get(path) != transcript.stamp:
            if any(any(self._relation(cwd)) for cwd in _glance(transcript)):
                self._chosen.add(path)
            else:
                self._passed_over[path] = transcript.stamp
        return path in self._chosen


def _real(path: str) -> Path:
    return Path(unicodedata.normalize("NFC", os.path.realpath(path)))


def _glance(transcript: Transcript) -> list[str]:
    """The working folders that a transcript names at its start and at its end."""
    try:
        with open_transcript(transcript.path) as file:
            found = next(filter(None, map(_CWD.findall, islice(file, _HEAD_LINES))), [])
            if not transcript.path.endswith(COMPRESSED):
                found += _CWD.findall(os.pread(file.fileno(), _END_BYTES, max(0, transcript.stamp.size - _END_BYTES)))
    except OSError:
        return []
    return [cwd for quoted in set(found) if (cwd := _unquoted(quoted))]


def _unquoted(quoted: bytes) -> str | None:
    try:
        return str(json.loads(quoted)).encode().decode()  # refuses half a surrogate pair, which no path can hold
    except ValueError:
        return None
