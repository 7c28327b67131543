"""The rules of the queue that hold for every harness."""

from .board import Item, Need, Snooze, Urgency
from .findings import Severity, info, unanswered_errors, warning
from .wording import tokens

_SEVERITY_ORDER = list(Severity)


def triaged(item: Item) -> Item:
    """The item with its most urgent need, and its findings worst first. Finished work never queues."""
    if not (item.findings or (item.burn and item.burn.dispatches) or (item.need and (item.finished or item.archived))):
        return item
    findings, needs = list(item.findings), [item.need] if item.need else []
    if failing := unanswered_errors(item.findings):
        more = f" (+{len(failing) - 1})" if len(failing) > 1 else ""
        needs.append(Need(urgency=Urgency.ERROR, reason=failing[0].message + more))
    if item.burn and item.burn.over:
        reason = f"over its ceiling: {tokens(item.burn.cache_read or 0)} of {tokens(item.burn.ceiling or 0)}"
        findings.append((info if item.finished or item.archived else warning)("over-ceiling", reason, item.path))
        needs.append(Need(urgency=Urgency.OVER_CEILING, reason=reason))
    need = None if item.finished or item.archived else min(needs, key=lambda need: need.urgency, default=None)
    findings.sort(key=lambda finding: _SEVERITY_ORDER.index(finding.severity))
    same = need is item.need and tuple(findings) == item.findings
    return item if same else item.model_copy(update={"need": need, "findings": tuple(findings)})


def snoozed(item: Item, snooze: Snooze | None, now: float) -> Item:
    """The item with its need snoozed, unless the snooze has expired or the need has a new reason."""
    holds = snooze and item.need and now < snooze.until and snooze.need.gist == item.need.gist
    return item.model_copy(update={"need": None, "snooze": snooze}) if holds else item
