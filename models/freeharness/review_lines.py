"""Single lines of a review: a round line, and a reviewer's finding."""

import re

from harness_cockpit.models.markdown import Line, is_bullet, plain
from harness_cockpit.models.rounds import ReviewFinding, Round

CAP = 5

_ROUND = re.compile(
    r"(?:task \S+ )?(?:(?:fix|review|re-review):? )?round (?P<number>\d{1,4})(?: ?(?:/| of ) ?(?P<cap>\d{1,4}))?(?!\d)",
    re.IGNORECASE,
)
_PAIR = re.compile(r"[\s:(—–-]*(\d{1,6}) ?/ ?(\d{1,6})(?![\d/])")
_COUNT = (
    r"(?<![\w./])(\d{{1,6}}|no|none|zero) (?:(?:findings?|issues?|still|remains?|left) )*{0}\b"
    r"|\b{0} ?[:=] ?(\d{{1,6}})"
)
_ADDRESSED = re.compile(_COUNT.format("(?:addressed|fixed|resolved)"), re.IGNORECASE)
_OPEN = re.compile(_COUNT.format("(?:open|remaining)"), re.IGNORECASE)

_SEVERITY = r"(?P<severity>P[0-3]|critical|important|minor)"
_FINDING = re.compile(
    rf"(?:\[(?P<box>[ xX])\] )?(?:(?:finding )?[A-Z]?\d{{1,3}}[.:)]? )?\W{{0,4}}"
    rf"{_SEVERITY}\b(?P<rest>.*)",
    re.IGNORECASE,
)
_TRAILING_SEVERITY = re.compile(rf"(?P<rest>.+) [\[(]{_SEVERITY}[\])]\.?", re.IGNORECASE)
_GROUP = re.compile(r"(?: (?:findings?|issues?)\b[^:]*| ?\([^()]*\))?:?", re.IGNORECASE)
_NOTHING = re.compile(
    r"(?:none|no (?:\w+ ){0,3}(?:findings?|issues?)|nothing|n/a)\b(?:\W*$| found| identified| remain)"
    r"|\d+(?:\W*$| ?[,;|·/] )|\W*$",
    re.IGNORECASE,
)
_RESOLVED = re.compile(
    r"(?<!NOT )\b(?:ADDRESSED|RESOLVED|FIXED)\b"
    r"|(?i:(?:[(\[]|[—–:|-] )(?:addressed|resolved|fixed)(?:[)\]]|[. |]*$))|~~|✅"
)


def round_line(number: int, addressed: int, still_open: int, cap: int = CAP) -> str:
    return f"round {number}/{cap}: {addressed}/{still_open}"


def _count(pattern: re.Pattern[str], text: str) -> int | None:
    match = pattern.search(text)
    word = match and (match[1] or match[2])
    return None if not word else int(word) if word.isdigit() else 0


def read_round(line: Line) -> Round | None:
    """`round 3/5: 2/1`, or the same in words. Counts that are not given stay unknown."""
    text = plain(line.text.lstrip("# "))[:500]
    match = _ROUND.match(text)
    if not match:
        return None
    rest = text[match.end() :]
    pair = _PAIR.match(rest)
    addressed, still_open = (int(pair[1]), int(pair[2])) if pair else (_count(_ADDRESSED, rest), _count(_OPEN, rest))
    # Without counts, "Round 2 fixed the loop" is prose, and "## Review round 2/5" only a title.
    if addressed is None and still_open is None and (not match["cap"] or line.text.lstrip().startswith("#")):
        return None
    cap = int(match["cap"] or CAP)
    return Round(number=int(match["number"]), cap=cap, addressed=addressed, open=still_open, line=line.number)


def severity_group(line: Line) -> str | None:
    """The severity of the list that a line such as `### Critical` or `Important findings:` introduces."""
    match = _FINDING.match(plain(line.text.lstrip("# "))[:200])
    return match["severity"].capitalize() if match and _GROUP.fullmatch(match["rest"]) else None


def read_finding(line: Line, group: str | None, in_round: int) -> ReviewFinding | None:
    """A line that starts or ends with a severity, or a bullet under one. "No Critical findings" is none."""
    is_row = line.text.lstrip().startswith("|")
    if line.text.lstrip().startswith(">"):
        return None
    text = plain(line.text.lstrip("#| ").rstrip("| ").replace(" | ", " " if is_row else " | "))[:2000]
    match = _FINDING.match(text)
    # "Minor changes were made" is prose: a severity in words needs a mark after it.
    marked = match and (is_row or match["severity"][0] in "Pp" or re.match(r"[\])]| ?[:(—–-]", match["rest"]))
    if match and marked:
        severity, rest = match["severity"].capitalize(), match["rest"].lstrip("]):—–-. ")
    elif is_bullet(line.text) and (trailing := _TRAILING_SEVERITY.fullmatch(text)):
        severity, rest = trailing["severity"].capitalize(), trailing["rest"]
    elif group and is_bullet(line.text) and line.indent < 2:
        severity, rest = group, text
    else:
        return None
    if _NOTHING.match(rest):
        return None
    resolved = bool(_RESOLVED.search(text)) or text.lower().startswith("[x]")
    return ReviewFinding(severity=severity, text=rest, line=line.number, round=in_round, resolved=resolved)
