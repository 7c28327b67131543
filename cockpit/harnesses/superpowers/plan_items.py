"""A plan with no ledger as a row, with the claims that its new ticks make. On the public names alone."""

from functools import lru_cache

from pydantic import InstanceOf

from ...api import (
    Claim,
    ClaimKind,
    Detail,
    Document,
    EvidenceContext,
    Git,
    GitError,
    Item,
    ItemContext,
    Key,
    Progress,
    Source,
    Tone,
    Unreadable,
    Words,
    Work,
    info,
    unreadable_item,
)
from . import HARNESS
from .plans import Checklist, read_checklist

KIND = "plan"


class ChecklistDetail(Detail):
    path: str
    checklist: InstanceOf[Checklist]

    def public(self) -> dict[str, object]:
        tasks = [
            {"id": t.id, "state": "complete" if t.done else "in-progress" if t.ticked else "pending", "reviewed": False}
            for t in self.checklist.tasks
        ]
        return {"plan": self.path, "tasks": tasks, "deferred": [], "parked": [], "rulings": []}


@lru_cache(maxsize=256)
def _done_in(path: str, raw: bytes) -> frozenset[str]:
    return frozenset(task.key for task in read_checklist(Document.decode(path, raw)).tasks if task.done)


def _committed(git: Git, path: str, root: str, before: float | None) -> bytes:
    """The plan as it was last committed, before that time if one is given; empty if it had not been."""
    until = [f"--before={int(before)} +0000"] if before else []
    options = ("-1", "--format=%H", "--name-only", "-z", *until, "HEAD", "--", f"{root}/{path}")
    commit, _, name = git.read("log", *options).decode().replace("\n", "").rstrip("\0").partition("\0")
    return git.read("cat-file", "blob", f"{commit}:{name}") if name else b""


def ticked_before(plan: Source[Checklist], context: EvidenceContext, *, is_committed: bool) -> frozenset[str] | None:
    """The tasks that were done before the work in hand, by key. None if no tick can be new, or git cannot tell."""
    if not (context.git and plan.value and any(task.done for task in plan.value.tasks)):
        return None
    agents = (*context.ledger.sessions, *context.ledger.dispatches) if context.ledger else ()
    editors = [agent for agent in agents if any(edit.path.endswith(f"/{plan.path}") for edit in agent.activity.edits)]
    if is_committed and not editors:
        return None
    # Only the latest: an earlier session's work is not held against the one that went on with the plan.
    latest = max(editors, key=lambda agent: agent.last_active or 0.0, default=None)
    since = min((a.started for a in agents if latest and a.session == latest.session and a.started), default=None)
    try:
        if raw := _committed(context.git, plan.path, str(context.workspace.root), since):
            return _done_in(plan.path, raw)
        # With no earlier plan to compare, a file that is there may be the work of a session that left no transcript.
        edited = [edit.path for agent in agents for edit in agent.activity.edits]

        def is_older(name: str) -> bool:
            return not any(path.endswith(f"/{name}") for path in edited) and (context.workspace.root / name).exists()

        return frozenset(task.key for task in plan.value.tasks if all(is_older(name) for _, name in task.files))
    except (GitError, Unreadable, UnicodeDecodeError, OSError):
        return None


def _work(path: str, plan: Checklist, before: frozenset[str] | None, written: float | None) -> Work:
    new = [task for task in plan.tasks if task.done and before is not None and task.key not in before]
    claims = [
        Claim(ClaimKind.FILE, f"Task {task.id} is ticked: {name}", line, name=name, structured=True)
        for task in new
        for line, name in task.files
    ]
    is_done = all(task.done for task in plan.tasks)
    claims += [Claim(ClaimKind.DONE, "every task is ticked", structured=True)] * (is_done and bool(new))
    return Work(words=(Words(path, claims=tuple(claims), written=written),), is_done=is_done)


def plan_item(
    name: str,
    source: Source[Checklist],
    before: frozenset[str] | None,
    written: float | None,
    context: ItemContext,
    *,
    is_old: bool,
) -> Item:
    """`before` is what `ticked_before` gave. Most plans are carried out with no box ticked, so none tells nothing."""
    plan, path = source.value, source.path
    if plan is None:
        return unreadable_item(context.root, HARNESS.name, KIND, source.problems[0])
    done = sum(task.done for task in plan.tasks)
    is_done = plan.is_ticked and done == len(plan.tasks)
    state, tone = ("done", Tone.GOOD) if is_done else ("open", Tone.BUSY)
    return Item(
        key=Key(context.root, HARNESS.name, KIND, name),
        title=plan.title or name,
        path=path,
        state=state if plan.is_ticked else "unticked",
        tone=tone if plan.is_ticked else Tone.WAITING,
        detail=ChecklistDetail(path=path, checklist=plan),
        progress=Progress(done=done, total=len(plan.tasks)) if plan.tasks else None,
        findings=() if plan.tasks else (info("plan-unread", "could not read any task in it", path),),
        journals=source.journal("Plan"),
        finished=is_done or (is_old and not plan.is_ticked),
        idle=not plan.is_ticked,
        updated=written,
        # Without `work`, a session that writes the plan or follows it unticked keeps its own row.
        work=_work(path, plan, before, source.modified) if plan.is_ticked else None,
    )
