"""What GitHub's `gh` says of remote runs: one summary for each job or run, in its latest state."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from ...wording import clean
from ..names import check_named
from ..reading import Found, OutputReader, lines
from ..summary import Status, Summary

_STATES = {
    **dict.fromkeys(("pass", "success", "✓"), Status.PASSED),
    **dict.fromkeys(
        ("fail", "failure", "error", "timed_out", "startup_failure", "cancel", "cancelled", "x"), Status.FAILED
    ),
    **dict.fromkeys(
        ("pending", "queued", "in_progress", "waiting", "requested", "expected", "action_required", "*"), Status.PENDING
    ),
    **dict.fromkeys(("skipping", "skipped", "neutral", "-"), Status.EMPTY),
}
_CHECK = r"(?P<name>.+?) (?P<state>pass|fail|pending|skipping) (?:0|\d[\dhms]*s)(?: https?://.*)?"
_JOB = r"(?P<state>[✓X*-]) (?P<name>.+?)(?: in \d[\dhms]*)? \(ID \d{1,20}\)"
_RUN = r"(?P<state>[✓X*-]) \S+ (?P<name>.+?)(?: \S*#\d+)? · \d{5,20}"
_ENDED = r"(?:[✓X] )?Run (?P<name>.+?) \(\d{1,20}\) (?:has already )?completed with '(?P<state>\w+)'"
_LINES = tuple(map(lines, (_CHECK, _JOB, _RUN, _ENDED)))
# Titles hold spaces, so this one is read with its tabs.
_LISTED = re.compile(r"^(\w+)\t(\w*)\t[^\t\n]*\t([^\t\n]*)\t[^\t\n]*\t\w+\t\d{5,20}\t", re.MULTILINE)
_JSON_START = re.compile(r"^[\[{](?=\s{0,40}[\"{])", re.MULTILINE)
_MOST_DOCUMENTS, _DEEPEST = 40, 5


def _summary(name: str, state: str) -> Summary | None:
    status = _STATES.get(state.lower())
    words = "skipped" if status is Status.EMPTY else status
    return Summary(check_named(name), "ci", status, f"{clean(name[:100])} {words}") if status else None


def _printed(text: str) -> Found:
    """The last state printed for each job, since `--watch` draws the whole list again and again."""
    matches = sorted((match for pattern in _LINES for match in pattern.finditer(text)), key=lambda each: each.end())
    for name, match in {match["name"]: match for match in matches}.items():
        if summary := _summary(name, match["state"]):
            yield match.end(), summary


def _states(value: object, depth: int) -> Iterator[tuple[str, str, bool]]:
    """Each (name, state, whether it is a whole run) in JSON output. A job's steps are left out."""
    if isinstance(value, dict):
        texts = {key: each for key, each in value.items() if isinstance(each, str)}
        name = texts.get("name") or texts.get("context") or texts.get("workflowName")
        state = texts.get("conclusion") or texts.get("bucket") or texts.get("state") or texts.get("status")
        named_state = name and texts.get("state", "").isupper()
        if state and ("conclusion" in value or "bucket" in value or named_state):
            yield name or "the run", state, "__typename" not in value and "bucket" not in value
        value = [each for key, each in value.items() if key != "steps"]
    if isinstance(value, list) and depth:
        for each in value:
            yield from _states(each, depth - 1)


def listed_in(output: str) -> list[Summary]:
    """The summaries in the raw output of `gh run list` or `--json`. Runs are listed newest first."""
    latest: dict[str, str] = {}
    if "\t" in output:
        latest = {name: ending or state for state, ending, name in reversed(_LISTED.findall(output))}
    if '"conclusion"' in output or '"bucket"' in output or '"state"' in output:
        for start in islice(_JSON_START.finditer(output), _MOST_DOCUMENTS):
            try:
                document, _ = json.JSONDecoder().raw_decode(output, start.start())
            except (ValueError, RecursionError):
                continue
            found: dict[str, str] = {}
            for name, state, is_run in _states(document, _DEEPEST):
                if not (is_run and name in found):
                    found[name] = state
            latest |= found
    return [summary for name, state in latest.items() if (summary := _summary(name, state))]


READERS = (
    OutputReader(("\tpass\t", "\tfail\t", "\tpending\t", "\tskipping\t", "(ID ", " · ", "completed with '"), _printed),
)
