"""The rules of a verdict. Whatever is missing, mistyped or out of balance fails."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from ..findings import Finding, error
from ..yaml_data import LocatedData
from .data import shown
from .registry import ID_RULE, Registry, is_id

READY, NOT_READY, BLOCKED = VERDICTS = ("ready", "not-ready", "blocked")
COMMON = ("agent", "verdict", "task_id", "revision")
# For each field of counts: the total, then its parts.
_SUMS = {"tests": ("run", "passed", "failed", "skipped"), "spec": ("total", "met", "unmet")}


class Fault(NamedTuple):
    code: str
    message: str
    key: str


def is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_tally(value: object) -> bool:
    return is_count(value) or (
        isinstance(value, list) and all(_is_text(each) or (isinstance(each, dict) and each) for each in value)
    )


def _is_run(value: object) -> bool:
    return isinstance(value, dict) and _is_text(value.get("command")) and type(value.get("exit")) is int


# What each field must be, as a test and in words.
SHAPES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "behavior_change": (lambda value: isinstance(value, bool), "true or false"),
    "red_tests": (_is_tally, "a list of the tests that were seen to fail, or their count"),
    "violations": (_is_tally, "a list of the violations, or their count"),
    "commands": (
        lambda value: isinstance(value, list) and all(map(_is_run, value)),
        'a list of {"command": text, "exit": integer}',
    ),
    "upstream": (lambda value: isinstance(value, list) and all(map(is_id, value)), "a list of agent names"),
    **{key: (lambda value: isinstance(value, dict), f"the counts {', '.join(names)}") for key, names in _SUMS.items()},
}


def verdict_findings(registry: Registry, located: LocatedData, path: str) -> list[Finding]:
    """The findings that need only the verdict itself. If there are none, each field in `SHAPES` has its shape."""
    values = located.data
    if not isinstance(values, dict):
        return [error("bad-verdict", "a verdict must be an object", path, located.line())]
    faults = [*_common_faults(registry, values), *_shape_faults(values)]
    if values.get("verdict") in (READY, NOT_READY) and is_id(agent := values.get("agent")):
        owed = [key for key in registry.agents.get(str(agent), ()) if values.get(key) in (None, "")]
        faults += (Fault("missing-field", f"{agent} must give {key}", key) for key in owed)
    if not faults and values["verdict"] == READY:
        faults += _readiness_faults({key: value for key, value in values.items() if value is not None})
    return [error(code, message, path, located.line(key)) for code, message, key in faults]


def _common_faults(registry: Registry, values: Mapping[str, Any]) -> Iterator[Fault]:
    for key in (*COMMON, *["reason"] * (values.get("verdict") == BLOCKED)):
        value = values.get(key)
        if value is None:
            yield Fault("missing-field", f"{key} is missing", key)
        elif not _is_text(value):
            yield Fault("bad-field", f"{key} must be a text, not {shown(value)}", key)
        elif key == "agent" and value not in registry.agents:
            yield Fault("bad-field", f"unknown agent {shown(value)}; there are {', '.join(registry.agents)}", key)
        elif key == "verdict" and value not in VERDICTS:
            yield Fault("bad-field", f"verdict must be ready, not-ready or blocked, not {shown(value)}", key)
        elif key == "task_id" and not is_id(value):
            yield Fault("bad-field", f"task_id {shown(value)} must be {ID_RULE}", key)


def _shape_faults(values: Mapping[str, Any]) -> Iterator[Fault]:
    for key, (fits, words) in SHAPES.items():
        if (value := values.get(key)) is None:
            continue
        if not fits(value):
            yield Fault("bad-field", f"{key} must be {words}, not {shown(value)}", key)
        elif key in _SUMS:
            yield from _sum_faults(key, value)


def _sum_faults(key: str, counts: Mapping[str, Any]) -> Iterator[Fault]:
    total, *parts = _SUMS[key]
    wrong = [name for name in _SUMS[key] if not is_count(counts.get(name))]
    for name in wrong:
        if name in counts:
            yield Fault("bad-count", f"{key}.{name} must be a non-negative integer, not {shown(counts[name])}", key)
        else:
            yield Fault("missing-field", f"{key}.{name} is missing", key)
    if not wrong and counts[total] != (added := sum(counts[part] for part in parts)):
        yield Fault("imbalance", f"{key}.{total} is {counts[total]}, but {' + '.join(parts)} is {added}", key)


def _readiness_faults(values: Mapping[str, Any]) -> Iterator[Fault]:
    if values.get("behavior_change") and not values.get("red_tests"):
        yield Fault("no-red-test", "ready, but a behaviour change has no observed red test in red_tests", "red_tests")
    if values.get("commands") == []:
        yield Fault("not-ready", "ready, but no command was run", "commands")
    for run in values.get("commands", ()):
        if run["exit"]:
            yield Fault("not-ready", f"ready, but {shown(run['command'])} failed with exit {run['exit']}", "commands")
    for key, part in (("tests", "failed"), ("spec", "unmet")):
        if count := values.get(key, {}).get(part):
            yield Fault("not-ready", f"ready, but {key}.{part} is {count}", key)
    if values.get("violations"):
        yield Fault("not-ready", "ready, but there are violations", "violations")
