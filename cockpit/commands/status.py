"""`cockpit status`: the board, printed."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from ...models.board import Board, Item, Repository
from ...models.errors import BadInput
from ...models.findings import CANNOT_CHECK, Fold, errors, folded
from ...models.item_json import item_json
from ...models.remote.rows import each_root_once
from ...models.rows import told, unsaid_finding
from ...models.verifying.items import doubts, name_of
from ...models.wording import counted
from ..core.harness import Harness
from ..core.history.event_recorder import record_once
from ..core.reading.boards import merged
from ..core.remote.machine import reading
from ..opening import open_all, paths_argument
from ..output import SCHEMA, json_option, print_json, print_table, say
from ..workspace.store import StoreError

# A status bar asks every few seconds, so `--line` looks at each finished journal only this often.
_TRUSTED_SECONDS = 60


def _why(item: Item) -> str:
    reason, finding = item.need.reason if item.need else "", unsaid_finding(item)
    return f"{reason}; {finding.message}" if finding else reason


def _row(item: Item) -> tuple[str, ...]:
    progress = f"{item.progress.done}/{item.progress.total}" if item.progress else ""
    title = "" if item.is_session and name_of(item).startswith(f"{item.title} ") else item.own_title
    return (name_of(item), item.harness, told(item.state, item.tone), progress, item.badge, title)


def _finding_rows(item: Item, *, unfolded: bool) -> list[tuple[str, ...]]:
    folds = [Fold((each,)) for each in doubts(item)] if unfolded else folded(doubts(item))
    return [(name_of(item), each.first.severity.value, each.first.code, str(each)) for each in folds]


def _print_notes(repository: Repository) -> None:
    for note in (*repository.limits, *repository.unread):
        say(f"  note: {note}")


def _print_nothing_found(harnesses: Sequence[Harness]) -> None:
    say()
    say("Looked for", colour="blue")
    print_table([each for harness in harnesses for each in harness.looks_for], indent="  ")
    say()
    say("Claude Code and Codex sessions are checked under any tool.")
    say("Start an agent here, or name a repository where one has worked. `cockpit demo` shows agents at work.")


def _headline(board: Board, shown: Board) -> str:
    return (
        f"only archived work, {counted(len(board.unfolded.items), 'item')}"
        if board.items and not shown.items
        else shown.headline
    )


def _print_board(whole: Board, board: Board, *, unfolded: bool) -> None:
    for repository in board.repositories:
        read, own = (
            Board(items=tuple(i for i in each.items if i.key.root == repository.root)) for each in (whole, board)
        )
        linked = board.of(repository.root)
        headline = f"in its worktrees, {linked.headline}" if linked.items and not own.items else _headline(read, own)
        say(f"{repository.root}{f' on {repository.branch}' if repository.branch else ''}: {headline}")
        _print_notes(repository)
        if queue := own.queue:
            say()
            say("Needs you", colour="yellow")
            print_table([(name_of(item), _why(item)) for item in queue], indent="  ")
        if own.items:
            say()
            say("Work", colour="blue")
            print_table([_row(item) for item in own.items], indent="  ")
        if findings := [row for item in own.items for row in _finding_rows(item, unfolded=unfolded)]:
            say()
            say("Findings", colour="red")
            print_table(findings, indent="  ")


@click.command("status")
@paths_argument
@json_option
@click.option("--all", "archived", is_flag=True, help="Add archived work, and list like findings one by one.")
@click.option("--check", is_flag=True, help="Exit 1 if an item has an error finding.")
@click.option("--line", is_flag=True, help="Print one line, for a status bar.")
def status_command(paths: tuple[Path, ...], as_json: bool, archived: bool, check: bool, line: bool) -> int:
    """Print the board: what needs you, then the rest."""
    backend = open_all(paths, machines=True)
    backend.use_summaries(line and not (as_json or check))
    with reading(backend.machines) as others:
        own = backend.read_board(trusted_for=_TRUSTED_SECONDS)
        with suppress(StoreError):  # the board already reports the store's failure
            record_once(backend, own)
        whole = merged([own, *each_root_once(others)])
    board = whole.holding(item for item in whole.items if archived or not item.archived)
    failing = [item for item in board.items if errors(item.findings)]
    if check and (faulty := next((each for each in board.repositories if each.faulty), None)):
        raise BadInput(f"{faulty.root} could not be checked: {'; '.join(faulty.limits)}")
    if as_json:
        items = [*board.queue, *(item for item in board.items if not item.need)]
        roots = [
            {
                "root": each.root,
                "branch": each.branch,
                "cannot_check": each.limits,
                "unread": each.unread,
                "worktree_of": each.worktree_of,
            }
            for each in board.repositories
        ]
        print_json({"schema": SCHEMA, "items": [item_json(item) for item in items], "roots": roots})
    elif line:
        has_others = not whole.items and any(each.unread for each in whole.repositories)
        say(_headline(whole, board) + " that the cockpit can read" * has_others)
    elif check and not failing:
        limits = "".join(
            f"; {limit}" for repository in board.repositories for limit in (*repository.limits, *repository.unread)
        )
        checked = f"checked {counted(len(board.items), 'item')}: no error findings"
        say((checked if board.items else f"checked nothing: {_headline(whole, board)}") + limits)
        if unchecked := [
            (name_of(item), str(f)) for item in board.items for f in item.findings if f.code == CANNOT_CHECK
        ]:
            print_table(unchecked, indent="  ")
    else:
        _print_board(whole, board, unfolded=archived or check)
        if not whole.items:
            _print_nothing_found(backend.harnesses)
    return 1 if check and failing else 0
