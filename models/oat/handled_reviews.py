"""Which received reviews have been dealt with, although the Reviews table does not say so."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..findings import Place
from .review_files import ReviewFile
from .reviews import PASSED, PENDING, RECEIVED, ReviewRow, file_names

CLEAN, PROCESSED, SUPERSEDED = "clean", "processed", "superseded"
_MOMENT = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:T([0-9]{2}):?([0-9]{2}))?")
_ROUND = re.compile(r"[-_](?:v|r|rev|round-?)([0-9]{1,3})(?=[-_.])")
_SCOPE = re.compile(r"(?<![a-z0-9])(p[0-9]+(?:-p[0-9]+)?|p-rev[0-9]+|m[0-9]+|final|plan|spec|design|discovery)[-_.]")
_ARTIFACTS = ("plan", "spec", "design", "discovery")


class _Turn(NamedTuple):
    """When a review was written, as far as its name and date say. `time` is empty if they do not."""

    day: str
    time: str
    round: int

    def after(self, other: "_Turn", *, or_same: bool = False) -> bool:
        if not (self.day and other.day):
            return False
        timed = bool(self.time and other.time)
        own, others = ((turn.day, turn.time * timed, turn.round) for turn in (self, other))
        return own > others or (or_same and own == others)


def _name(review: ReviewRow) -> str:
    return next(iter(file_names(review.artifact or "")), "")


def _turn(review: ReviewRow) -> _Turn:
    name = _name(review)
    moment = _MOMENT.search(name) or _MOMENT.search(review.date or "")
    numbered = _ROUND.findall(name.replace("p-rev", "p"))
    number = int(numbered[-1]) if numbered else 1 + bool(re.search("re-?review", name))
    return _Turn(moment[1], "".join(moment.groups("")[1:]), number) if moment else _Turn("", "", number)


def _unlisted(listed: Sequence[ReviewRow], files: Mapping[str, ReviewFile]) -> Iterator[ReviewRow]:
    """A received review for each file that no row names."""
    named = {name for review in listed for name in file_names(review.artifact or "")}
    for path, file in files.items():
        if (name := path.rpartition("/")[2]) not in named:
            scope = file.scope or next(iter(_SCOPE.findall(name)), "")
            yield ReviewRow(
                place=Place(path=path),
                scope=scope,
                type=file.type or ("artifact" if scope in _ARTIFACTS else "code" if scope else ""),
                status=RECEIVED,
                date=file.date and file.date[:10],
                artifact=f"reviews/{name}",
                listed=False,
            )


def _supersedes(later: ReviewRow, review: ReviewRow) -> bool:
    if later is review or later.status == PENDING or not review.scope:
        return False
    if (later.scope, later.type) == (review.scope, review.type):
        # Between two rows, the table's order and git decide. Older plans keep one row for a scope, and overwrite it.
        return not review.listed and _turn(later).after(_turn(review), or_same=later.listed)
    covers = later.scope == "final" or review.type == "artifact"
    next_one = _turn(later)._replace(round=0).after(_turn(review)._replace(round=0))
    return covers and next_one and later.type == "code" and later.status == PASSED


def _how_handled(
    review: ReviewRow, reviews: Sequence[ReviewRow], clean: Collection[str], processed: Collection[str]
) -> str | None:
    # Receiving a review moves its file to `archived/`, and writes a Review Received section.
    if _name(review) in processed or "reviews/archived/" in (review.artifact or "").partition(_name(review) or " ")[0]:
        return PROCESSED
    if _name(review) in clean:
        return CLEAN
    return SUPERSEDED if any(_supersedes(later, review) for later in reviews) else None


def all_reviews(
    listed: Sequence[ReviewRow], files: Mapping[str, ReviewFile], processed: Collection[str]
) -> tuple[ReviewRow, ...]:
    """The table's rows, then the files that have none. `processed` are the files that the journal has received."""
    reviews = (*listed, *_unlisted(listed, files))
    by_name = {path.rpartition("/")[2]: file for path, file in files.items()}
    clean = {name for name, file in by_name.items() if file.clean}
    # Archiving frees a name, so a file that has it now is a second review of the same day.
    archived = {name.removeprefix("archived/") for name in processed} - by_name.keys()
    processed = {*processed, *archived}
    return tuple(
        review.model_copy(update={"handled": _how_handled(review, reviews, clean, processed)})
        if review.status == RECEIVED
        else review
        for review in reviews
    )
