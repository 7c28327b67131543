"""Pennyfarthing's result files: what each judge said of one run."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..document import Document
from ..findings import Finding, Place, error, warning
from ..json_data import read_json
from ..wording import one_line
from ..yaml_data import BadData, LocatedData, Route, read_yaml

SEVERITY_WEIGHTS = {"critical": 15, "high": 10, "medium": 5, "low": 2}
_UNLABELLED_WEIGHT, _MOST_JUDGES, _LARGEST = 5, 100, 1e12
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False}
_VERDICT_KEYS = ("baseline_findings", "weighted_total")


class JudgeCall(NamedTuple):
    """Whether a judge says that the run found one known issue. None is a missing value."""

    id: str
    title: str
    weight: float
    found: bool | None
    evidence: str
    place: Place


@dataclass(frozen=True)
class JudgeVerdict:
    judge: str
    calls: tuple[JudgeCall, ...]
    # From 0 to 100.
    score: float | None
    # None where the file does not record them.
    false_positives: int | None = None

    @property
    def hits(self) -> int:
        return sum(call.found is True for call in self.calls)

    @property
    def weight_found(self) -> float:
        return sum(call.weight for call in self.calls if call.found)

    @property
    def weight_judged(self) -> float:
        return sum(call.weight for call in self.calls if call.found is not None)

    @property
    def recall(self) -> float | None:
        return self.weight_found / self.weight_judged if self.weight_judged else None

    @property
    def precision(self) -> float | None:
        claims = 0 if self.false_positives is None else self.hits + self.false_positives
        return self.hits / claims if claims else None


class JudgeFile(NamedTuple):
    """The verdicts and findings read from one result file."""

    verdicts: tuple[JudgeVerdict, ...]
    findings: tuple[Finding, ...]


def _number(value: object) -> float | None:
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            return float(value) if math.isfinite(float(value)) and 0 <= float(value) < _LARGEST else None
    return None


def _at(data: object, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _words(value: object) -> str:
    return one_line(str(value)[:300]) if isinstance(value, str | int | float) else ""


class _File:
    def __init__(self, path: str, lines: LocatedData) -> None:
        self.path, self._lines = path, lines
        self.name = path.rpartition("/")[2].partition(".")[0]
        self.findings: list[Finding] = []

    def warn(self, code: str, message: str, route: Route) -> None:
        self.findings.append(warning(code, message, self.path, self._lines.line(*route)))

    def calls(self, entries: object, route: Route, *, weighed: bool) -> Iterator[tuple[JudgeCall, Any]]:
        """A judge's calls, each with its entry. Replays give each finding a weight; judge files give it a severity."""
        if not isinstance(entries, list | None):
            self.warn("bad-finding", f"{route[-1]} must be a list", route)
        seen = set()
        for index, entry in enumerate(entries if isinstance(entries, list) else ()):
            here, name = (*route, index), _words(_at(entry, "finding_id") or _at(entry, "id"))
            by_severity = SEVERITY_WEIGHTS.get(_words(_at(entry, "severity")).lower(), _UNLABELLED_WEIGHT)
            weight = _number(_at(entry, "weight")) if weighed else by_severity
            if not name or name in seen or weight is None:
                fault = "has no id" if not name else f"repeats {name}" if name in seen else "has no weight"
                self.warn("bad-finding", f"a finding {fault}, and is left out", here)
                continue
            seen.add(name)
            found = _ANSWERS.get(_words(entry.get("caught", entry.get("found"))).lower())
            if found is None:
                self.warn("bad-finding", f"{name} is neither found nor missed, and counts as a missing value", here)
            place = Place(path=self.path, line=self._lines.line(*here))
            yield (
                JudgeCall(name, _words(entry.get("title")), weight, found, _words(entry.get("evidence")), place),
                entry,
            )

    def compare(self, stored: object, route: Route, computed: float | None, *, scale: int = 1) -> None:
        """Warns if a stored figure differs from the computed one by more than rounding: a model did the arithmetic."""
        if (number := _number(stored)) is None or computed is None:
            return
        if abs(number - computed * scale) > 0.0051 * scale:
            message = f"{route[-1]} is stored as {number:g}, and the findings give {round(computed * scale, 3):g}"
            self.warn("stored-differs", message, route)


