"""A phase's folder: its plans, their summaries, and where it stands."""

import re
from typing import NamedTuple

from ... import api
from .reports import Report, read_status, read_summary

_FILE = re.compile(r"(?i)(?:(.*)-)?(plan|summary|verification|uat)(?:-([0-9].*))?\.md")
WAITS = {
    "gaps-found": api.Need(urgency=api.Urgency.BLOCKED, reason="its verification found gaps, and no plan closes them"),
    "human-needed": api.Need(urgency=api.Urgency.EVALUATION, reason="its verification leaves checks for a person"),
}


class Plan(NamedTuple):
    name: str
    plan: api.Source[Report] | None
    summary: api.Source[Report] | None


class Phase(NamedTuple):
    folder: str
    plans: tuple[Plan, ...]
    verification: api.Source[Report] | None
    # User acceptance tests, in which a person answers what the verification left open.
    uat: api.Source[Report] | None

    @property
    def name(self) -> str:
        return self.folder.rpartition("/")[2]

    @property
    def summaries(self) -> list[api.Source[Report]]:
        return [each.summary for each in self.plans if each.summary]

    @property
    def sources(self) -> list[api.Source[Report]]:
        return [*filter(None, (*(each.plan for each in self.plans), *self.summaries, self.verification, self.uat))]

    @property
    def verdict(self) -> str:
        return self.verification.value.status if self.verification and self.verification.value else ""

    def state(self, *, is_ticked: bool, is_left_behind: bool) -> str:
        """`is_left_behind` says that the project has gone on, so that what it once waited for no longer matters."""
        if len(self.summaries) < len(self.plans) or not self.plans:
            if is_ticked:
                return "done"
            return "in-progress" if self.summaries else "planned" if self.plans else "no-plans"
        is_tested = self.uat and self.uat.value and self.uat.value.status in ("complete", "passed", "resolved")
        is_answered = is_left_behind or (is_tested and self.verdict == "human-needed")
        return self.verdict if self.verdict in WAITS and not is_answered else "done"


class PhaseDetail(api.Detail):
    plans: tuple[tuple[str, str, bool], ...] = ()
    verdict: str = ""

    def public(self) -> dict[str, object]:
        plans = [{"id": name, "done": done} for name, _, done in self.plans]
        return {"plans": plans, "verification": self.verdict or None}


def read_phase(files: api.Files, folder: str) -> Phase:
    found: dict[str, dict[str, api.Source[Report]]] = {"plan": {}, "summary": {}, "verification": {}, "uat": {}}
    for place in (folder, f"{folder}/plans"):
        for name in filter(None, map(_FILE.fullmatch, files.names(place))):
            kind, numbers = name[2].lower(), [name[1], name[3] and name[3].partition("-")[0]]
            key = re.sub(r"\b[0-9]\b", r"0\g<0>", "-".join(filter(None, numbers)), count=1)
            found[kind][key] = files.load(f"{place}/{name[0]}", read_summary if kind == "summary" else read_status)
    plans, summaries = found["plan"], found["summary"]
    if len(plans) == len(summaries) == 1:  # a lone pair belongs together, whatever its names
        summaries = dict(zip(plans, summaries.values(), strict=True))
    pairs = tuple(Plan(key or "plan", plans.get(key), summaries.get(key)) for key in plans or summaries)
    return Phase(folder, pairs, *(next(reversed(found[kind].values()), None) for kind in ("verification", "uat")))
