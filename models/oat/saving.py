"""How a file was saved or cut short, where that hides something from OAT."""

from harness_cockpit.models.document import Document, fence_findings
from harness_cockpit.models.findings import Finding, warning
from harness_cockpit.models.markdown import Markdown


def crlf_lines(document: Document) -> frozenset[int]:
    """OAT matches no heading on such a line."""
    if "\r" not in document.saved:
        return frozenset()
    return frozenset(number for number, line in enumerate(document.saved_lines, 1) if "\r" in line)


def saving_findings(document: Document, markdown: Markdown) -> tuple[Finding, ...]:
    path, findings = document.path, []
    if crlf := crlf_lines(document):
        findings.append(warning("crlf", "CRLF line ends: OAT matches no heading on such lines", path, min(crlf)))
    if document.bom:
        findings.append(warning("bom", "a byte order mark: OAT may miss the frontmatter behind it", path, 1))
    if document.encoding.startswith("utf-16"):
        findings.append(warning("utf-16", "saved as UTF-16: OAT reads UTF-8 only", path, 1))
    return (*findings, *fence_findings(markdown, path))


def saving_advice(document: Document) -> str | None:
    """The cockpit writes a file as it was saved, so these are the lead's to put right."""
    faults = {
        "CRLF line ends": crlf_lines(document),
        "a byte order mark": document.bom,
        "UTF-16": document.encoding.startswith("utf-16"),
    }
    if not (found := " and ".join(name for name, present in faults.items() if present)):
        return None
    return f"{document.path} is saved with {found}, which the cockpit never changes: save it as plain UTF-8 with LF"
