"""The stored review of one item's diff: everyone's comments, and one person's marks and last viewed versions."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ...models.board import Key
from ...models.diff.comments import Comment
from ...models.diff.patch import FileDiff
from ...models.log import ActionOutcome
from .presence_files import announce
from .store import Store

# A longer file is remembered by its digest alone, and shows whole when it changes.
_LONGEST_REMEMBERED = 4 * 2**20


@dataclass(frozen=True)
class LastLook:
    digest: str
    text: str | None


@dataclass(frozen=True)
class ReviewNotes:
    store: Store
    key: Key
    owner: str = ""

    def _topic(self, name: str) -> str:
        return f"{name} {json.dumps(self.key[1:])}"

    def _own(self, name: str) -> str:
        return self._topic(name) + f" {json.dumps(self.owner)}" * bool(self.owner)

    def comments(self) -> list[Comment]:
        """The comments that no decision has included yet. Undoing the decision brings them back."""
        comments = [Comment(**saved) for saved in self.store.recall(self._topic("comments")).values()]
        log = self.store.log(self.key) if comments else []
        decisions = [e for e in log if e.record and e.outcome is ActionOutcome.DONE]
        waiting = (
            c
            for c in comments
            if not any(e.at >= max(c.at, c.kept) and f"{c.label}:" in (e.record or "") for e in decisions)
        )
        return sorted(waiting, key=lambda comment: (comment.path, comment.line, comment.at))

    def keep(self, *comments: Comment) -> None:
        self.store.remember(self._topic("comments"), {comment.id: comment.model_dump() for comment in comments})
        announce(self.store.path.parent)

    def drop(self, comment: Comment) -> None:
        self.store.remember(self._topic("comments"), {comment.id: None})
        announce(self.store.path.parent)

    def reviewed(self) -> dict[str, str]:
        """The digest of each file when it was marked. The mark holds only while that is still its digest."""
        return self.store.recall(self._own("reviewed"))

    def mark(self, digests: Mapping[str, str | None]) -> None:
        self.store.remember(self._own("reviewed"), digests)

    def looks(self) -> dict[str, LastLook]:
        return {path: LastLook(**saved) for path, saved in self.store.recall(self._own("looks")).items()}

    def looked_at(self, diffs: Iterable[FileDiff]) -> None:
        looks: dict[str, object] = {}
        for diff in diffs:
            text = diff.new_text if len(diff.new_text or "") <= _LONGEST_REMEMBERED else None
            looks[diff.path] = {"digest": diff.file.digest, "text": text} if diff.file.change else None
            if source := diff.renamed_from:
                looks[source.path] = {"digest": source.digest, "text": None}
        self.store.remember(self._own("looks"), looks)
