"""The overview of an issue."""

from ... import api
from .export import Issue


def _draw(item: api.Item, sheet: api.Sheet) -> None:
    issue = Issue.of(item)
    kind = issue.type + ("" if issue.priority is None else f", priority {issue.priority}")
    facts = {"type": kind, "assignee": issue.assignee, "part of": ", ".join(issue.parents)}
    facts |= {"waits for": ", ".join(issue.blockers), "reason": issue.reason}
    for label in (label for label, text in facts.items() if text):
        text = api.claimed(issue.reason) if label == "reason" else facts[label]
        sheet.field(label, text, target=api.Place(path=item.path, line=issue.line))
    if item.progress:
        sheet.field("parts", api.progress_line(item.progress, "closed"))
    sheet.findings(item.findings)
    if issue.description:
        sheet.heading("Description")
        for line in issue.description.split("\n")[:200]:
            sheet.line(line)
    sheet.notes(item.findings)


OVERVIEW = api.View("Overview", _draw)