def parse_replay(document: Document) -> JudgeFile:
    """`score.yaml` and `judge_N.yaml` are one judge each. A vote file stands for all, without their names."""
    try:
        yaml = read_yaml(document.text)
    except BadData as problem:
        return JudgeFile((), (error("unreadable", str(problem), document.path, problem.line),))
    file, entries = _File(document.path, yaml), _at(yaml.data, "findings")
    if not isinstance(entries, list):
        return JudgeFile((), (error("unreadable", "it has no list of findings", document.path, yaml.line("findings")),))
    calls = list(file.calls(entries, ("findings",), weighed=True))
    own = JudgeVerdict(file.name, tuple(call for call, _ in calls), None)
    file.compare(_at(yaml.data, "score_pct"), ("score_pct",), own.recall, scale=100)
    voters = tuple(_voters(calls, _at(yaml.data, "individual_scores")))
    score = None if own.recall is None else round(100 * own.recall, 6)
    return JudgeFile(voters or (JudgeVerdict(own.judge, own.calls, score),), tuple(file.findings))


def _voters(calls: list[tuple[JudgeCall, Any]], scores: object) -> Iterator[JudgeVerdict]:
    """Rebuilds unnamed judges' verdicts from vote tallies. Pooled recall and alpha do not depend on who voted how."""
    tallies = []
    for call, entry in calls:
        ayes, _, cast = map(_number, _words(entry.get("votes")).partition("/"))
        if ayes is not None and cast is not None and ayes <= cast <= _MOST_JUDGES:
            tallies.append((call, ayes, int(cast)))
    given = [_number(score) for score in scores] if isinstance(scores, list) else []
    for index in range(max((cast for *_, cast in tallies), default=0)):
        votes = (call._replace(found=index < ayes, evidence="") for call, ayes, cast in tallies if index < cast)
        yield JudgeVerdict("a vote", tuple(votes), given[index] if index < len(given) else None)


def parse_judge_json(document: Document) -> JudgeFile:
    """A verdict, or a run that holds one under `judge` or several under `judges`."""
    try:
        found = read_json(document.text)
    except BadData as problem:
        return JudgeFile((), (error("unreadable", str(problem), document.path, problem.line),))
    file, data = _File(document.path, found), found.data
    places: list[tuple[Route, str, object]] = [((), file.name, data), (("judge",), file.name, _at(data, "judge"))]
    if isinstance(judges := _at(data, "judges"), list):
        places = [(("judges", n), f"judge {n + 1}", each) for n, each in enumerate(judges)] or places
    held = ((route, name, table) for route, name, each in places if (table := _verdict_in(each)))
    verdicts = tuple(_verdict(file, route, name, table) for route, name, table in held)
    if not verdicts and file.name.startswith("judge"):
        file.warn("no-verdict", f"it has neither {' nor '.join(_VERDICT_KEYS)}, and is left out", ())
    return JudgeFile(verdicts, tuple(file.findings))


def _verdict_in(data: object) -> dict[str, Any] | None:
    """Saved straight from `claude -p`, the verdict is text under `result`, perhaps in a fence."""
    if isinstance(text := _at(data, "result"), str) and not any(_at(data, key) for key in _VERDICT_KEYS):
        with suppress(ValueError, RecursionError):
            data = json.loads(text[text.index("{") : text.rindex("}") + 1])
    return data if isinstance(data, dict) and any(key in data for key in _VERDICT_KEYS) else None


def _verdict(file: _File, route: Route, name: str, table: dict[str, Any]) -> JudgeVerdict:
    calls = file.calls(table.get("baseline_findings"), (*route, "baseline_findings"), weighed=False)
    wrong = table.get("false_positives")
    verdict = JudgeVerdict(
        judge=name,
        calls=tuple(call for call, _ in calls),
        score=_number(table.get("weighted_total")),
        false_positives=len(wrong) if isinstance(wrong, list) else None,
    )
    for key, computed in (("recall", verdict.recall), ("precision", verdict.precision)):
        file.compare(_at(table, "detection", "metrics", key), (*route, "detection", "metrics", key), computed)
    return verdict
