"""Asking git. A read takes no lock, and no call runs anything that the repository's own configuration names."""

import os
import posixpath
import re
import selectors
import shutil
import subprocess
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO

from ...models.errors import BadInput
from ...models.wording import one_line
from .files import MOST_BYTES

TIME_LIMIT = 60
# The first whose `rev-parse` knows `--end-of-options`.
OLDEST_GIT = (2, 30)
_SETTINGS_IN_VARIABLES, _GLOBAL_FILE_IN_A_VARIABLE = (2, 31), (2, 32)
_ARGUMENTS_PER_CALL = 500
_MOST_BYTES_KEPT = 2**20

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
SUBMODULE_MODE = "160000"
# For every diff. A submodule's working tree has a configuration of its own, so only a `Git` of its own enters it.
DIFF_OPTIONS = ("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty")


class GitError(BadInput):
    """Git cannot answer. What depends on it is "cannot check", never a pass."""


@cache
def _version_of(program: str) -> tuple[int, ...]:
    """Also tries it out: importing GitPython runs `git version` with no time limit, and raises if that fails."""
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
    """Raises `GitError` unless there is a git that works and is new enough."""
    if (program := shutil.which("git")) is None:
        raise GitError("git is not installed")
    if (version := _version_of(program)) < OLDEST_GIT:
        raise GitError(f"git {dotted(version)} is too old (the cockpit needs {dotted(OLDEST_GIT)} or newer)")
    return version


def _passing(settings: Mapping[str, str], version: tuple[int, ...]) -> tuple[list[str], dict[str, str]]:
    """The options and variables that put settings in force. Every git obeys `-c`, but it ends a name at any `=`."""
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


def _outcome(process: subprocess.Popen[bytes]) -> tuple[int, bytes, bytes]:
    """Raises `TimeoutError`. GitPython's own limit starts a thread for each call, and `communicate`'s polls."""
    assert process.stdout and process.stderr
    deadline = time.monotonic() + TIME_LIMIT
    output, complaint = list[bytes](), list[bytes]()
    with process, selectors.PollSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, output)
        pipes.register(process.stderr, selectors.EVENT_READ, complaint)
        try:
            while pipes.get_map():
                if (left := deadline - time.monotonic()) <= 0:
                    raise TimeoutError
                for pipe, _ in pipes.select(left):
                    pipe.data.append(chunk := os.read(pipe.fd, 65536))
                    if not chunk:
                        pipes.unregister(pipe.fd)
        except BaseException:
            from .processes import kill_with_children  # slow to import

            kill_with_children(process.pid)
            raise
    return process.returncode, b"".join(output), b"".join(complaint)


def _execute(
    folder: Path,
    arguments: Sequence[str],
    settings: Mapping[str, str],
    environment: Mapping[str, str] = _READ_ENVIRONMENT,
    given: BinaryIO | None = None,
) -> tuple[int, bytes, str]:
    options, variables = _passing(settings, git_version())
    if not folder.is_dir():
        raise GitError(f"{folder} is gone")
    import git  # slow to import

    try:
        command, variables = ["git", *options, *arguments], {**environment, **variables}
        running = git.Git(folder).execute(command, istream=given, env=variables, as_process=True)
        assert running.proc
        status, output, complaint = _outcome(running.proc)
    except TimeoutError:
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
    return [os.fsdecode(part) for part in output.split(b"\0")[:-1]]


def in_batches(arguments: Iterable[str]) -> Iterator[list[str]]:
    """Sorted, and few enough at a time for a command line."""
    ordered = sorted(arguments)
    return (ordered[start : start + _ARGUMENTS_PER_CALL] for start in range(0, len(ordered), _ARGUMENTS_PER_CALL))


