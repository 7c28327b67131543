"""A task's brief, and the rules that it must keep."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from ..document import Document, fence_findings
from ..findings import Finding, error, warning
from ..markdown import Field, Markdown, Section, fields, plain
from ..scopes import escapes
from ..value import Value
from .brief_sections import (
    DigestRuling,
    ScopeEntry,
    digest_findings,
    digest_rulings,
    is_placeholder,
    scope_entries,
    verify_commands,
)

SDD = ".freeharness/sdd"
BRIEF_SUFFIX, REPORT_SUFFIX = ".brief.md", ".review.md"
DEFAULT_CEILING = 25_000_000
TIERS = ("strong", "standard", "fast")

_HEADERS = ("change", "task", "spec", "tier", "class", "ceiling", "base", "report")
_OPTIONAL = ("class", "ceiling")
_TASK_ID = re.compile(r"(?<![\w.])[0-9]+[A-Za-z]*(?:\.[0-9]+[A-Za-z]*)*")
_WHOLE_NUMBER = re.compile(r"[0-9]{1,15}|[0-9]{1,3}([,._' \u00a0\u202f])[0-9]{3}(?:\1[0-9]{3}){0,4}")


class Brief(Value):
    path: str
    title: str = ""
    change: str = ""
    # More than one in a batch.
    tasks: tuple[str, ...] = ()
    tier: str = ""
    task_class: str = "untagged"
    # None when the header is there and is no number: that is an error, not the default.
    ceiling: int | None = DEFAULT_CEILING
    # None when it is missing or could never name a commit.
    base: str | None = None
    base_line: int | None = None
    # None when it is missing or leaves the change's folder.
    report: str | None = None
    rulings: tuple[DigestRuling, ...] = ()
    digest: str = ""
    entries: tuple[ScopeEntry, ...] = ()
    depends: tuple[str, ...] = ()
    verify: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()

    @property
    def scope(self) -> tuple[str, ...]:
        return tuple(entry.pattern for entry in self.entries)


def base_fault(base: str) -> str | None:
    """Why this text cannot be given to git as a revision."""
    if base.startswith("-"):
        return f"Base {base} starts with -, which git would read as an option"
    return f"Base {base} is a placeholder" if not base or is_placeholder(base) else None


def _ceiling(text: str) -> int | None:
    return (int(re.sub(r"[^0-9]", "", text)) or None) if _WHOLE_NUMBER.fullmatch(text) else None


def _task_ids(text: str) -> tuple[str, ...]:
    words = re.split(r"[,;&\s]+", re.sub(r"\([^()]*\)", " ", text))
    return tuple(dict.fromkeys(word for word in words if word and word.lower() not in ("and", "batch", "task")))


def _report(text: str, change: str) -> str | None:
    path = posixpath.normpath(text)
    return path if path.startswith(f"{SDD}/{change}/") and not path.endswith(BRIEF_SUFFIX) else None


def _header_findings(path: str, found: Sequence[Field], folder: str) -> Iterator[Finding]:
    first = {header.key: header for header in reversed(found)}
    for key in _HEADERS:
        if key not in _OPTIONAL and not (key in first and first[key].value):
            yield error(
                "brief-header", f"the brief has no {key.title()} header", path, first[key].line if key in first else 1
            )
    ranks = [_HEADERS.index(header.key) for header in found]
    if late := next((found[index] for index in range(1, len(found)) if ranks[index] < ranks[index - 1]), None):
        yield warning("brief-header-order", f"the {late.key.title()} header is out of order", path, late.line)
    for header in found:
        if header.value != first[header.key].value:
            yield error(
                "brief-header", f"a second {header.key.title()} header differs from the first", path, header.line
            )
        elif header is first[header.key] and (fault := _value_fault(header, folder)):
            yield error(f"brief-{header.key}", fault, path, header.line)
        elif header.key == "change" and header.value and header.value != folder:
            yield warning("brief-change", f"Change says {header.value}, but the folder is {folder}", path, header.line)
        elif header.key == "base" and header.value and not re.fullmatch(r"[0-9a-fA-F]{7,64}", header.value):
            yield warning("brief-base", f"Base {header.value} is no commit id, so it can move", path, header.line)


def _value_fault(header: Field, folder: str) -> str | None:
    key, value = header.key, header.value
    if key == "ceiling":
        return None if _ceiling(value) else f"Ceiling must be a positive whole number, not {value or 'empty'}"
    if not value or key == "class":
        return None
    if key == "base":
        return base_fault(value)
    if is_placeholder(value):
        return f"{key.title()} is still the template's placeholder"
    if key == "spec" and re.search(r"[/\\]|\.md$", value):
        return f"Spec is a change's id, never a path: {value}"
    if key == "tier" and value.lower() not in TIERS:
        return f"Tier must be strong, standard or fast, not {value}"
    if key == "report" and not _report(value, folder):
        return f"Report must be a review file inside {SDD}/{folder}/, not {value}"
    return None


def _scope_findings(path: str, entries: Sequence[ScopeEntry], section: Section | None) -> Iterator[Finding]:
    if not entries:
        yield error("brief-scope", "the write scope is empty", path, section.heading.line if section else 1)
    for entry in entries:
        if is_placeholder(entry.pattern):
            yield error("brief-scope", f"the write scope holds a placeholder: {entry.pattern}", path, entry.line)
        elif escapes(entry.pattern):
            yield error("brief-scope", f"the write scope leaves the repository: {entry.pattern}", path, entry.line)


def read_brief(document: Document) -> Brief:
    page, path = Markdown(document.text, loose=True), document.path
    sections = [section for section in page.sections() if section.heading.level > 1]
    titles = [plain(h.title) for h in page.headings if h.level == 1 or re.match(r"Brief\b", plain(h.title))]
    title = next((each for each in titles[:2] if re.match(r"(?i)brief\b.*?(?::|\s[-—–]\s)", each)), "".join(titles[:1]))
    sections = [section for section in sections if plain(section.heading.title) != title]

    def section(pattern: str) -> Section | None:
        named = [each for each in sections if re.match(pattern, plain(each.heading.title), re.IGNORECASE)]
        return min(named, key=lambda each: each.heading.level, default=None)

    above = page.prose_between(1, sections[0].heading.line if sections else page.end)
    found = [header._replace(value=_bare(header.value)) for header in fields(above) if header.key in _HEADERS]
    value = {header.key: header.value for header in reversed(found)}
    in_folder = re.search(rf"(?:^|/){re.escape(SDD)}/([^/]+)/", path)
    folder = in_folder[1] if in_folder else value.get("change", "")
    why, scope, depends = section(r"why\b"), section(r"write[ -]scope\b"), section(r"depend(s|encies)\b")
    entries = scope_entries(page, scope)
    depends_text = " ".join(plain(line.text) for line in page.body(depends)) if depends else ""
    findings = [
        *_header_findings(path, found, folder),
        *_scope_findings(path, entries, scope),
        *digest_findings(path, page, why),
        *fence_findings(page, path),
    ]
    return Brief(
        path=path,
        title=re.sub(r"(?i)^brief\b.*?(?::|\s[-—–]\s|$)", "", title).strip(),
        change=folder,
        tasks=() if is_placeholder(value.get("task", "")) else _task_ids(value.get("task", "")),
        tier=value.get("tier", "").lower(),
        task_class=value["class"] if value.get("class") and not is_placeholder(value["class"]) else "untagged",
        ceiling=_ceiling(value["ceiling"]) if "ceiling" in value else DEFAULT_CEILING,
        base=None if base_fault(value.get("base", "")) else value["base"],
        base_line=next((header.line for header in found if header.key == "base"), None),
        report=_report(value.get("report", ""), folder),
        rulings=digest_rulings(page, why),
        digest=page.text(why.heading.line + 1, why.end).strip() if why else "",
        entries=tuple(entry for entry in entries if not is_placeholder(entry.pattern)),
        depends=() if depends_text.lower().lstrip().startswith("none") else tuple(_TASK_ID.findall(depends_text)),
        verify=verify_commands(page, section(r"verif(y|ication)\b")),
        findings=tuple(findings),
    )


def _bare(value: str) -> str:
    return value.replace("**", "").replace("`", "").strip()
