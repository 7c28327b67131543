"""Recovers a handoff from a transcript: on the screen for a task, or as `cockpit task recover` for any two files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click

from ....models.freeharness.conduct import ended_worker, title_of, workers
from ....models.freeharness.detail import TaskDetail
from ....models.freeharness.items import HARNESS, TASK
from ....models.freeharness.recovery import Recovered, is_accepted, recover, recovery_plan, standing_block
from ...api import (
    YES,
    Action,
    BadInput,
    Dispatch,
    Fact,
    FieldKind,
    FormField,
    Item,
    Key,
    Plan,
    Refused,
    Request,
    Shortcut,
    Tone,
    Unreadable,
    listed,
)
from ...workspace import writes
from ...workspace.disk import open_regular
from ...workspace.files import cause_of
from ...workspace.workspace import find_root
from .actions import finished_refusal

_FORCE = "Replace a handoff that passes the schema."
# The item kind under which a report that belongs to no task is logged.
_REPORT = "report"


def _lines(path: str) -> Iterator[bytes]:
    try:
        with open_regular(path) as file:
            yield from file
    except OSError as problem:
        raise Unreadable(path, cause_of(problem)) from None


def _modified(path: str) -> float:
    with suppress(OSError):
        return Path(path).stat().st_mtime
    return 0.0


def _recovered_from(worker: Dispatch) -> Recovered:
    """The worker's last handoff block, from the newest of its transcript files that has one."""
    *earlier, oldest = sorted(worker.transcripts, key=_modified, reverse=True)
    for path in earlier:
        with suppress(Refused):
            return recover(_lines(path), path)
    return recover(_lines(oldest), oldest)


def _worker(item: Item) -> Dispatch | Refused:
    dispatches = item.burn.dispatches if item.burn else ()
    worker = ended_worker(dispatches)
    if worker and worker.transcripts:
        return worker
    if worker is None and workers(dispatches):
        return Refused("still-working", f"the worker of {item.key.id} has not ended")
    if item.burn and item.burn.checking:
        return Refused("checking", "the transcripts are still being read")
    return Refused("no-transcript", f"no worker's transcript was found for {item.key.id}")


class Recover(Action):
    name = "recover"
    title = "Recover the handoff"
    help = "Rebuild a handoff from a transcript."
    argument = "CHANGE/TASK"
    acts_on = (HARNESS, TASK)
    shortcuts = (Shortcut("recover", "V", "recover", "Rebuild the handoff from the worker's transcript"),)
    fields = (FormField(name="force", label="Force", help=_FORCE, kind=FieldKind.SWITCH, required=False),)

    def refusal(self, item: Item) -> Refused | None:
        if not TaskDetail.of(item).in_flight:
            return finished_refusal(item)
        worker = _worker(item)
        return worker if isinstance(worker, Refused) else None

    def is_due(self, item: Item) -> bool:
        detail = TaskDetail.of(item)
        has_handoff = detail.handoff is not None and detail.handoff.valid and not detail.being_written
        return not has_handoff and self.refusal(item) is None

    def _source(self, request: Request) -> tuple[Dispatch, Recovered]:
        if isinstance(worker := _worker(request.item), Refused):
            raise worker
        return worker, _recovered_from(worker)

    def facts(self, request: Request) -> Sequence[Fact]:
        worker, recovered = self._source(request)
        path = TaskDetail.of(request.item).report_path
        report = request.workspace.read(path)
        facts = [
            Fact(label="Worker", text=title_of(worker)),
            Fact(label="Transcript", text=recovered.transcript),
            Fact(label="Found", text=str(recovered.block), claimed=True),
        ]
        if faults := recovered.block.faults:
            facts.append(Fact(label="Schema", text=listed(faults), tone=Tone.BAD))
        if (standing := standing_block(report)) is None:
            text = f"nothing: {path} {'has no block' if report else 'does not exist yet'}"
            return [*facts, Fact(label="Replaces", text=text)]
        if is_accepted(report):
            text = f"a valid handoff ({standing}), only with Force"
            return [*facts, Fact(label="Replaces", text=text, tone=Tone.ATTENTION)]
        return [*facts, Fact(label="Replaces", text=f"a broken block ({standing})")]

    def plan(self, request: Request) -> Plan:
        _, recovered = self._source(request)
        path = TaskDetail.of(request.item).report_path
        return recovery_plan(recovered, path, request.workspace.read(path), force=request.value("force") == YES)


def _task_key(path: str, items: Sequence[Item]) -> Key | None:
    tasks = (item for item in items if isinstance(item.detail, TaskDetail) and item.detail.report_path == path)
    return next((task.key for task in tasks), None)


@click.command("recover")
@click.argument("transcript")
@click.argument("report")
@click.option("--force", is_flag=True, help=_FORCE)
@click.option("--dry-run", is_flag=True, help="Print the diff and write nothing.")
def recover_command(transcript: str, report: str, force: bool, dry_run: bool) -> int:
    """Rebuild a handoff from a transcript."""
    # These import every adapter, this one included.
    from ...api import open_backend
    from ...commands.actions import deliver

    recovered = recover(_lines(transcript), transcript)
    if os.path.realpath(report) == os.path.realpath(transcript):
        raise BadInput(f"{report} is the transcript itself")
    # The folder is taken as typed, so that a link planted in the report's place cannot lead out of the root.
    typed = Path(os.path.realpath(Path(report).parent), Path(report).name)
    here, unfollowed = find_root(Path.cwd(), ()), Path(os.path.normpath(Path.cwd() / report))
    if os.path.lexists(here / ".git") and unfollowed.is_relative_to(here) and not typed.is_relative_to(here):
        raise Refused("outside-repository", f"{report} leads outside the repository, to {typed}")
    backend = open_backend([next(folder for folder in (*typed.parents, typed) if folder.is_dir())])
    root = backend.readers[0].workspace.root
    inside = typed.is_relative_to(root)  # it is not if its folder merely holds repositories
    path, also_writable = str(typed.relative_to(root) if inside else typed), None
    key = _task_key(path, backend.read_board(transcripts=False).items)
    if key is None and not (inside and os.path.lexists(root / ".git")):
        # It is in no repository, so it is logged where `cockpit undo` will look.
        backend, path, also_writable = open_backend(), str(typed), str(typed.parent)
    workspace = backend.readers[0].workspace
    plan = recovery_plan(recovered, report, workspace.read(path), force=force)
    # Messages name the report as it was typed; the log needs a path that holds from any folder.
    edit = plan.edits[0].model_copy(update={"path": path})
    plan = plan.model_copy(update={"edits": (edit,), "also_writable": also_writable})
    writes.destination(workspace.root, plan, edit)
    key = key or Key(str(workspace.root), HARNESS, _REPORT, path)
    deliver(backend, key, Recover.name, plan, dry_run=dry_run, as_json=False)
    return 1 if recovered.block.faults else 0
