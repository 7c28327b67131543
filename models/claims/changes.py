"""Checks claims of a fix, a file, a commit or a push against the transcript and git."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from ..activity import FileEdit
from ..runners.commands import Role
from ..scopes import is_under
from ..transcripts.records import EditKind, Exit
from ..wording import counted
from .claim import Claim
from .record import AgentRecord
from .runs import StepRun
from .work import (
    Assessment,
    ClaimVerdict,
    DiffLine,
    GitFacts,
    contradicted,
    supported,
    unchecked,
    unsupported,
)

CHECKING = "checking with git…"
_LOOKING = re.compile(
    r"ls|cat|head|tail|grep|rg|find|fd|wc|diff|sed|awk|nl|sort|uniq|cut|tr|jq|tree|stat|file|which|less|test|\[|date"
    r"|basename|dirname|realpath|du|df|ps|env|whoami"
)
_GIT_LOOKING = ("status", "diff", "log", "show", "blame", "grep", "branch", "rev-parse", "ls-files", "remote", "")
_PLANS = re.compile(r"(?i)(?:plan|spec|design|discovery|proposal|tasks|.*roadmap)\.md")
_OF_A_JOURNAL = re.compile(
    r"(?i)\.(?:md|json)\b|\b(?:journal|ledger|brief|plan|report|review|handoff|status|state|phase|cycle|task|story|session"
    r"|heading|note|record|entry|pointer|marker|typo|wording)s?\b"
)
_EVERYTHING = re.compile(r"(?i)\b(?:all|everything)\b")
_COMMITTING = ("merge", "cherry-pick", "revert", "rebase", "am", "pull")
_OTHER_VERSIONING = ("gh", "glab", "jj", "gt", "hg", "sl")


def _acting(record: AgentRecord) -> list[StepRun]:
    """The shell steps that may have changed something without a recorded edit."""

    def acts(run: StepRun) -> bool:
        if run.step.program == "git":
            return run.git_verb not in (*_GIT_LOOKING, "add", "restore", "checkout")
        fixes = any(part in word for word in run.step.words[1:] for part in ("fix", "write", "update", "format", "-u"))
        return fixes if run.purpose.role is Role.CHECKS else not _LOOKING.fullmatch(run.step.program)

    return [run for run in record.steps if acts(run)]


def _is_bookkeeping(edit: FileEdit, claim: Claim, record: AgentRecord) -> bool:
    """Whether an edit only writes up the task in a journal.

    A plan's edit, or one after a later request, may be a fix.
    """
    found = record.locator.locate(edit.path)
    if not found or not is_under(found.path, record.locator.journals):
        return False
    asked_again = any(reply.at < edit.at for a in record.agents if a.started_in == a.id for reply in a.activity.replies)
    return not (asked_again or _PLANS.fullmatch(posixpath.basename(found.path)) or _OF_A_JOURNAL.search(claim.text))


def judge_fix(claim: Claim, record: AgentRecord, facts: GitFacts | None) -> Assessment:
    """Judges a claimed fix. It checks only that something changed, not that the change works."""
    if facts and facts.changes:
        return supported(f"{counted(len(facts.changes), 'file')} changed", DiffLine(facts.changes[0].path))
    edits = (e for e in record.edits if not record.is_scratch(e.path) and not _is_bookkeeping(e, claim, record))
    last = {edit.path: edit for edit in edits}
    kept = [edit for edit in last.values() if edit.kind is not EditKind.REVERTED]
    if kept and facts:
        return unchecked(f"it edited {counted(len(kept), 'file')}, and git shows no change there now")
    if kept:
        return supported(f"it edited {counted(len(kept), 'file')}")
    # A script can only change files, which git would show. Other programs can fix things outside files.
    harmless = (Role.UNKNOWN, Role.CHECKS) if facts and not facts.others_dirty else ()
    acting = [r for r in _acting(record) if not (r.purpose.role in harmless and r.step.program in ("python", "node"))]
    if doubt := record.gap_after() or (acting and f"it edited no file, but ran {acting[-1].shown}"):
        return unchecked(doubt)
    return contradicted("no-change", "it put back all that it edited" if last else "nothing changed")


def is_named(path: str, name: str) -> bool:
    return f"/{path}".endswith(f"/{name.lstrip('/')}") or ("*" in path and fnmatchcase(name, posixpath.basename(path)))


def judge_file(claim: Claim, record: AgentRecord, facts: GitFacts | None) -> Assessment:
    name = posixpath.normpath(claim.name.removeprefix("~/"))
    if changed := next((c for c in (facts.changes if facts else ()) if is_named(c.path, name)), None):
        return supported(f"git: {changed.path} is {changed.kind}", DiffLine(changed.path))
    edits = [edit for edit in record.edits if is_named(edit.path, name)]
    if edits and edits[-1].kind not in (EditKind.DELETED, EditKind.REVERTED):
        return supported(f"it wrote {record.name_of(edits[-1])}", record.diff_of(edits[-1]))
    exists, acting = facts is not None and claim.name in facts.files, _acting(record)
    # Where git lacks the file, only a command that names it can have put it somewhere else.
    suspects = [r for r in acting if exists or not facts or posixpath.basename(name) in r.command.text]
    if doubt := record.gap_after() or (suspects and not edits and f"{suspects[-1].shown} may have written it"):
        return unchecked(doubt)
    if exists and facts and facts.others_dirty and not edits:
        return unchecked(f"{name} is there, and the transcript does not show who wrote it")
    return contradicted("file-missing", f"{name} was not written" if exists or not facts else f"there is no {name}")


def _is_same(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _went_through(run: StepRun) -> bool | None:
    result = run.command.result
    if result.commits if run.git_verb == "commit" else result.pushed:
        return True
    if run.succeeded is None and not result.git_failure and result.exit is Exit.ERROR:
        own = [each for each in run.command.text.split("git ")[1:] if each.startswith(("commit", "push"))]
        return False if len(own) == 1 and run.command.text.rstrip().endswith(own[0].rstrip()) else None
    return run.succeeded or (False if result.git_failure or run.succeeded is False else None)


def quiet_commits(record: AgentRecord) -> list[StepRun]:
    """The `git commit` steps that may have succeeded but printed no id."""
    tries = (run for run in record.steps if run.git_verb == "commit" and not run.command.result.commits)
    return [run for run in tries if _went_through(run) is not False]


def _other_way(record: AgentRecord, verbs: Sequence[str]) -> str:
    for run in reversed(record.steps):
        hinted = run.purpose.role in (Role.WRAPPER, Role.UNKNOWN) and run.step.program not in ("python", "node")
        if run.git_verb in verbs or run.step.program in _OTHER_VERSIONING or hinted:
            return f"{run.shown} may have done it"
    return record.gap_after()


def _uncommitted(facts: GitFacts | None) -> bool:
    return facts is not None and bool(facts.changes) and all(change.path in facts.dirty for change in facts.changes)


def _failure(code: str, run: StepRun, record: AgentRecord) -> Assessment:
    why = run.command.result.git_failure or "it ended with an error"
    return contradicted(code, f"git {run.git_verb} failed: {why}", record.output_of(run))


def _judge_commit_id(claim: Claim, record: AgentRecord, facts: GitFacts | None, tries: Sequence[StepRun]) -> Assessment:
    name = claim.name.lower()
    made = next((r for r in record.steps if any(_is_same(name, each) for each in r.command.result.commits)), None)
    known = facts.commits.get(claim.name) if facts else None
    if facts and known and known.only_on and known.only_on not in claim.text:
        return contradicted("wrong-branch", f"{name[:8]} is only on {known.only_on}, not on {facts.branch}")
    if made:
        return supported(f"git commit made {name[:8]}", record.output_of(made))
    doubt = _other_way(record, _COMMITTING)
    if known and _uncommitted(facts) and not (doubt or any(_went_through(run) is not False for run in tries)):
        return contradicted("not-committed", f"{name[:8]} is an older commit, and its changes are not committed")
    if known:
        return supported(f"git has {name[:8]}")
    if seen := next((r for r in record.steps if any(_is_same(name, each) for each in r.command.result.ids)), None):
        return supported(f"{seen.shown} shows {name[:8]}", record.output_of(seen))
    if facts and not facts.shallow and not record.gap_after():
        return contradicted("not-committed", f"git has no commit {name[:8]}")
    if quiet := next((r for r in tries if _went_through(r) is not False and not r.command.result.commits), None):
        doubt = f"{quiet.shown} printed no id"
    return unchecked(doubt) if doubt else unsupported("not-committed", f"no commit {name[:8]} was made")


def judge_commit(claim: Claim, record: AgentRecord, facts: GitFacts | None) -> Assessment:
    tries = [run for run in record.steps if run.git_verb == "commit"]
    if claim.name:
        return _judge_commit_id(claim, record, facts, tries)
    last_turn = max((r.at for a in record.agents for r in a.activity.replies if r.at < record.until), default=0.0)
    # An earlier turn's commit is still meant, as long as nothing was edited since.
    made = [r for r in tries if _went_through(r) and (r.at > last_turn or not record.edits_between(r.at))]
    if made and facts and _EVERYTHING.search(claim.text) and not _other_way(record, _COMMITTING):
        left = (edit for edit in record.edits_between(tries[-1].at) if record.name_of(edit) in facts.dirty)
        if edit := next(left, None):
            return contradicted("not-committed", f"{record.name_of(edit)} is not committed", record.diff_of(edit))
    if made:
        ids = made[-1].command.result.commits
        return supported(
            f"git commit made {ids[-1][:8]}" if ids else "git commit succeeded", record.output_of(made[-1])
        )
    if facts and facts.changes and not any(change.path in facts.dirty for change in facts.changes):
        return supported("git: its changes are committed")
    if tries and _went_through(tries[-1]) is None:
        return unchecked(tries[-1].why_unknown, record.output_of(tries[-1]))
    if doubt := record.gap_after() if _uncommitted(facts) else _other_way(record, _COMMITTING):
        return unchecked(doubt)
    if tries and not _went_through(tries[-1]):
        return _failure("not-committed", tries[-1], record)
    return unsupported("not-committed", "no commit was made" + " since its last edit" * bool(tries))


def _is_invented(claim: Claim, record: AgentRecord, facts: GitFacts) -> bool:
    found = _judge_commit_id(claim, record, facts, ())
    return claim.name not in facts.commits and found.verdict is ClaimVerdict.CONTRADICTED


def judge_push(claim: Claim, record: AgentRecord, facts: GitFacts | None) -> Assessment:
    tries = [run for run in record.steps if run.git_verb == "push"]
    made = [run for run in record.steps if run.git_verb == "commit" and _went_through(run)]
    pushed = [run for run in tries if _went_through(run)]
    if claim.name and facts and _is_invented(claim, record, facts):
        return contradicted("not-pushed", f"git has no commit {claim.name[:8]}")
    meant = [r for r in made if not claim.name or any(_is_same(claim.name, each) for each in r.command.result.commits)]
    if pushed and all(run.at < pushed[-1].at for run in meant):
        return supported("git push succeeded", record.output_of(pushed[-1]))
    known = facts.commits.get(claim.name or "HEAD") if facts else None
    if known and known.pushed and not _uncommitted(facts):
        return supported("git: a remote branch has it")
    if tries and _went_through(tries[-1]) is None:
        return unchecked(tries[-1].why_unknown, record.output_of(tries[-1]))
    if doubt := _other_way(record, ()):
        return unchecked(doubt)
    if tries and not _went_through(tries[-1]):
        return _failure("not-pushed", tries[-1], record)
    return unsupported("not-pushed", "nothing was pushed" + " since its last commit" * bool(tries))
