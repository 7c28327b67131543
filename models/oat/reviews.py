"""The Reviews table of a plan. Its rows are events, so a scope can repeat."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from ..findings import Finding, Place, warning
from ..markdown import TableRow, plain
from ..value import Value

PENDING, RECEIVED, PASSED = "pending", "received", "passed"
_REQUIRED = ("scope", "type", "status", "date", "artifact")


class ReviewRow(Value):
    place: Place
    scope: str
    type: str
    # Not a closed set: OAT does not validate it.
    status: str
    date: str | None = None
    artifact: str | None = None
    head: str | None = None
    invocation: str | None = None
    # False for a file under `reviews/` that no row names.
    listed: bool = True

    @property
    def series(self) -> tuple[str, str, bool]:
        """The key under which later reviews supersede earlier ones. A gate's reviews are a series of their own."""
        return self.scope, self.type, self.invocation == "gate"


def read_reviews(rows: Sequence[TableRow], path: str) -> tuple[tuple[ReviewRow, ...], list[Finding]]:
    if not rows:
        return (), []
    header = [plain(cell).lower() for cell in rows[0].cells]
    if missing := [name.title() for name in _REQUIRED if name not in header]:
        message = f"the Reviews table has no {' or '.join(missing)} column, so OAT reads none of its rows"
        findings = [warning("reviews-malformed", message, path, rows[0].line)]
    else:
        findings = []
    reviews = []
    for row in rows[1:]:
        cells = dict(zip(header, row.cells, strict=False))
        given = {name: plain(cell) for name, cell in cells.items() if cell.strip("-: ")}
        if "scope" not in given or given["scope"].lower() == "scope":
            continue
        if not missing and (empty := [name.title() for name in _REQUIRED if not cells.get(name)]):
            message = f"OAT drops the {given['scope']} review row: its {empty[0]} is empty, where - means none"
            findings.append(warning("reviews-malformed", message, path, row.line))
        head = given.get("reviewed head", "").lower()
        review = ReviewRow(
            place=Place(path=path, line=row.line),
            scope=given["scope"],
            type=given.get("type", "").lower(),
            status=given.get("status", PENDING).lower(),
            date=given.get("date"),
            artifact=given.get("artifact"),
            head=head if re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", head) else None,
            invocation=given.get("invocation", "").lower() or None,
        )
        reviews.append(review)
    return tuple(reviews), findings


def unlisted_reviews(reviews: Sequence[ReviewRow], paths: Iterable[str]) -> tuple[ReviewRow, ...]:
    """A received review for each file that no row names."""
    named = {word for review in reviews for word in re.split(r"[\s/()\[\],;]+", review.artifact or "")}
    return tuple(
        ReviewRow(place=Place(path=path), scope="", type="", status=RECEIVED, artifact=f"reviews/{name}", listed=False)
        for path in paths
        if (name := path.rpartition("/")[2]) not in named
    )


def _successors(reviews: Sequence[ReviewRow]) -> Iterator[tuple[ReviewRow, list[ReviewRow]]]:
    for index, review in enumerate(reviews):
        if review.status == RECEIVED:
            later = reviews[index + 1 :] if review.listed else ()
            yield review, [row for row in later if row.listed and row.series == review.series and row.status != PENDING]


def heads_to_compare(reviews: Sequence[ReviewRow]) -> set[tuple[str, str]]:
    """The (earlier, later) heads whose ancestry decides whether a received review is superseded."""
    return {
        (review.head, later.head)
        for review, successors in _successors(reviews)
        for later in successors
        if review.head and later.head and review.head != later.head
    }


def awaiting(reviews: Sequence[ReviewRow], diverged: Collection[tuple[str, str]]) -> tuple[ReviewRow, ...]:
    """The received reviews that no later row supersedes. A row that reviewed another line of history does not."""
    return tuple(
        review
        for review, successors in _successors(reviews)
        if all((review.head, later.head) in diverged for later in successors)
    )
