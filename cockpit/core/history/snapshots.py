"""An item and its journals as they are, to be kept with an event."""

from contextlib import suppress
from pathlib import Path

from ....models.board import Item
from ....models.errors import Unreadable
from ....models.history.item_state import ItemSnapshot, SavedJournal
from ....models.wording import digest
from ...workspace.disk import Stamp
from ...workspace.files import read_document
from ...workspace.history_store import LONGEST_PAGE

_MOST_PAGES = 3


def snapshot_of(item: Item) -> tuple[ItemSnapshot, dict[str, str]]:
    """The item's snapshot, and its journals' texts by digest. A file changed since the item was read is left out."""
    pages, texts, root = [], {}, Path(item.key.root)
    for journal in item.journals[:_MOST_PAGES]:
        with suppress(Unreadable, OSError):
            document = read_document(root, journal.path)
            if document and Stamp.of((root / journal.path).stat()).version == journal.version:
                text = document.text
                if len(text) > LONGEST_PAGE:
                    text = "… only its end was kept\n" + text[-LONGEST_PAGE:].partition("\n")[2]
                pages.append(SavedJournal(title=journal.title, path=journal.path, blob=digest(text)))
                texts[pages[-1].blob] = text
    return ItemSnapshot.of(item, tuple(pages)), texts
