"""The rules of a dispatch that only a transcript can show to be broken."""

import re
from collections.abc import Iterator, Sequence

from ..activity import CommandOutcome
from ..burn import Dispatch
from ..findings import Finding, info, warning
from ..markdown import Markdown, plain
from ..roles import is_reviewer
from ..transcripts.places import WORKTREE
from ..transcripts.shell import ShellStep, git_call, steps_of
from ..wording import counted, listed, one_line
from .names import dispatch_name

MOST_REVIEWERS = 3
REPLY_CHARACTERS = 8000
# A reviewer that is silent for this long, with no ending on record, has died.
_SILENT_SECONDS = 600

_MANY = r"(?:more than (?:three|3)|[4-9]|[1-9]\d|four|five|six|seven|eight|nine|ten|fourth|4th|fifth|extra|additional)"
_REVIEWERS = re.compile(rf"(?<![\w.]){_MANY} (?:[\w-]+ ){{0,2}}reviewers?\b|reviewer[ -]cap|reviewers\W+{_MANY}\b")
_ASKS = r"(?:ask|request|approv|authori[sz]|want|allow|instruct)\w*"
_ASK = re.compile(rf"\b(?:user|human|owner)(?:['’]s)?[ -](?:\w+ ){{0,2}}{_ASKS}|\b{_ASKS} (?:by|of|from) (?:the )?user")
_NEGATION = re.compile(r"\b(?:no|not|never|none|without|unless|if|until|needs?|requires?|pending)\b|n['’]t\b")


def _oldest_first(dispatches: Sequence[Dispatch]) -> list[Dispatch]:
    return sorted(dispatches, key=lambda dispatch: dispatch.started or 0.0)


def _by_the_lead(dispatches: Sequence[Dispatch]) -> list[Dispatch]:
    known = {dispatch.id for dispatch in dispatches}
    return [dispatch for dispatch in _oldest_first(dispatches) if dispatch.parent not in known]


def workers(dispatches: Sequence[Dispatch]) -> list[Dispatch]:
    """All but the reviewers, oldest first. A subagent has the role of the dispatch that started it."""
    found = [
        dispatch
        for dispatch in _by_the_lead(dispatches)
        if dispatch.started_in == dispatch.id or not is_reviewer(dispatch)
    ]
    for worker in found:
        found += [dispatch for dispatch in dispatches if dispatch.parent == worker.id]
    return _oldest_first(found)


def ended_worker(dispatches: Sequence[Dispatch]) -> Dispatch | None:
    """The worker that the lead dispatched last, if it has ended."""
    own = _by_the_lead(workers(dispatches))
    return own[-1] if own and own[-1].ended else None


def records_ask(review_text: str) -> bool:
    """Whether the prose says that the user asked for more than three reviewers."""
    if "reviewer" not in review_text.lower():
        return False
    prose = "\n".join(line.text for line in Markdown(review_text, loose=True).prose)
    for passage in re.split(r"(?<=[.;!?])\s|\n(?=[^\S\n]*[-*+#\n])", prose):
        sentence = one_line(plain(passage)).lower()[:600]
        if (ask := _ASK.search(sentence)) and _REVIEWERS.search(sentence):
            clause = sentence[sentence.rfind(",", 0, ask.start()) + 1 :].partition(",")[0]
            if not _NEGATION.search(clause):
                return True
    return False


def title_of(dispatch: Dispatch) -> str:
    return dispatch.name or one_line(dispatch.description)[:40] or f"agent {dispatch.id[:8]}"


def _joins(reviewer: Dispatch, earlier: Dispatch) -> bool:
    if reviewer.dispatched_by and reviewer.dispatched_by == earlier.dispatched_by:
        return True
    until = (earlier.last_active or 0.0) + (0 if earlier.ended else _SILENT_SECONDS)
    return reviewer.started is not None and reviewer.started < until


def _rounds(dispatches: Sequence[Dispatch]) -> list[list[Dispatch]]:
    """Reviewers that were sent together or ran together. Those held back until the rest end are a new round."""
    rounds: list[list[Dispatch]] = [[]]
    for dispatch in _by_the_lead(dispatches):
        if not is_reviewer(dispatch):
            rounds.append([])
        elif any(_joins(dispatch, earlier) for earlier in rounds[-1]):
            rounds[-1].append(dispatch)
        else:
            rounds.append([dispatch])
    return rounds


def _forbidden_git(step: ShellStep) -> tuple[str, str | None] | None:
    """The forbidden command that a step is, and the folder that it acts on."""
    words, folder, _ = git_call(step)
    match words:
        case ["stash", "list" | "show" | "create", *_] | [_, "-h" | "--help"]:
            return None
        case ["stash" | "reset" as verb, *_]:
            return f"git {verb}", folder
        case ["checkout", *rest] if "--" in rest or rest == ["."]:
            return "git checkout --", folder
    return None


def _disturbances(worker: Dispatch, tree: str) -> Iterator[str]:
    for command in worker.activity.commands:
        if "git" in command.text and command.outcome is not CommandOutcome.DENIED:
            for name, folder in filter(None, map(_forbidden_git, steps_of(command.text, command.cwd))):
                if folder and f"{folder}/".startswith(f"{tree}/") and not _is_apart(folder.removeprefix(tree)):
                    yield name


def _is_apart(folder: str) -> bool:
    return re.search(r"/\.?worktrees/|^/\.?te?mp/", folder) is not None


def _breaches(dispatches: Sequence[Dispatch]) -> Iterator[tuple[str, str]]:
    for dispatch in _by_the_lead(dispatches):
        if dispatch.name and (valid := dispatch_name(dispatch.name)) != dispatch.name:
            yield "dispatch-name", f"the dispatch name {dispatch.name} is not valid; use {valid}"
        if (length := dispatch.activity.reply_length) >= REPLY_CHARACTERS and not is_reviewer(dispatch):
            limit = f"a reply stays under {REPLY_CHARACTERS:,}"
            yield "reply-length", f"{title_of(dispatch)} replied with {length:,} characters; {limit}"
    for worker in workers(dispatches):
        started = max(worker.activity.subagents, sum(each.parent == worker.id for each in dispatches))
        if started:
            yield "nested-dispatch", f"{title_of(worker)} dispatched {counted(started, 'subagent')}"
        tree = WORKTREE.split(worker.folder)[0] if worker.folder else None
        if tree and (names := list(dict.fromkeys(_disturbances(worker, tree)))):
            yield "shared-tree", f"{title_of(worker)} ran {listed(names)} in the shared tree"


def conduct_findings(
    dispatches: Sequence[Dispatch], *, brief_path: str, recorded_ask: bool, digest_since: float | None
) -> list[Finding]:
    """The findings about how a task was dispatched. `digest_since` is when the brief's digest last can have changed."""
    findings = [warning(code, message, brief_path) for code, message in dict.fromkeys(_breaches(dispatches))]
    if not recorded_ask and (most := max(map(len, _rounds(dispatches)))) > MOST_REVIEWERS:
        message = f"{most} reviewers in one round, and no ask from the user for more than {MOST_REVIEWERS} is recorded"
        findings.append(warning("reviewer-cap", message, brief_path))
    own = _by_the_lead(workers(dispatches))
    earlier = [each for each in own[:-1] if each.dispatched_by is None or each.dispatched_by != own[-1].dispatched_by]
    if earlier and digest_since is not None and digest_since < (earlier[-1].started or 0.0):
        message = f"{title_of(own[-1])} was dispatched with the same rulings as the worker before it; they may be stale"
        findings.append(info("stale-digest", message, brief_path))
    return findings
