"""Narrowing a board to what the lead typed."""

from collections.abc import Sequence

from .board import Item, root_name


def matches(item: Item, text: str) -> bool:
    """Whether every word is somewhere in the item's id, title, state, harness, reason or finding codes."""
    said = [item.key.id, item.title, item.state, item.state.replace("-", " "), item.harness]
    said += [item.need.reason if item.need else "", *(finding.code for finding in item.findings)]
    said += [] if item.key.root.startswith("/") else [root_name(item.key.root)]  # on another machine
    haystack = " ".join(said).casefold()
    return all(word in haystack for word in text.casefold().split())


def narrowed(items: Sequence[Item], text: str) -> list[Item]:
    """The items that match, under their parents."""
    if not text.strip():
        return list(items)
    found = [item for item in items if matches(item, text)]
    keys = {item.key for item in found} | {item.parent for item in found}
    return [item for item in items if item.key in keys]
