"""One account of the burn view, or all of them together."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from textual.content import Content

from ...models.accounts import Account, grouped
from ...models.amounts import Amount, total_of
from ...models.board import Tone
from ...models.burn import RATE_MINUTES, Burn, Dispatch
from ...models.wording import age, counted, tokens
from ..gauges import bar, burn_ink
from ..ink import Ink, ink, joined, remarked, toned, unchecked
from ..review_sheets import ago, burned, draw_burn
from ..sheet import Sheet
from .accounts import spent_by
from .plot import draw_plot

_MOST_DISPATCHES = 60
_BAR = 14


class TranscriptLink(NamedTuple):
    """Where a dispatch's row leads."""

    id: str
    name: str
    paths: tuple[str, ...]


def _split(sheet: Sheet, title: str, amounts: Mapping[str, Amount]) -> None:
    most = max((amount.cache_read for amount in amounts.values()), default=0) or 1
    rows = [
        (name, bar(a.cache_read / most, _BAR, Ink.BUSY), tokens(a.cache_read), ink(a.shown_cost, Ink.MUTED))
        for name, a in amounts.items()
    ]
    if rows:
        sheet.heading(title)
        sheet.table((), rows, right=(2, 3))


def _draw_totals(sheet: Sheet, accounts: Sequence[Account]) -> None:
    usage = [piece for account in accounts for piece in account.usage]
    total, first_recent = total_of(piece.amount for piece in usage), int(sheet.now // 60) - RATE_MINUTES + 1
    rate = sum(piece.amount.cache_read for piece in usage if piece.minute >= first_recent) / RATE_MINUTES
    sheet.field("rate", remarked(f"{tokens(rate)}/min", f"over the last {RATE_MINUTES} minutes"))
    counts = f"{counted(total.calls, 'call')} · output at least {tokens(total.output)}"
    cost = unchecked("unpriced") if total.cost is None else joined(ink("at least ", Ink.MUTED), total.shown_cost)
    sheet.field("cost", remarked(cost, counts))


def _draw_rounds(sheet: Sheet, burn: Burn) -> None:
    spent: dict[int, int] = defaultdict(int)
    for dispatch in burn.dispatches:
        if (part := burn.parts.get(dispatch.id)) and part.round is not None:
            spent[part.round] += dispatch.cache_read
    counts, most, rows = dict(burn.open_by_round), max(spent.values(), default=0) or 1, []
    for number in sorted({*spent, *counts}):
        count, before = counts.get(number), counts.get(number - 1)
        stuck = count is not None and before is not None and count >= before and count > 0
        rows.append(
            (
                f"round {number}" if number else "review",
                bar(spent.get(number, 0) / most, _BAR, Ink.ATTENTION if stuck else Ink.BUSY),
                tokens(spent[number]) if number in spent else unchecked("unknown"),
                ink("" if count is None else f"{count} open", Ink.STRONG),
                ink("▲ no fewer than before" * stuck, Ink.ATTENTION),
            )
        )
    if counts:
        sheet.heading("By round", "burn beside the findings left open")
        sheet.table((), rows, right=(2, 3))


def _doing(sheet: Sheet, dispatch: Dispatch) -> Content:
    idle = sheet.now - (dispatch.last_active or sheet.now)
    if dispatch.cleaned_up or dispatch.ended:
        return ink("transcript deleted" if dispatch.cleaned_up else "ended", Ink.MUTED)
    return toned(f"quiet {age(idle)}", Tone.ATTENTION) if idle >= dispatch.quiet_after else toned("at work", Tone.BUSY)


def _draw_dispatches(sheet: Sheet, dispatches: Sequence[Dispatch], labels: Mapping[str, str]) -> None:
    newest = sorted(dispatches, key=lambda each: (each.ended, -(each.last_active or 0)))[:_MOST_DISPATCHES]
    targets = [TranscriptLink(d.id, d.name or d.description or d.id, d.transcripts) for d in newest]
    rows = [
        (
            ink(target.name[:24], Ink.STRONG),
            ink(labels.get(dispatch.id, ""), Ink.MUTED),
            _doing(sheet, dispatch),
            tokens(dispatch.cache_read),
            ink(ago(sheet, dispatch.last_tool_at), Ink.MUTED),
            ink(dispatch.last_tool.replace(f"{dispatch.folder}/", ""), Ink.CODE),
        )
        for dispatch, target in zip(newest, targets, strict=True)
    ]
    if rows:
        more = f"the newest {len(rows)} of {len(dispatches)}" * (len(dispatches) > len(rows))
        sheet.heading("Who is at work", "; ".join(filter(None, (more, sheet.hint("open", "reads the transcript")))))
        sheet.table(("", "", "", "burn", "last call", ""), rows, targets=targets, right=(3, 4))


def draw_account(account: Account, sheet: Sheet) -> None:
    burn = account.burn
    if burn and account.item:
        draw_burn(sheet, burn)
    else:
        sheet.field("burn", burned(spent_by(account)))
    if not account.usage:
        return
    _draw_totals(sheet, [account])
    if burn and burn.tags:
        sheet.field("tags", " · ".join(f"{name} {value}" for name, value in burn.tags.items()))
    sheet.blank()
    draw_plot(sheet, account.usage, burn.ceiling if burn else None, burn_ink(burn) if burn else Ink.BUSY)
    if burn:
        _draw_rounds(sheet, burn)
        _draw_dispatches(sheet, burn.dispatches, {name: part.label for name, part in burn.parts.items()})
        parts: dict[str, list[Amount]] = defaultdict(list)
        for dispatch in sorted(burn.dispatches, key=lambda each: each.started or 0.0):
            if part := burn.parts.get(dispatch.id):
                parts[part.label] += (piece.amount for piece in dispatch.usage)
        _split(sheet, "By dispatch", {label: total_of(amounts) for label, amounts in parts.items()})
    _split(sheet, "By model", grouped([account], "model"))


def draw_total(accounts: Sequence[Account], sheet: Sheet) -> None:
    usage = [piece for account in accounts for piece in account.usage]
    if not usage:
        sheet.line(unchecked("No transcript belongs to this repository, so its burn is unknown."))
        return
    sheet.field("burn", burned(sum(map(spent_by, accounts))))
    _draw_totals(sheet, accounts)
    sheet.blank()
    draw_plot(sheet, usage, None, Ink.BUSY)
    dispatches = (dispatch for account in accounts if account.burn for dispatch in account.burn.dispatches)
    recent = [d for d in dispatches if not d.ended and not d.cleaned_up and sheet.now - (d.last_active or 0) < 86400]
    _draw_dispatches(sheet, recent, {d.id: a.name for a in accounts if a.burn for d in a.burn.dispatches})
    for by in ("tier", "class", "model"):
        _split(sheet, f"By {by}", grouped(accounts, by))
