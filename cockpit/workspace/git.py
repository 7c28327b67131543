"""Asking git. A read takes no lock, and no call runs anything that the repository's own configuration names."""

import os
import posixpath
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO

from ...models.errors import BadInput
from ...models.wording import one_line
from .files import MOST_BYTES

TIME_LIMIT = 60
# The first version whose `rev-parse` has `--end-of-options`.
OLDEST_GIT = (2, 30)
_SETTINGS_IN_VARIABLES, _GLOBAL_FILE_IN_A_VARIABLE = (2, 31), (2, 32)
_ARGUMENTS_PER_CALL = 500
_MOST_BYTES_KEPT = 2**24

_READ_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    # A partial clone would fetch missing objects, through a command of its own choosing.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}
_READ_SETTINGS = {
    # Not "false": before 2.36 that is the name of a program to run.
    "core.fsmonitor": "",
    "core.bigFileThreshold": str(MOST_BYTES),
    "core.hooksPath": os.devnull,
    # Without this `git diff` locks the index, and breaks an agent's `git add`.
    "diff.autoRefreshIndex": "false",
    "diff.relative": "false",
    # A submodule's diff would be made by a second git, under the submodule's own configuration.
    "diff.submodule": "short",
    "log.showSignature": "false",
    "i18n.logOutputEncoding": "UTF-8",
    "maintenance.auto": "false",
    "gc.auto": "0",
}
_OWN_SCOPES = ("local", "worktree")
_SIGNER = re.compile(r"gpg\.(.*\.)?(program|defaultkeycommand)")
_CHECKING_HOOKS = ("pre-commit", "prepare-commit-msg", "commit-msg")
_UNDER_WAY = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
_TEXT_MERGE = "git merge-file %A %O %B"
_AUTHORSHIP = ("user.name", "user.email", "user.signingkey", "commit.gpgsign", "gpg.format")
SUBMODULE_MODE = "160000"
# Options for every diff. A submodule has its own configuration, so only its own `Git` reads its working tree.
DIFF_OPTIONS = ("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty")


class GitError(BadInput):
    """Git is missing or a git command failed. Whatever depends on it is "cannot check", never a pass."""


@cache
def _version_of(program: str) -> tuple[int, ...]:
    """Git's version.

    Run before importing GitPython, which runs `git version` with no time limit and raises on failure.
    """
    try:
        answer = subprocess.run(
            [program, "version"], stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=TIME_LIMIT
        )
    except subprocess.TimeoutExpired:
        raise GitError(f"git version gave no answer in {TIME_LIMIT} s") from None
    except (subprocess.CalledProcessError, OSError):
        raise GitError(f"{program} does not work: `git version` fails") from None
    if (found := re.search(rb"git version (\d+(?:\.\d+)+)", answer.stdout)) is None:
        raise GitError(f"{program} does not work: `git version` names no version")
    return tuple(map(int, found[1].split(b".")))


def dotted(version: Sequence[int]) -> str:
    return ".".join(map(str, version))


def git_version() -> tuple[int, ...]:
    """The installed git's version. Raises `GitError` if git is missing, broken or too old."""
    if (program := shutil.which("git")) is None:
        raise GitError("git is not installed")
    if (version := _version_of(program)) < OLDEST_GIT:
        raise GitError(f"git {dotted(version)} is too old (the cockpit needs {dotted(OLDEST_GIT)} or newer)")
    return version


def _passing(settings: Mapping[str, str], version: tuple[int, ...]) -> tuple[list[str], dict[str, str]]:
    """The options and variables that apply `settings`. `-c` works in every git, but not for a name that has `=`."""
    options = [word for key, value in settings.items() if "=" not in key for word in ("-c", f"{key}={value}")]
    if not (awkward := [key for key in settings if "=" in key]):
        return options, {}
    if version < _SETTINGS_IN_VARIABLES:
        raise GitError(f"it takes git {dotted(_SETTINGS_IN_VARIABLES)} to switch off the repository's {awkward[0]}")
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(first + len(awkward))}
    for index, key in enumerate(awkward, first):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": settings[key]}
    return options, variables


