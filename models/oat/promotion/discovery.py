"""`discovery.md`, made from the brief's sections."""

from collections.abc import Callable, Sequence

from ...document import Document
from ...frontmatter import Setting, with_settings
from ...markdown import Markdown, Section
from .sections import Part, has_content, parts_of, split_rule, stacked, trimmed

QUICK_START = "oat-project-quick-start"
_SOLUTION_SPACE, _CHOSEN_DIRECTION = "## Solution Space", "### Chosen Direction"
# Each heading of the discovery, and the title in the brief that fills it.
_SOURCES: Sequence[tuple[str, Callable[[str], bool]]] = (
    ("## Initial Request", lambda title: title == "goal"),
    (_CHOSEN_DIRECTION, lambda title: title == "approach"),
    ("## Key Decisions", lambda title: title == "decisions"),
    ("## Constraints", lambda title: title.startswith("constraints")),
    ("## Success Criteria", lambda title: title == "outcomes"),
    # The plan drops a section of this name, so it would otherwise survive only in the archive.
    ("## Out of Scope", lambda title: title == "out of scope"),
    ("## Open Questions", lambda title: title == "known unknowns"),
    ("## Delivery Endpoint and Authority (from brief)", lambda title: title.startswith("delivery")),
)


def _deepened(text: str) -> str:
    markdown = Markdown(text)
    deeper = {heading.line for heading in markdown.headings if 3 <= heading.level <= 5}
    return "\n".join("#" + line.lstrip() if n in deeper else line for n, line in enumerate(markdown.lines, 1))


def _filling(parts: Sequence[Part]) -> dict[str, str]:
    filling = {}
    for heading, fills in _SOURCES:
        body = next((split_rule(part.body)[0] for part in parts if fills(part.title)), "")
        if has_content(body):
            filling[heading] = _deepened(body) if heading == _CHOSEN_DIRECTION else body
    return filling


def _find(markdown: Markdown, heading: str) -> Section | None:
    marks, _, title = heading.lower().partition(" ")
    return next(
        (s for s in markdown.sections() if (s.heading.level, s.heading.title.lower()) == (len(marks), title)), None
    )


def _placed(text: str, heading: str, body: str) -> str:
    """Replaces the body under a heading, or adds both."""
    markdown, block = Markdown(text), stacked([heading, body])
    if section := _find(markdown, heading):
        start, end = section.heading.line, section.end
    elif heading == _CHOSEN_DIRECTION and (parent := _find(markdown, _SOLUTION_SPACE)):
        start = end = parent.end
    else:
        block = stacked([_SOLUTION_SPACE if heading == _CHOSEN_DIRECTION else "", block])
        start = end = last.heading.line if (last := _find(markdown, "## Next Steps")) else markdown.end
    return stacked([trimmed(markdown.text(1, start)), block, trimmed(markdown.text(end, markdown.end))])


def discovery_text(brief: Document, template: Document | None, slug: str, date: str) -> str:
    """The text of `discovery.md`. Raises `BadData` if the template's frontmatter is invalid."""
    start = template.text.replace("{Project Name}", slug).replace("YYYY-MM-DD", date) if template else ""
    settings: dict[str, Setting] = {
        "oat_status": "in_progress",
        "oat_ready_for": QUICK_START,
        "oat_blockers": [],
        "oat_last_updated": date,
        "oat_generated": "false",
    }
    scaffold = Document.decode(template.path if template else "", start.encode("utf-8", "surrogateescape"))
    markdown = Markdown(with_settings(scaffold, settings, ("oat_template", "oat_template_name")).text, frontmatter=True)
    title = next((heading.line for heading in markdown.headings if heading.level == 1), None)
    lines = [line for n, line in enumerate(markdown.lines, 1) if n > markdown.frontmatter_end and n != title]
    text = stacked([f"# Discovery: {slug}", trimmed("\n".join(lines))])
    for heading, body in _filling(parts_of(Markdown(brief.text, frontmatter=True))).items():
        text = _placed(text, heading, body)
    return stacked([markdown.text(1, markdown.frontmatter_end + 1), text]) + "\n"
