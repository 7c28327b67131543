"""A phase's Base and Head: whether they fit together, and which phases a review scope names."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ..errors import BadInput, Refused
from ..findings import Finding, error, errors, warning
from .grammar import phase_of
from .markers import Sha, digits_of
from .progress import Phase, ProgressStatus

FINAL = "final"
_ID = r"p(?:-?rev)?[0-9]+"
_SCOPE = re.compile(rf"({_ID})(?:(?:-|\.\.)({_ID}))?", re.IGNORECASE)

Groups = Sequence[Sequence[str]]
# Whether the second commit is the first or descends from it.
Descends = Callable[[str, str], bool]
# Base and Head by phase, in one version of a journal.
Anchored = Mapping[str, tuple[str | None, str | None]]


class _Anchor(NamedTuple):
    name: str
    commit: str
    line: int

    def __str__(self) -> str:
        return f"{self.name} {self.commit[:8]}"


def phases_named(scope: str, phases: Sequence[Phase]) -> list[Phase] | None:
    """`pNN`, a run `pNN-pMM` in document order, or `final`. None if it names no such thing."""
    if scope.lower() == FINAL:
        return [phase for phase in phases if phase.standing in (ProgressStatus.ACCEPTED, ProgressStatus.DONE)]
    match, ids = _SCOPE.fullmatch(scope), [phase.id for phase in phases]
    ends = [phase_of(match[1]), phase_of(match[2] or match[1])] if match else []
    if not ends or any(end not in ids for end in ends):
        return None
    first, last = (ids.index(end or "") for end in ends)
    return list(phases[first : last + 1]) or None


def phases_in_scope(scope: str, phases: Sequence[Phase]) -> list[Phase]:
    named = phases_named(scope, phases)
    if named is None:
        order = ", ".join(phase.id for phase in phases) or "none"
        raise BadInput(f"{scope} is not a phase, a run of phases in document order, or final; the phases are {order}")
    if not (kept := [phase for phase in named if phase.standing is not ProgressStatus.EXTRACTED]):
        raise Refused("empty-scope", f"{scope} holds no phase to review: none is accepted, or all are extracted")
    return kept


def group_of(phase: str, groups: Groups) -> Sequence[str]:
    return next((group for group in groups if phase in group), (phase,))


def contradictions(
    phases: Sequence[Phase],
    groups: Groups,
    commits: Mapping[str, str | None],
    descends: Descends,
    path: str,
    *,
    as_one_range: bool = False,
) -> Iterator[Finding]:
    """Findings for anchors out of order. Only those that git has count, and in a parallel group only accepted heads."""

    def anchor(phase: Phase, label: str, sha: Sha | None) -> _Anchor | None:
        commit = commits.get(sha.digits) if sha else None
        return _Anchor(f"{phase.id}'s {label}", commit, sha.line) if sha and commit else None

    def in_order(code: str, earlier: _Anchor | None, later: _Anchor | None) -> Iterator[Finding]:
        if earlier and later and not descends(earlier.commit, later.commit):
            yield error(code, f"{later} does not descend from {earlier}", path, later.line)

    bases = {phase.id: anchor(phase, "Base", phase.base) for phase in phases}
    heads = {phase.id: anchor(phase, "Head", phase.head) for phase in phases}
    before: list[Phase] = []
    for _, members in groupby(phases, lambda phase: group_of(phase.id, groups)):
        unit = list(members)
        based = list(filter(None, (bases[phase.id] for phase in unit)))
        for phase in unit:
            yield from in_order("anchor-not-ancestor", bases[phase.id], heads[phase.id])
        for other in based[1:]:
            if other.commit != based[0].commit:
                yield error("anchor-group-base", f"{other} is not its group's fork base, {based[0]}", path, other.line)
        merged = [heads[phase.id] for phase in unit if as_one_range or phase.standing is ProgressStatus.ACCEPTED]
        for earlier, later in pairwise(merged):
            yield from in_order("anchor-group-order", earlier, later)
        for previous in before if based else ():
            if group_of(previous.id, groups) != group_of(unit[0].id, groups):
                yield from in_order("anchor-gap", heads[previous.id], based[0])
        before = unit
    for phase in phases[:-1] if as_one_range else ():
        yield from in_order("anchor-not-contained", heads[phase.id], heads[phases[-1].id])


class Repair(NamedTuple):
    """The likeliest way to fix a broken anchor. The lead decides."""

    finding: Finding
    phase: Phase
    anchor: str
    # None when no neighbour's anchor suggests one.
    commit: str | None


def repairs(phases: Sequence[Phase], groups: Groups, findings: tuple[Finding, ...]) -> Iterator[Repair]:
    """Suggests repairs: a phase starts where the last one ended, or at its group's fork, and ends where the next
    starts.
    """
    broken = {finding.line: finding for finding in errors(findings) if finding.code.startswith("anchor-")}
    for index, phase in enumerate(phases):
        group = group_of(phase.id, groups)
        forks = [each.base for each in phases[:index] if each.id in group and each.base]
        ends = [each.head for each in phases[:index] if each.id not in group and each.head]
        starts = [each.base for each in phases[index + 1 :] if each.id not in group and each.base]
        start = digits_of(forks[0] if forks else ends[-1] if ends else None)
        if phase.base and phase.base.line in broken:
            yield Repair(broken[phase.base.line], phase, "base", start)
        elif phase.head and (finding := broken.get(phase.head.line)):
            # A pair that does not fit is reported at its Head, whichever of the two is wrong.
            if finding.code == "anchor-not-ancestor" and start and not _same(start, digits_of(phase.base)):
                yield Repair(finding, phase, "base", start)
            else:
                yield Repair(finding, phase, "head", starts[0].digits if starts else None)


def _same(one: str | None, other: str | None) -> bool:
    return one == other or bool(one and other and (one.startswith(other) or other.startswith(one)))


def started_after(phase: str, order: Sequence[str], anchors: Anchored, groups: Groups) -> str | None:
    """The first later phase that has a Base. A member of the same parallel group is not later."""
    later = (each for each in order[order.index(phase) + 1 :] if each not in group_of(phase, groups))
    return next((each for each in later if anchors.get(each, (None, None))[0]), None)


def late_fixes(phases: Sequence[Phase], versions: Sequence[Anchored], groups: Groups, path: str) -> Iterator[Finding]:
    """Finds Heads that moved after a later phase began. `versions` are the journal's, oldest first.

    If Base moved too, history was rewritten, which is not a late fix.
    """
    order = [phase.id for phase in phases]
    for phase in phases:
        for version in versions if phase.head else ():
            base, head = version.get(phase.id, (None, None))
            later = started_after(phase.id, order, version, groups) if head else None
            if phase.head and head and later and _same(base, digits_of(phase.base)):
                if not _same(head, phase.head.digits):
                    message = f"{phase.id}'s Head moved from {head[:8]} after {later} got its Base"
                    yield warning("late-fix", message, path, phase.head.line)
                break
