"""Which keys the board's footer offers, the most useful first."""

from ...widgets.bars import Hint
from ...widgets.board_panes import BoardPanes
from .board_filter import BoardFilter
from .decisions import Decisions
from .keys import Keymap


def board_hints(
    keys: Keymap, panes: BoardPanes, board_filter: BoardFilter, decisions: Decisions, *, narrow: bool, with_others: bool
) -> list[Hint]:
    item = panes.selected
    if not panes.board.items:
        return [keys["repository" if board_filter.root else "demo"].hint()] * bool(panes.board.repositories)
    may_snooze = item and (item.need or item.snooze) and not decisions.backend.remote
    offered = [
        (keys["diff"].hint(), not decisions.no_diff(item)),
        *((hint, True) for hint in decisions.hints(item)),
        (keys["resume"].hint(), item and item.idle and item.message and not item.message.delivered),
        (keys["open"].hint(), panes.reading and panes.detail.shows_claims),
        (keys["back" if panes.reading else "open"].hint(), True),
        (keys["back"].hint("clear filter"), panes.filter and not panes.reading),
        (keys["follow"].hint(), with_others),
        (keys["next_tab"].hint(), item and panes.detail.has_tabs and (panes.reading or not narrow)),
        (keys["burn"].hint(), item and item.burn and item.burn.dispatches),
        (keys["repository"].hint(), len(board_filter.live.repositories) > 1),
        (keys["next_need"].hint(), panes.board.queue),
        (keys["filter"].hint("search" if panes.detail.text.has_focus else ""), True),
        (keys["palette"].hint(), True),
        (keys["snooze"].hint("wake" if item and item.snooze else ""), may_snooze),
        (keys["next_pane"].hint(), True),
    ]
    return [hint for hint, applies in offered if applies]
