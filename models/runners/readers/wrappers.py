"""What hook managers, task runners and the shell say of the commands that they start."""

from bisect import bisect

from ...wording import clean
from ..names import check_named
from ..reading import Found, Match, OutputReader, lines
from ..summary import Status, Summary

_HOOK = lines(r"(?P<name>[^.\n].{0,99}?)(?<!\.)\.{3,}+(?P<verdict>Passed|Failed)")
_LEFTHOOK = lines(r"(?P<mark>✔️?|✓|🥊|✗) (?P<name>[^\n·(]+?)(?::.*| \([\d.]+ seconds\)| · [\d.]+\S{1,2})?")
_LEFTHOOK_SUMMARY = lines(r"summary: \(done in .*|[✓✗] \d+ (?:passed|failed) · .*")

# Each names the target in its group, where the line has one.
_FAILURES = {
    "make": r"g?make(?:\[\d+\])?: \*\*\* \[(?:\S+:\d+: )?([^\]\n]+)\] (?:Error \d+|Terminated|Killed|Interrupt)",
    "just": r"error: [Rr]ecipe `([^`\n]+)` failed .*",
    "task": r'task: Failed to run task "([^"\n]+)".*',
    "mise": r"\[([^\]\n]+)\] ERROR task failed",
    "bun": r'error: script "([^"\n]+)" (?:exited with code|was terminated) .*',
    "npm": r"npm (?:error|ERR!) (?:Lifecycle script `([^`\n]+)` failed.*|(Test) failed\..*"
    r"|Failed at the \S+ (\S+) script.*)",
    "pnpm": r"\[?ELIFECYCLE\]? (?:(Test) failed|Command failed).*"
    r"|\[?(?:ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|ERROR)\]? \S+@\S* (\S+): `.*",
    "yarn": r"error Command failed with exit code \d+\.",
    "turbo": r"Failed: [^\s#]+#([\w:-]+).*|ERROR run failed: command .*",
    "nx": r"NX (?:Running|Ran) targets? (\S+) for .* failed",
    "tox": r"([\w.-]+): FAIL code -?\d+ .*|evaluation failed :\( .*",
    "nox": r"nox > Session (\S+) failed.*",
    "composer": r"Script .* handling the (\S+) event returned with error code \d+",
    "husky": r"husky - \S+ (?:script failed|hook exited with code) .*",
}
_FAILURE_LINES = {tool: lines(pattern) for tool, pattern in _FAILURES.items()}
_FAILURE_HINTS = (
    "***",
    "ecipe `",
    "Failed",
    "task failed",
    "error: script",
    "npm ",
    "ELIFECYCLE",
    "ERR_PNPM",
    "ERROR ",
    "Command failed",
    "NX ",
    "FAIL code",
    "failed :(",
    "nox > ",
    "error code",
    "husky - ",
)
_SCRIPT_STARTS = lines(r"> \S+@\S* (\S+)(?: \S.*)?")

_NO_TARGET = {
    "make": r"g?make(?:\[\d+\])?: \*\*\* No rule to make target [`']([^'\n]+)'\. Stop\.",
    "just": r"error: [Jj]ustfile does not contain recipes? `([^`\n]+)`.*",
    "task": r'task: Task "([^"\n]+)" does not exist',
    "mise": r"mise ERROR no task (\S+) found.*",
    "npm": r'npm (?:error|ERR!) [Mm]issing script: "?([^"\s]+)"?',
    "pnpm": r"\[?ERR_PNPM_NO_SCRIPT\]? Missing script: (\S+)"
    r'|\[?ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\]? Command "(\S+)" not found',
    "yarn": r'error Command "(\S+)" not found\.|Usage Error: Couldn.t find a script named "(\S+)"\.',
    "bun": r'error: Script not found "(\S+)"',
}
_NO_TARGET_LINES = {tool: lines(pattern) for tool, pattern in _NO_TARGET.items()}
_NO_PROGRAM = lines(
    r"(?:\S+ ){0,3}command not found: (\S+)|(?:\S+: )(?:(?:line )?\d+: )?(\S+): (?:command )?not found"
    r"|(?:\S*sh: (?:line \d+: )?|g?make(?:\[\d+\])?: |env: )['‘]?([^\s'’]+)['’]?: No such file or directory"
    r"|\S*python[\d.]*: No module named (\S+)|ModuleNotFoundError: No module named '(pytest)'"
    r"|error: Failed to spawn: `(\S+)`|error: no such command: `(\S+)`|(\S+): command not found"
)


def _name(match: Match) -> str:
    return clean(next(filter(None, match.groups()), ""))


def _hook(name: str, passed: bool) -> Summary:
    status = Status.PASSED if passed else Status.FAILED
    return Summary(check_named(name), "hook", status, f"{clean(name.strip())} {status}")


def _pre_commit(text: str) -> Found:
    for match in _HOOK.finditer(text):
        yield match.end(), _hook(match["name"], match["verdict"] == "Passed")


def _lefthook(text: str) -> Found:
    """Reads lefthook's results. Any tool may print a tick, so only those right under its summary count."""
    for heading in _LEFTHOOK_SUMMARY.finditer(text):
        at = heading.end()
        while (match := _LEFTHOOK.match(text, at)) and not _LEFTHOOK_SUMMARY.match(text, at):
            at = match.end()
            yield at, _hook(match["name"], match["mark"] not in ("🥊", "✗"))


def _failures(text: str) -> Found:
    scripts = [(match.end(), _name(match)) for match in _SCRIPT_STARTS.finditer(text)]
    for tool, pattern in _FAILURE_LINES.items():
        for match in pattern.finditer(text):
            name = _name(match)
            # pnpm names the script only when it starts it.
            if not name and tool == "pnpm" and (at := bisect(scripts, (match.end(), ""))):
                name = scripts[at - 1][1]
            yield match.end(), Summary(check_named(name), tool, Status.FAILED, f"{name or 'a command'} failed")


def _missing(text: str) -> Found:
    for tool, pattern in _NO_TARGET_LINES.items():
        for match in pattern.finditer(text):
            name = _name(match)
            yield match.end(), Summary(check_named(name), tool, Status.MISSING, f"{name} is not defined")
    for match in _NO_PROGRAM.finditer(text):
        program = _name(match).rpartition("/")[2]
        yield match.end(), Summary(None, program, Status.MISSING, f"{program} was not found")


def is_echo(summary: Summary) -> bool:
    """Whether the summary is only a wrapper reporting that some tool failed."""
    return summary.status is Status.FAILED and summary.tool in _FAILURES


READERS = (
    OutputReader(("..Passed", "..Failed"), _pre_commit),
    OutputReader(("summary: (done", " · "), _lefthook),
    OutputReader(_FAILURE_HINTS, _failures),
    OutputReader(
        (
            "not found",
            "No rule to",
            "not contain",
            "not exist",
            "no task",
            "issing script",
            "script named",
            "No such file",
            "No module named",
            "to spawn",
            "no such command",
        ),
        _missing,
    ),
)
