"""`cockpit accept` and `cockpit return`."""

from collections.abc import Mapping, Sequence

import click

from ...models.board import Item
from ...models.errors import Refused
from ...models.log import ACCEPT, RETURN
from ...models.preview import unified_diff
from ...models.verifying.items import is_clean, name_of, why_not_clean
from ..core.backend import Backend
from ..core.deciding.batch import carry_out_batch, plan_batch
from ..opening import open_backend
from ..output import dry_run_option, json_option, print_diff, print_json, print_table, say
from .actions import refusals_as_json
from .work import items_named, named_or_all, names_argument

_reason_option = click.option("--reason", default="", metavar="TEXT", help="Why, for whoever reads it next.")


def _advice(held: Sequence[Item]) -> str:
    """For a clean accept that took nothing."""
    if not held:
        return "No work waits to be accepted."
    were_run = [bool(item.review and item.review.verification.runs) for item in held]
    return (
        "Nothing is verified and clean."
        + " `cockpit verify --all` runs the tests." * (not all(were_run))
        + " `cockpit return ID` sends work back, and `cockpit accept ID` takes it as it is; an error needs --override."
        * any(were_run)
    )


def _decide(
    backend: Backend,
    verdict: str,
    items: Sequence[Item],
    values: Mapping[str, str],
    held: Sequence[Item] | None,
    *,
    dry_run: bool,
    as_json: bool,
) -> None:
    """With no `held` list the work was named, and it is decided all or none."""
    batch = plan_batch(backend, verdict, items, values, backend.clock())
    with refusals_as_json(as_json):
        if held is None and batch.refused:
            reasons = "; ".join(
                f"{item.label}: " * (item.label not in str(why)) + str(why) for item, why in batch.refused
            )
            raise Refused(batch.refused[0][1].code, reasons + "; nothing was decided" * (len(items) > 1))
        edits = batch.edits(str(backend.readers[0].workspace.root))
        if not dry_run:
            carry_out_batch(backend, batch.steps)
    back = [*((item, why_not_clean(item)) for item in held or ()), *((item, str(why)) for item, why in batch.refused)]
    if as_json:
        print_json(
            {
                "status": "dry-run" if dry_run else "done",
                "summary": batch.summary,
                "files": [edit.path for edit in edits],
                batch.word: [item.key.id for item in batch.items],
                "held_back": [{"id": item.key.id, "reason": why} for item, why in back],
            }
            | ({"diff": "\n".join(unified_diff(edits))} if dry_run else {})
        )
        return
    print_diff(unified_diff(edits) if dry_run else ())
    rows = [(name_of(i), "would be " * dry_run + batch.word, "; ".join(batch.notes_on(i.key))) for i in batch.items]
    print_table([*rows, *((name_of(item), "held back", why) for item, why in back)])
    if not batch.items:
        say(_advice([item for item, _ in back]))


@click.command("accept")
@names_argument
@click.option("--clean", is_flag=True, help="All that is verified, and has no error or warning.")
@_reason_option
@click.option("--override", default="", metavar="TEXT", help="Why you accept although a check did not pass.")
@dry_run_option
@json_option
def accept_command(
    names: tuple[str, ...], clean: bool, reason: str, override: str, dry_run: bool, as_json: bool
) -> None:
    """Accept verified work. One undo takes it all back."""
    named_or_all(names, clean, "--clean")
    backend = open_backend()
    board, values = backend.board_for(names), {"reason": reason, "override": override * (not clean)}
    items = items_named(backend, board.items, names) or [item for item in board.waiting if is_clean(item)]
    held = [item for item in board.waiting if not is_clean(item)] if clean else None
    _decide(backend, ACCEPT, items, values, held, dry_run=dry_run, as_json=as_json)


@click.command("return")
@click.argument("names", nargs=-1, required=True, metavar="ID...")
@_reason_option
@dry_run_option
@json_option
def return_command(names: tuple[str, ...], reason: str, dry_run: bool, as_json: bool) -> None:
    """Return work, with its failing tests and your comments."""
    backend = open_backend()
    items = items_named(backend, backend.board_for(names).items, names)
    _decide(backend, RETURN, items, {"reason": reason}, None, dry_run=dry_run, as_json=as_json)
