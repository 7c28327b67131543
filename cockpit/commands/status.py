"""`cockpit status`: the board, printed."""

from contextlib import suppress
from pathlib import Path

import click

from ...models.board import Board, Item
from ...models.errors import BadInput
from ...models.findings import CANNOT_CHECK, Severity, errors
from ...models.rows import told, unsaid_finding
from ...models.verifying.items import name_of
from ...models.wording import counted, instant
from ..core.history.event_recorder import record_once
from ..opening import open_all, paths_argument
from ..output import SCHEMA, json_option, print_json, print_table, say
from ..workspace.store import StoreError


def _public(item: Item) -> dict[str, object]:
    return {
        "harness": item.harness,
        "kind": item.key.kind,
        "id": item.key.id,
        "title": item.title,
        "root": item.key.root,
        "path": item.path,
        "state": item.state,
        "needs_you": item.need.reason if item.need else None,
        "progress": item.progress.model_dump() if item.progress else None,
        "findings": [finding.model_dump() for finding in item.findings],
        "archived": item.archived,
        "snoozed_until": instant(item.snooze.until) if item.snooze else None,
        "review": item.review.public() if item.review else None,
        "message": item.message and item.message.state,
        "detail": item.detail.public() | ({"burn": item.burn.public()} if item.burn else {}),
    }


def _why(item: Item) -> str:
    reason, finding = item.need.reason if item.need else "", unsaid_finding(item)
    return f"{reason}; {finding.message}" if finding else reason


def _row(item: Item) -> tuple[str, ...]:
    progress = f"{item.progress.done}/{item.progress.total}" if item.progress else ""
    title = "" if item.is_session and name_of(item).startswith(f"{item.title} ") else item.own_title
    return (name_of(item), item.harness, told(item.state, item.tone), progress, item.badge, title)


def _print_board(board: Board) -> None:
    for repository in board.repositories:
        own = Board(items=tuple(item for item in board.items if item.key.root == repository.root))
        say(f"{repository.root}{f' on {repository.branch}' if repository.branch else ''}: {own.headline}")
        for limit in repository.limits:
            say(f"  note: {limit}")
        if queue := own.queue:
            say()
            say("Needs you", colour="yellow")
            print_table([(name_of(item), _why(item)) for item in queue], indent="  ")
        if own.items:
            say()
            say("Work", colour="blue")
            print_table([_row(item) for item in own.items], indent="  ")
        findings = [(item, f) for item in own.items for f in item.findings if f.severity is not Severity.INFO]
        if findings:
            say()
            say("Findings", colour="red")
            print_table([(name_of(item), f.severity.value, f.code, str(f)) for item, f in findings], indent="  ")


@click.command("status")
@paths_argument
@json_option
@click.option("--all", "archived", is_flag=True, help="Add archived work.")
@click.option("--check", is_flag=True, help="Exit 1 if an item has an error finding.")
@click.option("--line", is_flag=True, help="Print one line, for a status bar.")
def status_command(paths: tuple[Path, ...], as_json: bool, archived: bool, check: bool, line: bool) -> int:
    """Print the board: what needs you, then the rest."""
    backend = open_all(paths)
    board = backend.read_board()
    with suppress(StoreError):  # the board already reports the store's failure
        record_once(backend, board)
    board = board.holding(item for item in board.items if archived or not item.archived)
    failing = [item for item in board.items if errors(item.findings)]
    if check and (faulty := next((each for each in board.repositories if each.faulty), None)):
        raise BadInput(f"{faulty.root} could not be checked: {'; '.join(faulty.limits)}")
    if as_json:
        items = [*board.queue, *(item for item in board.items if not item.need)]
        roots = [
            {"root": each.root, "branch": each.branch, "cannot_check": each.limits, "worktree_of": each.worktree_of}
            for each in board.repositories
        ]
        print_json({"schema": SCHEMA, "items": [_public(item) for item in items], "roots": roots})
    elif line:
        say(board.headline)
    elif check and not failing:
        limits = "".join(f"; {limit}" for repository in board.repositories for limit in repository.limits)
        say(f"checked {counted(len(board.items), 'item')}: no error findings{limits}")
        if unchecked := [
            (name_of(item), str(f)) for item in board.items for f in item.findings if f.code == CANNOT_CHECK
        ]:
            print_table(unchecked, indent="  ")
    else:
        _print_board(board)
    return 1 if check and failing else 0
