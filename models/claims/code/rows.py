"""What a test's table of cases lost, and which of its expected values changed."""

import re
from collections.abc import Iterator

from .context import OtherChanges
from .gains import Gains
from .pairing import literals, match
from .parts import LABELS, Cell, TableCase, Test

_EXPECTED = re.compile(r"(?i)want|expect|^(exp|out|output|result)$")


def dropped_rows(old: Test, new: Test, gains: Gains, context: OtherChanges) -> list[TableCase]:
    _, lost, added = match(old.rows, new.rows, lambda row: row.values)
    # A table that is no longer written out may be built, or read from elsewhere.
    if not new.rows and (new.words - old.words or new.body == old.body):
        return []
    kept = {row.values for row in new.rows}
    lost = [row for row in lost if row.values not in kept]
    # A row that spreads another list stands for any number of cases.
    if len(lost) <= len(added) or any(tokens[:1] in (("*",), ("...",)) for row in added for tokens in row.values):
        return []
    gone = [
        row
        for row in lost
        if context.removed.isdisjoint(token.strip('"') for tokens in row.values for token in tokens)
        and not gains.has_row(row)
    ]
    # The rows that were only edited are not the ones to name.
    return (match(gone, added, lambda row: row.cells[:1], lambda row: row.cells[1:2] or None)[1])[
        : len(lost) - len(added)
    ]


def changed_cells(old: Test, new: Test) -> Iterator[tuple[TableCase, TableCase, Cell, Cell]]:
    """The cases that give the same input to the same checks, and expect another value."""
    _, lost, added = match(old.rows, new.rows, lambda row: row.values)
    if [(it.relation, it.named_subject) for it in old.checks] != [(it.relation, it.named_subject) for it in new.checks]:
        return
    expected = {token for check in new.checks for token in check.named_expected}
    given = {token for check in new.checks for token in check.subject}

    def cells(row: TableCase, outputs: bool) -> list[Cell]:
        found = []
        for index, cell in enumerate(row.cells, 1):
            is_named = bool(_EXPECTED.search(cell.name)) or (cell.name in expected and cell.name not in given)
            is_output = is_named if cell.name else 1 < index == len(row.cells)
            found += [cell] * (is_output == outputs and cell.name not in LABELS)
        return found

    for before, after in match(lost, added, lambda row: tuple(cell.tokens for cell in cells(row, False)) or None)[0]:
        for was, now in zip(cells(before, True), cells(after, True), strict=False):
            values = literals(was.tokens), literals(now.tokens)
            if was.name == now.name and all(values) and values[0] != values[1]:
                yield before, after, was, now
                break
