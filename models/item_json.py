"""An item as `status --json` gives it."""

from .board import Item
from .remote.rows import remote_detail
from .wording import instant


def item_json(item: Item) -> dict[str, object]:
    own: dict[str, object] = {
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
    if remote := remote_detail(item):
        return own | (remote.sent.public if remote.sent else {}) | {"root": item.key.root, "host": remote.address.host}
    return own
