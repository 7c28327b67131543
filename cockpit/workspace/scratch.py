"""A checkout outside the repository, to run tests on code that no checkout holds. The repository is only read."""

import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .git import Git, GitError, in_batches, run_git, split_nul
from .scratch_folder import scratch_folder

_SETTINGS = {"core.hooksPath": os.devnull, "gc.auto": "0", "maintenance.auto": "false", "rerere.enabled": "false"}


def _link_entries(source: Path, place: Path, old_root: Path, new_root: Path) -> None:
    """Entry by entry, since a workspace's package in node_modules is a link back into the checkout."""
    place.mkdir(parents=True, exist_ok=True)
    for entry in source.iterdir():
        real, link = entry.resolve(), place / entry.name
        if os.path.lexists(link):
            continue
        if (
            entry.is_symlink()
            and real.is_relative_to(old_root)
            and "node_modules" not in real.relative_to(old_root).parts
        ):
            link.symlink_to(real if real.is_relative_to(source) else new_root / real.relative_to(old_root))
        elif entry.name.startswith("@") and entry.is_dir():
            _link_entries(entry, link, old_root, new_root)
        else:
            link.symlink_to(entry)


def _spellings(top: Path) -> list[str]:
    """The ways in which a shell command may name a folder."""
    names = [str(top)]
    if Path.home() in top.parents:
        names += (f"{home}/{top.relative_to(Path.home())}" for home in ("~", "$HOME", "${HOME}"))
    return [*names, *(name.replace(" ", "\\ ") for name in names)]


class Scratch:
    """Its methods raise `GitError` or `OSError`. Paths are relative to the root, which may lie below the top."""

    def __init__(self, source: Git, top: Path) -> None:
        self.top, self._source = top, source
        self.root = top / source.from_top(".")
        self._linked: list[str] = []
        # The checkouts whose ignored files it may borrow.
        self.lenders: Sequence[Path] = ()
        self._settings = _SETTINGS | source.authorship()

    def git(self, *arguments: str) -> str:
        return run_git(self.top, *arguments, settings=self._settings)

    def check_out(self, commit: str) -> None:
        """What an earlier run built is removed too, or it could make the next one pass. Only the links stay."""
        self.git("checkout", "--quiet", "--force", "--detach", commit)
        self.git("clean", "--quiet", "-ffdx", *(f"--exclude={pattern}" for pattern in self._linked))

    def take_from_commit(self, commit: str, paths: Iterable[str]) -> None:
        """A path that the commit lacks is removed."""
        for batch in in_batches(map(self._source.from_top, paths)):
            for path in batch:
                (self.top / path).unlink(missing_ok=True)
            if held := split_nul(os.fsencode(self.git("ls-tree", "-z", "--name-only", commit, "--", *batch))):
                self.git("checkout", "--quiet", commit, "--", *held)

    def take_from_folder(self, folder: Path, paths: Iterable[str]) -> None:
        """A path that the folder lacks is removed."""
        for path in sorted(paths, key=lambda path: os.path.lexists(folder / path)):
            source, copy = folder / path, self.root / path
            if copy.is_symlink() or copy.is_file():
                copy.unlink()
            if source.is_symlink() or source.is_file():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, copy, follow_symlinks=False)

    def _stands_in_for(self, checkout: Path, path: str) -> bool:
        """Not for what the checkout has beside its code, such as `.venv`, nor for what lies outside it."""
        if os.path.normpath(path).split("/")[0] == "..":
            return False
        if os.path.lexists(self.top / path) or not os.path.lexists(checkout / path):
            return True
        return bool(Git(checkout).read("ls-files", "--", path))

    def redirected(self, command: str, checkouts: Iterable[Path]) -> str:
        """The command, with the paths that it names in these checkouts pointed here. Give their tops."""
        tops = {name: top for top in checkouts for name in _spellings(top)}
        # A worktree may lie inside the main checkout, so the longest comes first.
        names = "|".join(map(re.escape, sorted(tops, key=len, reverse=True)))
        ends = r"\s'\"`;&|<>():,"

        def point(found: re.Match[str]) -> str:
            top, rest = tops[found[1]], found[2] or ""
            if not self._stands_in_for(top, rest.lstrip("/")):
                return found[0]
            # How the path is quoted is not known, so only one that needs no quotes can take its place.
            if shlex.quote(str(self.top)) != str(self.top):
                raise GitError(f"it names the checkout {top}, and would test that one; use relative paths")
            return f"{self.top}{rest}"

        return re.sub(rf"(?<![\w./])({names})(/[^{ends}]*)?(?![^{ends}])", point, command) if tops else command

    def link(self, names: Sequence[str], checkouts: Sequence[Path]) -> None:
        """Lends it ignored files and folders, each from the first of the checkouts that has it."""
        self.lenders = checkouts
        self._linked = [f"/{self._source.from_top(name)}" for name in names]
        with (self.top / ".git/info/exclude").open("a", encoding="utf-8") as exclude:
            exclude.writelines(f"\n{pattern}\n" for pattern in self._linked)
        for name in names:
            root = next((each for each in checkouts if (each / name).exists()), None)
            if root and (root / name).is_dir():
                _link_entries(root / name, self.root / name, root, self.root)
            elif root and not os.path.lexists(self.root / name):
                (self.root / name).parent.mkdir(parents=True, exist_ok=True)
                (self.root / name).symlink_to(root / name)


@contextmanager
def scratch_checkout(source: Git, commit: str) -> Iterator[Scratch]:
    """Raises `GitError`, also for a full disk."""
    try:
        with scratch_folder() as folder:
            top = folder / (source.top.name or "checkout")
            options = ("--quiet", "--shared", "--no-checkout", "--template=")
            run_git(folder, "clone", *options, "--", str(source.common_folder), str(top), settings=_SETTINGS)
            (top / ".git/info").mkdir(exist_ok=True)
            # A shallow clone is copied and not shared, and the copy lacks commits that no branch holds.
            (top / ".git/objects/info/alternates").write_bytes(os.fsencode(source.common_folder / "objects"))
            scratch = Scratch(source, top)
            scratch.check_out(commit)
            yield scratch
    except OSError as problem:
        raise GitError(f"the scratch checkout failed: {problem.strerror or problem}") from None
