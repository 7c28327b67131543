"""Single lines of a review: a round line, and a reviewer's finding."""

import re

from .markdown import Line, is_bullet, plain
from .rounds import ReviewFinding, Round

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

_SEVERITIES = "P[0-3]|critical|important|minor|blocker|major|high|medium|low"
_SOME = r"[0-9]{1,6} (?:critical|important|minor)s?"
# "2 Critical + 1 Important addressed" is 3 addressed.
_BY_SEVERITY = re.compile(rf"\b{_SOME}(?:(?: ?[,+&/] ?| and ){_SOME})*", re.IGNORECASE)
_SEVERITY_WORDS = frozenset(("p0", "p1", "p2", "p3", *_SEVERITIES.split("|")[1:]))
_WORD = re.compile(r"[a-z0-9]+")
_SEVERITY = rf"(?P<severity>{_SEVERITIES})"
_FINDING = re.compile(
    rf"(?:\[[ xX]\] )?(?:(?:finding )?[A-Z]?\d{{1,3}}[.:)]? )?(?:severity:? )?\W{{0,4}}"
    rf"{_SEVERITY}(?![\w-])(?P<rest>.*)",
    re.IGNORECASE,
)
_TRAILING_SEVERITY = re.compile(rf"(?P<rest>.+) [\[(]{_SEVERITY}[\])]\.?", re.IGNORECASE)
_GROUP = re.compile(r"(?: (?:findings?|issues?)\b[^:]*| ?\([^()]*\))?:?", re.IGNORECASE)
_ZERO = r"(?:0|none|nothing|n/a|no (?:\w+ ){0,3}(?:findings?|issues?))"
_NOTHING = re.compile(
    rf"{_ZERO}(?: found| identified| remain\w*)?(?:\W+(?:{_SEVERITIES})\W+{_ZERO})*\W*|\W*", re.IGNORECASE
)
_TALLY = re.compile(rf"\d+(?:\W+(?:{_SEVERITIES})\W+\d+)*\W*", re.IGNORECASE)
_RESOLVED = re.compile(r"^(?:\[x\]|~~|✅)|(?:[(\[]|[—–:|.-] )(?:addressed|resolved|fixed)[)\]. ]*$", re.IGNORECASE)
_SEVERE_WORD = re.compile(r"\b(?:P[0-3]|critical|important|blocker)\b", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:no|none|nothing|not|zero|0|without)\b", re.IGNORECASE)
_OBJECTION = re.compile(
    r"needs? (?:fix|change|work)|changes? (?:are )?(?:requested|required|needed)|request(?:s|ed|ing)? changes"
    r"|rejected|must (?:be )?fix|\b(?:pending|in progress|queued|dispatched|awaiting|tbd)\b",
    re.IGNORECASE,
)
_CLEAN = re.compile(
    r"\b(?:no (?:[\w,/-]+ ){0,5}(?:findings?|issues?|problems?|concerns?|defects?|blockers?|comments?)|none|nothing"
    r"|(?:0|zero) (?:findings|issues)|approved?|lgtm|(?:looks|all) (?:good|fine|right|correct)|clean|pass(?:ed)?)\b"
    r"|✅|: 0\b",
    re.IGNORECASE,
)


def round_line(number: int, addressed: int, still_open: int, cap: int = CAP) -> str:
    return f"round {number}/{cap}: {addressed}/{still_open}"


def _summed(split: re.Match[str]) -> str:
    return str(sum(map(int, re.findall("[0-9]+", split[0]))))


def _count(pattern: re.Pattern[str], text: str) -> int | None:
    """The count that `pattern` finds. Counts by severity are added up: `0 Critical open, 1 Important open` is 1."""
    plain_counts = _BY_SEVERITY.sub(_summed, text)
    if plain_counts != text and (each := [m[1] for m in pattern.finditer(plain_counts) if m[1] and m[1].isdigit()]):
        return sum(map(int, each))
    match = pattern.search(plain_counts)
    word = match and (match[1] or match[2])
    return None if not word else int(word) if word.isdigit() else 0


