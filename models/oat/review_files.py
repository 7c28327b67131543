"""A file under `reviews/`: what it reviewed, and whether it leaves anything to act on."""

import re
from collections.abc import Iterator

from ..document import Document
from ..frontmatter import Frontmatter, read_frontmatter
from ..markdown import Markdown, fields, plain
from ..review_lines import names_a_severity, read_finding, severity_group
from ..value import Value
from ..yaml_data import text_of

_SEVERITIES = ("critical", "important", "high", "medium", "minor", "low")
_SLIGHT = ("minor", "low", "p3")
_PASS = re.compile(
    r"\W*(?:pass(?:ed|es)?|approved?|clean)\b(?!\W*(?:[/|?]|if\b|once\b|after\b|pending\b))", re.IGNORECASE
)
_NONE = re.compile(r"\W*(?:(?:none|0|n/a)\b|no (?:[\w,/-]+ ){0,5}(?:findings?|issues?)\b)", re.IGNORECASE)
_SEVERITY = "|".join(_SEVERITIES)
_COUNTED = re.compile(rf"\b([0-9]{{1,4}}) ({_SEVERITY})\b|\b({_SEVERITY}):? ([0-9]{{1,4}})\b", re.IGNORECASE)


class ReviewFile(Value):
    scope: str = ""
    type: str = ""
    date: str | None = None
    # It passes with nothing above Minor, or says that it found nothing. False if that cannot be read.
    clean: bool = False


def _verdict(frontmatter: Frontmatter, page: Markdown) -> str | None:
    """The review's own verdict. A re-review also has one for each earlier finding, further down."""
    if stated := frontmatter.text("oat_verdict") or frontmatter.text("oat_review_status"):
        return stated
    sections = [section for section in page.sections() if section.heading.level == 2]
    head = page.prose_between(1, sections[0].heading.line if sections else page.end)
    said = [each.value for each in fields(head) if each.key == "verdict"]
    for section in sections:
        if plain(section.heading.title).lower() == "verdict":
            said += [plain(line.text) for line in page.body(section) if line.text.strip()][:1]
    return said[0] if said else None


def _stated_counts(frontmatter: Frontmatter, page: Markdown) -> Iterator[tuple[str, bool]]:
    counts = frontmatter.values.get("oat_finding_counts")
    for severity, count in counts.items() if isinstance(counts, dict) else ():
        if severity.lower() in _SEVERITIES:
            yield severity.lower(), text_of(count) not in (None, "0")
    totals = (each.value for each in fields(page.prose) if each.key in ("findings", "findings by severity"))
    for before, after, first, then in _COUNTED.findall(plain(next(totals, ""))[:300]):
        yield (after or first).lower(), int(before or then) > 0


def _listed(page: Markdown) -> Iterator[tuple[str, bool]]:
    """Each severity that the body mentions as a heading or a finding, and whether anything stands under it."""
    group, waiting = None, False
    for line in page.prose:
        telling = names_a_severity(line)
        if (severity := severity_group(line) if telling else None) or (line.text.startswith("#") and not waiting):
            group, waiting = severity, severity is not None
        elif group and waiting and line.text.strip():
            # Whatever follows the heading is a finding, in any layout, unless it says that there is none.
            yield group.lower(), not _NONE.match(line.words)
            waiting = False
        elif telling and (finding := read_finding(line, None, 0)):
            yield finding.severity.lower(), not (finding.resolved or _NONE.match(finding.text))


def parse_review(document: Document) -> ReviewFile:
    page = Markdown(document.text, frontmatter=True)
    frontmatter = read_frontmatter(page, document.path)
    verdict, mentioned = _verdict(frontmatter, page), [*_stated_counts(frontmatter, page), *_listed(page)]
    found = {severity for severity, has_findings in mentioned if has_findings}
    if verdict is None:
        clean = not found and len({severity for severity, _ in mentioned}) > 2
    else:
        clean = bool(_PASS.match(verdict)) and found.issubset(_SLIGHT)
    dates = (frontmatter.text(key) for key in ("oat_generated_at", "oat_review_date", "oat_date"))
    return ReviewFile(
        scope=frontmatter.text("oat_review_scope") or "",
        type=(frontmatter.text("oat_review_type") or "").lower(),
        date=next(filter(None, dates), None),
        clean=clean and page.unclosed_fence is None,
    )
