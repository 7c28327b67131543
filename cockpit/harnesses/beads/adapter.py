"""Makes a row of the export and of each issue, and hands new reasons for closing to the claims engine."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ... import api
from . import HARNESS, HOME
from .agents import Call, calls_in, with_subagents
from .export import Export, Issue, read_export

Journals = api.Source[Export]
_TAKEN = ("in-progress", "hooked")
_REFRESH = f"run `bd export -o {HOME}/issues.jsonl`"
# Beads exports some seconds after a change, or at the next commit.
_EXPORT_SECONDS = 3600
# An issue is often filed after its work was committed.
_DAY = 86400


class Evidence(NamedTuple):
    # Each issue's status before the recent changes to the export; empty if there were none.
    earlier: dict[str, str]
    # Newest first.
    commits: list[api.Commit]


@lru_cache(maxsize=4)
def _statuses(document: api.Document) -> dict[str, str]:
    return {key: issue.status for key, issue in read_export(document).issues.items()}


def _export_item(source: Journals, calls: Sequence[Call], context: api.ItemContext) -> api.Item:
    issues, findings, newest = source.value or Export({}, (), None)
    state, title, badge = "exported", "Issues as of the last export", ""
    if not issues:
        state = api.UNREADABLE if source.problem or findings else "no-export"
        title = "No issue was read"
        cause = "the export is empty" if source.exists else "there is no export"
        unread = api.warning("no-export", f"{cause}, and beads' database is not read: {_REFRESH}", source.path)
        findings = source.problems or findings or (unread,)
    elif newest := newest or source.modified:
        age = api.age(context.now - newest)
        old = f"{'under 1m' if age == 'now' else age} old"
        badge, note = (
            f"export {old}",
            api.info("export-age", f"the export's latest change is {old}; if need be, {_REFRESH}"),
        )
        if any((source.modified or 0.0) + 60 < call.at < context.now - _EXPORT_SECONDS for call in calls):
            message = f"the export is {old}, and agents have changed issues since: {_REFRESH}"
            note = api.warning("export-stale", message, source.path)
        findings += (note,)
    closed = sum(issue.status == "closed" for issue in issues.values())
    return api.Item(
        key=api.Key(context.root, HARNESS.name, "export", "beads"),
        title=title,
        path=source.path,
        state=state,
        tone=api.Tone.WAITING if issues else api.Tone.ATTENTION,
        progress=api.Progress(done=closed, total=len(issues)) if issues else None,
        findings=findings,
        # Or a repository whose issues are all unknown would look clear.
        need=None if issues else api.Need(urgency=api.Urgency.QUIET, reason=findings[0].message),
        badge=badge,
        idle=True,
        updated=newest,
    )


def _work(
    issue: Issue, path: str, calls: Sequence[Call], commits: Sequence[api.Commit], ledger: api.AgentLedger | None
) -> api.Work:
    visits = [(call.agent.id, call.at) for call in calls]
    visits += [(issue.closed_by, issue.closed or 0.0)] if issue.closed_by else []
    work = api.Work(visits=tuple(visits), is_done=issue.status == "closed", goes_on=True, queues_when_stopped=True)
    if not (work.is_done and issue.reason):
        return work
    closed = max((call.at for call in calls if call.closes), default=issue.closed)
    began = min(issue.created or 0.0, (closed or 0.0) - _DAY)
    since = next((commit.id for commit in commits if commit.at < began), api.EVER)
    # On one line, so that each claim points at the issue's own line of the export.
    reason = " ".join(f"{line.rstrip('. ')}." for line in map(api.without_bullet, issue.reason.split("\n")) if line)
    witnesses = with_subagents({agent for agent, _ in visits}, ledger)
    return work._replace(words=(api.Words(path, reason, issue.line, written=closed),), since=since, witnesses=witnesses)


def _last_change(issue: Issue, source: Journals, was: str | None, context: api.ItemContext) -> float | None:
    """A closed issue dates from its closing, or from the export that first showed that, if it is among the latest."""
    if issue.status != "closed":
        return issue.updated or source.modified
    closed, newest = issue.closed or issue.updated or 0.0, (source.value and source.value.newest) or 0.0
    is_news = was not in (None, "closed") and context.is_recent(context.now - newest + closed)
    return source.modified if is_news and not context.is_recent(closed) else closed or None


def _issue_item(
    issue: Issue, source: Journals, calls: Sequence[Call], evidence: Evidence | None, context: api.ItemContext
) -> api.Item:
    earlier = evidence.earlier if evidence else {}
    changed = _last_change(issue, source, earlier.get(issue.id), context)
    updated = max(filter(None, [changed, *(call.at for call in calls)]), default=None)
    is_recent, state = context.is_recent(updated), issue.status
    state = "idle" if state in _TAKEN and not is_recent else state
    asks = issue.for_a_person and is_recent and state != "deferred"
    return api.Item(
        key=api.Key(context.root, HARNESS.name, "issue", issue.id),
        title=issue.title or issue.id,
        path=source.path,
        state=state,
        tone=api.Tone.GOOD if state == "closed" else api.Tone.BUSY if state in _TAKEN else api.Tone.WAITING,
        detail=issue,
        parent=api.Key(context.root, HARNESS.name, "export", "beads"),
        need=api.Need(urgency=api.Urgency.BLOCKED, reason="is marked as needing a person") if asks else None,
        progress=issue.parts,
        # Every worktree has a copy of the export. An issue gets a row there only if it has a journal.
        journals=source.journal("Export") if earlier and earlier.get(issue.id) != issue.status else (),
        finished=state == "closed",
        # An epic is worked on through its parts.
        idle=state not in _TAKEN or bool(issue.parts),
        updated=updated,
        work=_work(issue, source.path, calls, evidence.commits, context.ledger) if evidence and is_recent else None,
    )


class BeadsAdapter(api.Adapter[Journals, Evidence]):
    def read(self, files: api.Files, previous: Journals | None) -> Journals:
        current = files.load(f"{HOME}/issues.jsonl", read_export)
        older = current if current.exists else files.load(f"{HOME}/beads.jsonl", read_export)
        return older if older.exists else current

    def gather(self, journals: Journals, context: api.EvidenceContext) -> Evidence:
        git = context.git
        if not (git and git.commit_id("HEAD")):
            return Evidence({}, [])
        history = api.journal_histories(context, {HOME: [journals]})[HOME]
        earlier = {key: status for old in history.earlier for key, status in _statuses(old).items()}
        return Evidence(earlier, api.log_of(git, "--first-parent", "-1000", "HEAD"))

    def items(self, journals: Journals, evidence: Evidence | None, context: api.ItemContext) -> Iterator[api.Item]:
        calls, calls_of = list(calls_in(context)), defaultdict[str, list[Call]](list)
        for call in calls:
            for word in call.words:
                calls_of[word].append(call)
        yield _export_item(journals, calls, context)
        issues = journals.value.issues.values() if journals.value else ()
        for issue in sorted(issues, key=lambda each: (each.status not in _TAKEN, each.priority or 0)):
            # `bd` takes an id without its prefix too.
            own = calls_of.get(issue.id) or calls_of.get(issue.id.rpartition("-")[2], [])
            yield _issue_item(issue, journals, own, evidence, context)

    def views(self, item: api.Item) -> "Sequence[api.View]":
        from .view import OVERVIEW

        return (OVERVIEW,) if isinstance(item.detail, Issue) else ()


ADAPTER = BeadsAdapter()