def _execute(
    folder: Path,
    arguments: Sequence[str],
    settings: Mapping[str, str],
    environment: Mapping[str, str] = _READ_ENVIRONMENT,
    given: BinaryIO | None = None,
    *,
    detached: bool = False,
) -> tuple[int, bytes, str]:
    options, variables = _passing(settings, git_version())
    if not folder.is_dir():
        raise GitError(f"{folder} is gone")
    import git  # slow to import

    try:
        command, variables = ["git", *options, *arguments], {**environment, **variables}
        # GitPython's own time limit starts a thread for each call.
        running = git.Git(folder).execute(
            command, istream=given, env=variables, as_process=True, start_new_session=detached
        )
        process = running.proc
        assert process
        try:
            output, complaint = process.communicate(timeout=TIME_LIMIT)
        except (KeyboardInterrupt, SystemExit):
            if detached:  # GitPython would end it on the way out, with half of its files written
                with suppress(subprocess.TimeoutExpired):
                    process.communicate(timeout=TIME_LIMIT)
            raise
        status = process.returncode
    except subprocess.TimeoutExpired:
        from .processes import kill_with_children  # slow to import

        assert process
        kill_with_children(process.pid)
        raise GitError(f"git {arguments[0]} gave no answer in {TIME_LIMIT} s") from None
    except (git.GitError, OSError, ValueError) as problem:
        raise GitError(f"git could not run: {one_line(str(problem))}") from None
    if status < 0:  # this must not read as the answer "no"
        raise GitError(f"git {arguments[0]} was killed")
    return status, output, one_line(os.fsdecode(complaint)).removeprefix("fatal: ")


_Outcomes = dict[tuple[object, ...], tuple[int, bytes, str]]
_outcomes = ContextVar[_Outcomes | None]("outcomes", default=None)


@contextmanager
def one_look() -> Iterator[None]:
    """Within it, this thread asks git each question once, whichever `Git` asks. Nothing in it may write."""
    token = _outcomes.set({})
    try:
        yield
    finally:
        _outcomes.reset(token)


def _ask(
    folder: Path, arguments: Sequence[str], settings: Mapping[str, str], lines: tuple[str, ...] | None = None
) -> tuple[int, bytes, str]:
    """A command that changes nothing. `lines` are its input."""
    known, question = _outcomes.get(), (folder, *arguments, lines)
    if known and question in known:
        return known[question]
    if lines is None:
        outcome = _execute(folder, arguments, settings)
    else:
        try:
            with tempfile.TemporaryFile() as given:
                given.writelines(os.fsencode(f"{line}\n") for line in lines)
                given.seek(0)
                outcome = _execute(folder, arguments, settings, given=given)
        except OSError as problem:
            raise GitError(f"git needs a scratch file: {problem.strerror}") from None
    if known is not None and len(outcome[1]) <= _MOST_BYTES_KEPT:
        known[question] = outcome
    return outcome


