"""One ledger is often kept for feature after feature, each with its own Task 1. This tells them apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .entry import Entry, EntryKind
from .labels import same_task

_NAMES_A_FEATURE = re.compile(r"(?i)\W*(?:(?:new|next) )?(?:feature|plan|project|epic|correction)\b ?(?:[:：—–#-]|\d)")
# Such a section goes over the same tasks again.
_LOOKS_BACK = re.compile(
    r"(?i)\b(?:tasks? \d|reviews?|rounds?|summary|recap|final|status|"
    r"completed|completion|log|notes|resumed?|verif\w+)\b"
)
_BOILERPLATE = re.compile(
    r"(?i)^(?:feature|plan) ?[:：]|\b(?:sdd|subagent-driven development|progress|ledger)\b|\bplan:|\S+/|\.md\b"
)
_LONGEST_NAME = 40


class Divider(NamedTuple):
    """A heading, or a line that names a feature or a plan: a new feature may start there."""

    line: int
    text: str
    plan: str | None = None
    # A first-level heading, as the ledger's own title is.
    is_title: bool = False


class Feature(NamedTuple):
    # Empty for the tasks that stand under no name.
    name: str = ""
    plan: str | None = None
    # Where its lines name it themselves, as in `Correction 2 Task 1: …`: those words.
    prefix: str = ""


@dataclass
class _Group:
    title: str = ""
    plan: str | None = None
    is_prefix: bool = False
    entries: list[Entry] = field(default_factory=list)

    @property
    def tasks(self) -> set[str]:
        return {same_task(task) for entry in self.entries for task in entry.tasks}


def name_of(title: str) -> str:
    """A feature's name as a part of an id."""
    return "-".join(re.findall(r"\w+", _BOILERPLATE.sub(" ", title).lower()))[:_LONGEST_NAME].strip("-")


def _sections(entries: Sequence[Entry], dividers: Sequence[Divider]) -> list[tuple[list[Divider], list[Entry]]]:
    """Each run of dividers, with the entries that follow it. A run ends at the first line about a task."""
    sections: list[tuple[list[Divider], list[Entry]]] = [([], [])]
    has_tasks = False
    lines: list[Divider | Entry] = [*dividers, *entries]
    for each in sorted(lines, key=lambda each: each.line):
        if isinstance(each, Entry):
            sections[-1][1].append(each)
            has_tasks = has_tasks or bool(each.tasks)
        elif has_tasks:
            sections.append(([each], []))
            has_tasks = False
        else:
            sections[-1][0].append(each)
    return sections


def _starts_again(group: _Group, entries: Sequence[Entry], *, retitled: bool) -> bool:
    """Whether they begin with a task that was complete with other commits: the first, or any under a new title."""
    first = next((entry for entry in entries if entry.tasks and entry.kind is not EntryKind.NOTE), None)
    opening = next((same_task(entry.tasks[0]) for entry in group.entries if entry.tasks), None)
    opening = same_task(first.tasks[0]) if first and retitled else opening
    if first is None or same_task(first.tasks[0]) != opening or first.kind in (EntryKind.DEFERRED, EntryKind.RULING):
        return False
    earlier = [e for e in group.entries if e.kind is EntryKind.COMPLETE and opening in map(same_task, e.tasks)]
    same = first.commits and any(e.commits and e.commits.start == first.commits.start for e in earlier)
    return not same and any(each.in_place == first.in_place for each in earlier)


def _title(dividers: Sequence[Divider]) -> str:
    """The divider that names the feature best: one that says so, else its plan, else the last heading that can."""
    named = [each.text for each in dividers if _NAMES_A_FEATURE.match(each.text) and not each.plan]
    plans = [re.sub(r"^.*/(?:[0-9]{4}-[0-9]{2}-[0-9]{2}-)?", "", each.plan) for each in dividers if each.plan]
    others = [each.text for each in dividers if name_of(each.text) and not _LOOKS_BACK.search(each.text)]
    return next(iter([*named[-1:], *plans[-1:], *others[-1:]]), "")


def feature_named(divider: Divider) -> str:
    """The name of the feature that a divider may start; empty if it can start none."""
    return name_of(_title([divider]))


def _groups(entries: Sequence[Entry], dividers: Sequence[Divider]) -> list[_Group]:
    groups: list[_Group] = []
    by_name: dict[str, _Group] = {}
    current = _Group()
    for own, section in _sections(entries, dividers):
        title, plan = _title(own), next((each.plan for each in reversed(own) if each.plan), None)
        is_named = any(_NAMES_A_FEATURE.match(each.text) and not each.plan for each in own)
        if plan and current.plan:
            is_new = plan != current.plan
        else:
            bare, retitled = [e for e in section if not e.feature], any(each.is_title for each in own)
            is_new = is_named or bool(title and _starts_again(current, bare, retitled=retitled))
        if known := by_name.get(name_of(title)) if is_named or plan else None:
            current = known
        elif is_new or not groups:
            current = by_name[name_of(title)] = _Group(title, plan)
            groups.append(current)
        current.plan = current.plan or plan
        for entry in section:
            if entry.feature and name_of(entry.feature) not in by_name:
                groups.append(by_name.setdefault(name_of(entry.feature), _Group(entry.feature, is_prefix=True)))
            (by_name[name_of(entry.feature)] if entry.feature else current).entries.append(entry)
    return groups


def by_feature(entries: Sequence[Entry], dividers: Sequence[Divider]) -> tuple[tuple[Feature, ...], tuple[Entry, ...]]:
    """The features, and the entries each with its feature's name. While no task's number repeats, there is one."""
    groups = _groups(entries, dividers)
    tasks, plans = [task for group in groups for task in group.tasks], [group.plan for group in groups if group.plan]
    if len(tasks) == len(set(tasks)) and len(set(plans)) < 2:
        return (Feature(plan=next(iter(plans), None)),), tuple(entry._replace(feature="") for entry in entries)
    features: dict[str, Feature] = {}
    placed: list[Entry] = []
    alone = sum(not group.is_prefix for group in groups) == 1
    for number, group in enumerate(groups, 1):
        name = "" if alone and number == 1 else name_of(group.title)
        name = f"{name or 'part'}-{number}" if name in features or (number > 1 and not name) else name
        features[name] = Feature(name, group.plan, group.title * group.is_prefix)
        placed += (entry._replace(feature=name) for entry in group.entries)
    return tuple(features.values()), tuple(sorted(placed, key=lambda entry: entry.line))
