"""Dismisses an item's findings of one kind, or brings them back. The log entry is the record, so `undo` works."""

import json
from collections.abc import Mapping, Sequence
from itertools import accumulate

from ....models.board import Item, Tone
from ....models.dismissals import DISMISS, ITEM, REPOSITORY, SCOPE, SEEN, Evidence, is_dismissed
from ....models.edits import Plan
from ....models.errors import BadInput, Refused
from ....models.findings import Finding, Severity, folded
from ....models.forms import YES, Fact, FieldKind, FormField
from ....models.verifying.items import doubts
from ....models.wording import counted, listed
from ..action import Action, Request, Shortcut

# These report on the lead's own runs and decisions, and each has its own way out.
_ANSWERED_OTHERWISE = {
    "verify-failed": "return the work, or accept it with an override",
    "land-failed": "return the work, or land it again",
    "interrupted": "finish the action, or roll it back",
    "decision-overwritten": "put the decision back, or leave it out",
    "over-ceiling": "raise the ceiling, or snooze the item",
}
CODE = "code"
# The room for choices on a line of an 80-column form.
_CHOICES_WIDTH = 58
_CODE = FormField(name=CODE, label="Finding", help="The finding's code, if the item has several.", required=False)
_SCOPE = FormField(
    name=SCOPE,
    label="For",
    help="This item, or every item of the repository.",
    kind=FieldKind.CHOICE,
    required=False,
    choices=(ITEM, REPOSITORY),
)
_OFF = FormField(name="off", label="Bring back", help="Bring it back.", kind=FieldKind.SWITCH, required=False)


def _standing(item: Item) -> list[Finding]:
    return [each for each in doubts(item) if each.code not in _ANSWERED_OTHERWISE]


def _not_dismissable(code: str) -> Refused:
    return Refused("not-dismissable", f"{code} cannot be dismissed: {_ANSWERED_OTHERWISE[code]}")


def _offered(request: Request) -> list[Finding]:
    """The findings to choose from, with the one under the cursor first."""
    item = request.item
    found = [*filter(is_dismissed, item.findings)] if request.value("off") else _standing(item)
    return sorted(found, key=lambda each: each.place is None or each.place != request.place)


def _chosen_code(request: Request) -> str:
    item, code = request.item, request.value(CODE)
    codes = list(dict.fromkeys(each.code for each in _offered(request)))
    if code in _ANSWERED_OTHERWISE:
        raise _not_dismissable(code)
    if not code and len(codes) > 1:
        raise BadInput(f"name the finding with --code: {item.label} has {listed(codes, 8)}")
    if not codes or (code and code not in codes):
        what = "dismissed finding" if request.value("off") else "error or warning"
        others = f"; it has {listed(codes, 8)}" if codes else ""
        if not others and not request.value("off") and any(map(is_dismissed, item.findings)):
            others = "; to bring back what is dismissed, use --off, or “bring back” in the palette"
        raise Refused("no-finding", f"{item.label} has no {what} {code}".rstrip() + others)
    return code or codes[0]


class DismissFinding(Action):
    name = DISMISS
    title = "Dismiss or bring back"
    help = "Turn a finding into a note, until its evidence changes."
    argument = "ITEM"
    acts_on = None
    shortcuts = (
        Shortcut(DISMISS, "Z", "dismiss", "Dismiss a finding, until its evidence changes"),
        Shortcut("bring-back", None, "bring back", "Bring back a dismissed finding", {"off": YES}),
    )
    fields = (_CODE, _SCOPE, _OFF)

    def refusal(self, item: Item) -> Refused | None:
        if _standing(item) or any(map(is_dismissed, item.findings)):
            return None
        if code := next((each.code for each in item.findings if each.code in _ANSWERED_OTHERWISE), None):
            return _not_dismissable(code)
        return Refused("no-finding", f"{item.label} has no error or warning")

    def is_due(self, item: Item) -> bool:
        # Work that waits for a verdict has more useful keys for the footer.
        return bool(_standing(item)) and not (item.review and item.review.waiting)

    def facts(self, request: Request) -> Sequence[Fact]:
        if not (offered := _offered(request)):
            _chosen_code(request)
        tones = {Severity.ERROR: Tone.BAD, Severity.WARNING: Tone.ATTENTION}
        return [
            Fact(
                label=fold.first.severity.value, text=f"{fold.first.code}: {fold}", tone=tones.get(fold.first.severity)
            )
            for fold in folded(offered)
        ]

    def form_fields(self, request: Request) -> Sequence[FormField]:
        codes = tuple(dict.fromkeys(each.code for each in _offered(request)))
        # Those that do not fit are reached by moving the cursor to them.
        widths = accumulate(len(code) + 3 for code in codes)
        fitting = tuple(code for code, width in zip(codes, widths, strict=True) if width <= _CHOICES_WIDTH)
        code = _CODE.model_copy(update={"choices": fitting})
        return (code,) if request.value("off") else (code, _SCOPE)

    def defaults(self, request: Request) -> Mapping[str, str]:
        return {CODE: _offered(request)[0].code, SCOPE: ITEM}

    def plan(self, request: Request) -> Plan:
        item, code, scope = request.item, _chosen_code(request), request.value(SCOPE) or ITEM
        if request.value("off"):
            note = f"if {code} was dismissed for the repository, it is back on the other items too"
            return Plan(summary=f"{item.label}: brought back {code}", edits=(), notes=(note,), fields={DISMISS: code})
        items = [item, *(each for each in request.neighbours() if each.key != item.key)] if scope != ITEM else [item]
        found = [(each, finding) for each in items for finding in _standing(each) if finding.code == code]
        seen = list(dict.fromkeys(Evidence.of(finding, each.work, each.claims) for each, finding in found))
        names = list(dict.fromkeys(each.label for each, _ in found))
        return Plan(
            summary=f"{item.label}: dismissed {code}" + " for the repository" * (scope != ITEM),
            edits=(),
            notes=(f"{counted(len(found), 'finding')} on {listed(names)}; each comes back if its evidence changes",),
            fields={DISMISS: code, SCOPE: scope, SEEN: json.dumps(seen)},
        )