def split_nul(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def in_batches(arguments: Iterable[str]) -> Iterator[list[str]]:
    """The arguments, sorted, in batches small enough for one command line."""
    ordered = sorted(arguments)
    return (ordered[start : start + _ARGUMENTS_PER_CALL] for start in range(0, len(ordered), _ARGUMENTS_PER_CALL))


class Git:
    """Read-only access to the repository that holds a root.

    Make a new one per reading: the configuration may change.
    """

    def __init__(self, root: Path) -> None:
        """Raises `GitError` when there is no git or no repository."""
        # No overrides yet: they would be read back as the user's configuration. Reading it runs nothing.
        self._settings: dict[str, str] = {}
        arguments = ["rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-prefix"]
        status, output, complaint = _ask(root, arguments, self._settings)
        if status:
            raise GitError("not a git repository" if "not a git repository" in complaint else f"git: {complaint}")
        top, own_folder, common_folder, self._prefix = os.fsdecode(output).split("\n")[:4]
        self.top = Path(top)
        self._own_folder, self.common_folder = Path(own_folder), (root / common_folder).resolve()
        self._configuration = self._read_configuration()
        self._users = {key: value for scope, key, value in self._configuration if scope not in _OWN_SCOPES}
        self._own = {key: value for scope, key, value in self._configuration if scope in _OWN_SCOPES}
        self._settings = _READ_SETTINGS | self._filters_switched_off()

    def _read_configuration(self) -> list[tuple[str, str, str]]:
        parts = split_nul(self.read("config", "--list", "--show-scope", "-z"))
        return [(scope, *entry.partition("\n")[::2]) for scope, entry in zip(parts[::2], parts[1::2], strict=True)]

    def _filters_switched_off(self) -> dict[str, str]:
        """Settings that replace the repository's own filters with the user's (such as LFS), or turn them off."""
        users, drivers = self._users, {key.rpartition(".")[0] for key in self._own if key.startswith("filter.")}
        off = {"clean": "", "smudge": "", "process": "", "required": "false"}
        return {f"{driver}.{name}": users.get(f"{driver}.{name}", off[name]) for driver in drivers for name in off}

    def read(self, *arguments: str) -> bytes:
        """Runs a read-only git command at the top of the working tree and returns its output. Raises `GitError`."""
        status, output, complaint = _ask(self.top, arguments, self._settings)
        if status:
            raise GitError(f"git {arguments[0]}: {complaint or f'exit {status}'}")
        return output

    def write(
        self, *arguments: str, environment: Mapping[str, str] | None = None, allowed: Sequence[int] = (0,)
    ) -> str:
        """A command that writes, with no hook or merge driver of the repository's. It ends even if the cockpit dies."""
        drivers = {key: _TEXT_MERGE for key in self._own if re.fullmatch(r"merge\..+\.driver", key)}
        settings = self._settings | drivers | {"core.splitIndex": "false", "submodule.recurse": "false"}
        variables = {**_READ_ENVIRONMENT, **(environment or {})}
        status, output, complaint = _execute(self.top, arguments, settings, variables, detached=True)
        if status not in allowed:
            raise GitError(f"git {arguments[0]}: {complaint or f'exit {status}'}")
        return os.fsdecode(output).strip()

    def _answer(self, *arguments: str) -> str | None:
        status, output, _ = _ask(self.top, arguments, self._settings)
        return None if status else os.fsdecode(output).strip()

    def _cat_file(self, option: str, names: Iterable[str]) -> bytes:
        status, output, complaint = _ask(self.top, ["cat-file", option], self._settings, tuple(names))
        if status:
            raise GitError(f"git cat-file: {complaint}")
        return output

    def blobs(self, commit: str, paths: Sequence[str]) -> dict[str, bytes | None]:
        """The bytes of those paths, relative to the root, that are files in a commit. None for one past the limit."""
        paths = [path for path in paths if "\n" not in path]
        listing = self._cat_file("--batch-check", (f"{commit}:{self.from_top(path)}" for path in paths))
        headers = (re.fullmatch(rb"([0-9a-f]+) blob (\d+)", line) for line in listing.split(b"\n"))
        files = {path: header for path, header in zip(paths, headers, strict=False) if header}
        small = {path: header for path, header in files.items() if int(header[2]) <= MOST_BYTES}
        output = self._cat_file("--batch", (header[1].decode() for header in small.values())) if small else b""
        found: dict[str, bytes | None] = dict.fromkeys(files)
        end = -1
        for path, header in small.items():
            start = output.index(b"\n", end + 1) + 1
            end = start + int(header[2])
            found[path] = output[start:end]
        return found

    def contents(self, commit: str, paths: Sequence[str]) -> dict[str, bytes]:
        """Like `blobs`, but leaves out files past the size limit."""
        return {path: raw for path, raw in self.blobs(commit, paths).items() if raw is not None}

    def from_root(self, path: str) -> str:
        """A path as git prints it, made relative to the root, which may lie below the top."""
        return posixpath.relpath(f"/{path}", f"/{self._prefix}") if self._prefix else path

    def unmerged_branches(self, most: int, containing: str | None = None) -> list[str]:
        """The full names of the newest branches that HEAD does not hold."""
        options = ["--no-merged=HEAD", "--sort=-committerdate", f"--count={most}", "--format=%(refname)"]
        options += [f"--contains={containing}"] if containing else []
        return os.fsdecode(self.read("for-each-ref", *options, "refs/heads")).split("\n")[:-1]

    def from_top(self, path: str) -> str:
        return posixpath.normpath(self._prefix + path)

    def commit_id(self, revision: str) -> str | None:
        """The full id of a commit, or None. A revision comes from a journal, so it must never read as an option."""
        if not revision or revision.startswith("-"):
            return None
        found = self._answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return found if found and re.fullmatch(r"[0-9a-f]{40,64}", found) else None

    def empty_tree(self) -> str:
        return self.read("hash-object", "-t", "tree", os.devnull).decode().strip()

    def submodules_among(self, paths: Collection[str]) -> set[str]:
        """Those of `paths` that are submodules. Paths are relative to the top of the working tree."""
        listings = (self.read("ls-files", "-z", "--stage", "--", *batch) for batch in in_batches(paths))
        entries = (entry for listing in listings for entry in split_nul(listing))
        return {entry.partition("\t")[2] for entry in entries if entry.startswith(SUBMODULE_MODE)}.intersection(paths)

    def submodule(self, path: str) -> "Git | None":
        """The repository checked out at a path, relative to the top, with its own configuration made safe."""
        folder = self.top / path
        if Path(os.path.realpath(folder)) != folder or not os.path.lexists(folder / ".git"):
            return None
        try:
            inner = Git(folder)
        except GitError as problem:
            raise GitError(f"submodule {path}: {problem}") from None
        if inner.top != folder:
            raise GitError(f"submodule {path}: git looks for its files in {inner.top}")
        return inner

    def is_ancestor(self, older: str, newer: str) -> bool:
        """Whether `older` is `newer` or one of its ancestors."""
        return self._answer("merge-base", "--is-ancestor", "--end-of-options", older, newer) is not None

    def merge_base(self, one: str, other: str) -> str | None:
        """The id of the best common ancestor of two commits, or None."""
        return self._answer("merge-base", "--end-of-options", one, other)

    def branch(self) -> str | None:
        """The branch, or the short id of a detached HEAD."""
        return self.attached_branch() or self._answer("rev-parse", "--short", "HEAD")

    def attached_branch(self) -> str | None:
        """None for a detached HEAD."""
        return (found := self._answer("symbolic-ref", "-q", "HEAD")) and found.removeprefix("refs/heads/")

    @property
    def is_linked(self) -> bool:
        """Whether this checkout is a worktree that was added to another."""
        return self._own_folder.resolve() != self.common_folder

    def main_branch(self) -> str | None:
        """The branch of the main checkout."""
        # Not `--short`, which gives `heads/main` when a tag has that name.
        return (found := self._answer("symbolic-ref", "-q", "main-worktree/HEAD")) and found.removeprefix("refs/heads/")

    def is_shallow(self) -> bool:
        return (self.common_folder / "shallow").exists()

    def user_name(self) -> str | None:
        return next((value for _, key, value in reversed(self._configuration) if key == "user.name"), None)

    def authorship(self) -> dict[str, str]:
        """The settings that make a commit elsewhere the user's, and signed if they sign here."""
        return {key: value for _, key, value in self._configuration if key in _AUTHORSHIP}

    @property
    def index_file(self) -> Path:
        return self._own_folder / "index"

    def head_folders(self) -> set[Path]:
        """The folders in which something changes when HEAD moves."""
        reference = self._answer("symbolic-ref", "-q", "HEAD")
        return {self._own_folder, *([(self.common_folder / reference).parent] if reference else [])}

    def _refuse_own_setting(self, is_needed: Callable[[str], object]) -> None:
        for key, value in self._own.items():
            if value != self._users.get(key) and is_needed(key):
                raise GitError(f"it would run the repository's own {key}")

    def check_writable(self, paths: Sequence[str]) -> None:
        """Raises if a merge or a commit of these paths is better made by hand."""
        if doing := next((name for file, name in _UNDER_WAY.items() if (self._own_folder / file).exists()), None):
            raise GitError(f"a {doing} is under way")
        # To go on without a filter would store in the clear what should be encrypted.
        listings = (split_nul(self.read("check-attr", "-z", "filter", "--", *batch)) for batch in in_batches(paths))
        filters = {f"filter.{name}" for listing in listings for name in listing[2::3]}
        self._refuse_own_setting(lambda key: key.rpartition(".")[0] in filters)

    def committing(self, paths: Sequence[str]) -> dict[str, str]:
        """The settings for a commit, with the user's own hooks and signer. Raises if it is better made by hand."""
        self.check_writable(paths)
        if self._answer("config", "--type=bool", "commit.gpgSign") == "true":
            self._refuse_own_setting(_SIGNER.fullmatch)
        hooks = Path(self._users.get("core.hookspath", "")).expanduser()
        named = self._own.get("core.hookspath") or self._users.get("core.hookspath")
        in_force = self.top / Path(named).expanduser() if named else self.common_folder / "hooks"
        # The repository's own checking hooks must not be skipped silently either.
        for hook in _CHECKING_HOOKS if in_force != hooks else ():
            if os.access(in_force / hook, os.X_OK):
                raise GitError(f"it would run the repository's own {hook} hook")
        users_hooks = {"core.hooksPath": str(hooks)} if hooks.is_absolute() else {}
        return self._settings | users_hooks


def compare_folders(parent: Path, old: str, new: str) -> bytes:
    """The patch between two folders of text files that lie in no repository, with renames found."""
    options = ("--no-index", "--text", "--find-renames", "--unified=3", "--src-prefix=a/", "--dst-prefix=b/")
    settings = {"diff.suppressBlankEmpty": "false", "core.autocrlf": "false"}
    arguments = ["diff", *options, *DIFF_OPTIONS, old, new]
    environment = {**_READ_ENVIRONMENT, "GIT_CEILING_DIRECTORIES": str(parent.resolve().parent)}
    status, output, complaint = _execute(parent, arguments, settings, environment)
    if status not in (0, 1):
        raise GitError(f"git diff: {complaint}")
    return output


def run_git(
    folder: Path,
    *arguments: str,
    settings: Mapping[str, str] | None = None,
    environment: Mapping[str, str] | None = None,
) -> str:
    """Runs a git command that may write, with git's full configuration unless the arguments override it."""
    environment = {"GIT_LITERAL_PATHSPECS": "1", **(environment or {})}
    if environment.get("GIT_CONFIG_GLOBAL") == os.devnull and git_version() < _GLOBAL_FILE_IN_A_VARIABLE:
        environment |= {"HOME": os.devnull, "XDG_CONFIG_HOME": os.devnull}
    status, output, complaint = _execute(folder, arguments, settings or {}, environment)
    if status:
        raise GitError(f"git {arguments[0]}: {complaint or one_line(os.fsdecode(output)) or f'exit {status}'}")
    return os.fsdecode(output).strip()


def commit_only(paths: Sequence[Path], message: str) -> str:
    """Commits these files, in the checkout that holds them, and leaves all else that is staged as it is."""
    folder, names = next(each for each in paths[-1].parents if each.is_dir()), [str(path) for path in paths]
    run = partial(run_git, folder, settings=Git(folder).committing(names), environment=_READ_ENVIRONMENT)
    run("add", "--", *names)
    run("commit", "--quiet", "--only", "--message", message, "--", *names)
    return run("rev-parse", "--short", "HEAD")