def read_round(line: Line, most: int = CAP) -> Round | None:
    """Parses `round 3/5: 2/1`, or the same in words. Counts that are not given stay unknown."""
    if "round" not in line.text[:80].lower():
        return None
    text = line.words[:500]
    match = _ROUND.match(text)
    if not match:
        return None
    rest = text[match.end() :]
    pair = _PAIR.match(rest)
    addressed, still_open = (int(pair[1]), int(pair[2])) if pair else (_count(_ADDRESSED, rest), _count(_OPEN, rest))
    # Without counts, "Round 2 fixed the loop" is prose, and "## Review round 2/5" only a title.
    if addressed is None and still_open is None and (not match["cap"] or line.text.lstrip().startswith("#")):
        return None
    # The worker can write here too, so a line may lower the cap, and never raise it past `most`.
    cap = min(most, int(match["cap"] or CAP))
    return Round(number=int(match["number"]), cap=cap, addressed=addressed, open=still_open, line=line.number)


def names_a_severity(line: Line) -> bool:
    """Whether the line has a severity word. This quick test spares most lines the slower ones."""
    return not _SEVERITY_WORDS.isdisjoint(_WORD.findall(line.text.lower()))


def severity_group(line: Line) -> str | None:
    """The severity of the list that a line such as `### Critical` or `Important findings:` introduces."""
    text = line.words[:200]
    match = None if text.lower().startswith("severity") else _FINDING.match(text)
    return match["severity"].capitalize() if match and _GROUP.fullmatch(match["rest"]) else None


def _severity_and_text(line: Line, group: str | None) -> tuple[str, str] | None:
    if line.text.lstrip().startswith("|"):
        cells = [plain(cell) for cell in line.text[:2000].split("|")]
        severity = next((cell for cell in cells if re.fullmatch(_SEVERITY, cell, re.IGNORECASE)), None)
        return (severity, " | ".join(cell for cell in cells if cell and cell != severity)) if severity else None
    text = line.words[:2000]
    if match := _FINDING.match(text):
        if text.lower().startswith("severity"):
            return match["severity"], match["rest"].strip(" :—–-") or "(see the review)"
        # "Minor changes were made" is prose: a severity in words needs a mark after it.
        if match["severity"][0] in "Pp" or re.match(r"[\])]|(?: \w+)?:| ?[(—–-]", match["rest"]):
            return match["severity"], re.sub(r"^(?: (?:findings?|issues?):)?[\]):—–. -]*", "", match["rest"])
    if is_bullet(line.text) and (trailing := _TRAILING_SEVERITY.fullmatch(text)):
        return trailing["severity"], trailing["rest"]
    return (group, text) if group and is_bullet(line.text) and line.indent < 2 else None


def read_finding(line: Line, group: str | None, in_round: int) -> ReviewFinding | None:
    """Parses a line that starts or ends with a severity, or a bullet under one. "No Critical findings" gives None."""
    found = None if line.text.lstrip().startswith(">") else _severity_and_text(line, group)
    if found is None or _NOTHING.fullmatch(found[1]) or _TALLY.fullmatch(found[1]):
        return None
    resolved = bool(_RESOLVED.search(plain(line.text)[:2000].rstrip("| ")))
    severity, text = found[0].capitalize(), found[1]
    return ReviewFinding(severity=severity, text=text, line=line.number, round=in_round, resolved=resolved)


def objects(line: Line, group: str | None) -> bool:
    """Whether a line that is not a finding still voices an objection."""
    text = plain(line.text)[:2000]
    if re.search(r"(?i)not (?:yet )?approved|could not|❌", text):
        return True
    if _DENIAL.search(text):
        return bool(re.search(rf"(?i)\b(?:{_SEVERITIES}): ?[1-9]", text))
    under_a_severity = group is not None and bool(text) and not _CLEAN.search(text)
    severe = _SEVERE_WORD.search(text) or (under_a_severity and _SEVERE_WORD.match(group or ""))
    return bool(_OBJECTION.search(text) or severe)


def says_clean(line: Line) -> bool:
    return bool(_CLEAN.search(plain(line.text)[:2000]))