class Git:
    """One look at the repository around a root. Open a new one for each look: its configuration may change."""

    def __init__(self, root: Path) -> None:
        """Raises `GitError` when there is no git or no repository."""
        # None until the configuration is read, where they would pass for the user's. Reading it runs nothing.
        self._settings: dict[str, str] = {}
        self._answers: dict[tuple[str, ...], str | None] = {}
        arguments = ["rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-prefix"]
        status, output, complaint = _ask(root, arguments, self._settings)
        if status:
            raise GitError("not a git repository" if "not a git repository" in complaint else f"git: {complaint}")
        top, own_folder, common_folder, self._prefix = os.fsdecode(output).split("\n")[:4]
        self.top = Path(top)
        self._own_folder, self._common_folder = Path(own_folder), (root / common_folder).resolve()
        self._configuration = self._read_configuration()
        self._users = {key: value for scope, key, value in self._configuration if scope not in _OWN_SCOPES}
        self._own = {key: value for scope, key, value in self._configuration if scope in _OWN_SCOPES}
        self._settings = _READ_SETTINGS | self._filters_switched_off()

    def _read_configuration(self) -> list[tuple[str, str, str]]:
        parts = split_nul(self.read("config", "--list", "--show-scope", "-z"))
        return [(scope, *entry.partition("\n")[::2]) for scope, entry in zip(parts[::2], parts[1::2], strict=True)]

    def _filters_switched_off(self) -> dict[str, str]:
        """The repository's own filters give way to the user's (LFS), or to none."""
        users, drivers = self._users, {key.rpartition(".")[0] for key in self._own if key.startswith("filter.")}
        off = {"clean": "", "smudge": "", "process": "", "required": "false"}
        return {f"{driver}.{name}": users.get(f"{driver}.{name}", off[name]) for driver in drivers for name in off}

    def read(self, *arguments: str) -> bytes:
        """The output of a command that changes nothing, run at the top of the working tree."""
        status, output, complaint = _ask(self.top, arguments, self._settings)
        if status:
            raise GitError(f"git {arguments[0]}: {complaint or f'exit {status}'}")
        return output

    def _answer(self, *arguments: str) -> str | None:
        """Many checks ask the same of HEAD and the trunk, and one look has one answer."""
        if arguments not in self._answers:
            status, output, _ = _ask(self.top, arguments, self._settings)
            self._answers[arguments] = None if status else os.fsdecode(output).strip()
        return self._answers[arguments]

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
        """The same, without those past the limit."""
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
        """The paths are relative to the top."""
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
        return self._answer("merge-base", "--is-ancestor", "--end-of-options", older, newer) is not None

    def merge_base(self, one: str, other: str) -> str | None:
        return self._answer("merge-base", "--end-of-options", one, other)

    def branch(self) -> str | None:
        """The branch, or the short id of a detached HEAD."""
        return self._answer("symbolic-ref", "--short", "-q", "HEAD") or self._answer("rev-parse", "--short", "HEAD")

    @property
    def is_linked(self) -> bool:
        """Whether this checkout is a worktree that was added to another."""
        return self._own_folder.resolve() != self._common_folder

    def main_branch(self) -> str | None:
        """The branch of the main checkout."""
        return self._answer("symbolic-ref", "--short", "-q", "main-worktree/HEAD")

    def is_shallow(self) -> bool:
        return (self._common_folder / "shallow").exists()

    def user_name(self) -> str | None:
        return next((value for _, key, value in reversed(self._configuration) if key == "user.name"), None)

    def head_folders(self) -> set[Path]:
        """The folders in which something changes when HEAD moves."""
        reference = self._answer("symbolic-ref", "-q", "HEAD")
        return {self._own_folder, *([(self._common_folder / reference).parent] if reference else [])}

    def committing(self, paths: Sequence[str]) -> dict[str, str]:
        """The settings for a commit, with the user's own hooks and signer. Raises if it is better made by hand."""
        if doing := next((name for file, name in _UNDER_WAY.items() if (self._own_folder / file).exists()), None):
            raise GitError(f"a {doing} is under way")
        # To go on without these would commit unsigned what should be signed, or in the clear what should be encrypted.
        foreign = [key for key, value in self._own.items() if value != self._users.get(key)]
        filters = {f"filter.{name}" for name in split_nul(self.read("check-attr", "-z", "filter", "--", *paths))[2::3]}
        signs = self._answer("config", "--type=bool", "commit.gpgSign") == "true"
        for key in foreign:
            if key.rpartition(".")[0] in filters or (signs and _SIGNER.fullmatch(key)):
                raise GitError(f"it would run the repository's own {key}")
        hooks = Path(self._users.get("core.hookspath", "")).expanduser()
        named = self._own.get("core.hookspath") or self._users.get("core.hookspath")
        in_force = self.top / Path(named).expanduser() if named else self._common_folder / "hooks"
        # Nor may its checks be passed by in silence.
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
    """A command that writes, with all that is configured, unless `settings` or `environment` say otherwise."""
    environment = {"GIT_LITERAL_PATHSPECS": "1", **(environment or {})}
    if environment.get("GIT_CONFIG_GLOBAL") == os.devnull and git_version() < _GLOBAL_FILE_IN_A_VARIABLE:
        environment |= {"HOME": os.devnull, "XDG_CONFIG_HOME": os.devnull}
    status, output, complaint = _execute(folder, arguments, settings or {}, environment)
    if status:
        raise GitError(f"git {arguments[0]}: {complaint or one_line(os.fsdecode(output)) or f'exit {status}'}")
    return os.fsdecode(output).strip()


def commit_only(paths: Sequence[Path], message: str) -> str:
    """Commits these files, in the checkout that holds them, and leaves all else that is staged as it is."""
    folder, names = paths[-1].parent, [str(path) for path in paths]
    run = partial(run_git, folder, settings=Git(folder).committing(names), environment=_READ_ENVIRONMENT)
    run("add", "--", *names)
    run("commit", "--quiet", "--only", "--message", message, "--", *names)
    return run("rev-parse", "--short", "HEAD")
