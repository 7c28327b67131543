"""The Reviews table of a plan. Its rows are events, so a scope can repeat."""

import re
from collections.abc import Collection, Iterator, Sequence

from ..findings import Finding, Place, info, warning
from ..markdown import TableRow, plain
from ..value import Value

PENDING, RECEIVED, PASSED = "pending", "received", "passed"
STATUSES = (PENDING, RECEIVED, "fixes_added", "fixes_completed", PASSED, "n/a")
_STATUS = re.compile(
    r"\W*(pending|received|fixes[ _-]added|fixes[ _-]completed|passed|pass|approved)\s*(?:$|[(;,—–]|- )"
)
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
    # Why a received review waits for nobody, if the table alone does not show that.
    handled: str | None = None

    @property
    def series(self) -> tuple[str, str, bool]:
        """The key under which later reviews supersede earlier ones. A gate's reviews are a series of their own."""
        return self.scope, self.type, self.invocation == "gate"


def file_names(text: str) -> list[str]:
    """The names of the Markdown files in some text, without their folders."""
    return [word for word in re.split(r"[\s/()\[\],;`*]+|[.:](?!\S)", text) if word.endswith(".md")]


def _status(cell: str) -> str:
    """The status without a remark. One that is not understood stays as it is written."""
    found = _STATUS.match(cell)
    word = re.sub("[ -]", "_", found[1]) if found else cell
    return PASSED if word in ("pass", "approved") else word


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
            # OAT acts only on a review that is received.
            note = warning if given.get("status", "").lower() == RECEIVED else info
            findings.append(note("reviews-malformed", message, path, row.line))
        head = given.get("reviewed head", "").lower()
        review = ReviewRow(
            place=Place(path=path, line=row.line),
            scope=given["scope"],
            type=given.get("type", "").lower(),
            status=_status(given.get("status", PENDING).lower()),
            date=given.get("date"),
            artifact=given.get("artifact"),
            head=head if re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", head) else None,
            invocation=given.get("invocation", "").lower() or None,
        )
        reviews.append(review)
    return tuple(reviews), findings


def _successors(reviews: Sequence[ReviewRow]) -> Iterator[tuple[ReviewRow, list[ReviewRow]]]:
    for index, review in enumerate(reviews):
        if review.status == RECEIVED and not review.handled:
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
