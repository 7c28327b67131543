"""What a scenario's verdicts say of the reviewers, and of the judges themselves."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ..findings import Finding, Place, warning
from ..measures import Figure, Meaning, bootstrap, decimal, percent, proportion
from ..value import Value
from .alpha import Scale, Unit, alpha, pairable
from .verdicts import JudgeCall, JudgeVerdict

# Krippendorff's floor for tentative conclusions, and where Pennyfarthing warns.
LOWEST_ALPHA = 0.67


class JudgeMeasure(NamedTuple):
    meaning: Meaning
    # What its n counts.
    cases: str
    show: Callable[[float], str]


_BY_RUNS = "The 95% interval resamples whole runs, and is never narrower than Wilson's for that many findings."
_AGREEMENT = "Whether a judge's verdict can be trusted."
MEASURES = {
    "recall": JudgeMeasure(
        Meaning(
            "recall",
            "How thorough a review is.",
            "The share of a scenario's known issues, by weight, that the judges say were found.",
            f"Weight found over weight judged, from the findings. Each run counts once. {_BY_RUNS}",
            "Anything of issues that are not on the scenario's list, or whether the judges were right.",
        ),
        "runs",
        percent,
    ),
    "precision": JudgeMeasure(
        Meaning(
            "precision",
            "How far a review can be believed.",
            "The share of a review's claims, by count, that were known issues and not false positives.",
            f"Known issues found, over those plus false positives. Novel findings are on neither side. {_BY_RUNS}",
            "What a false alarm cost. Pipeline replays record no false positives, so they have no precision.",
        ),
        "runs",
        percent,
    ),
    "alpha_nominal": JudgeMeasure(
        Meaning(
            "alpha, nominal",
            _AGREEMENT,
            "How far judges agree, beyond chance, on whether a run found an issue: 1 is always, 0 is chance.",
            "Krippendorff's alpha over each finding that two or more judged. The 95% interval resamples findings.",
            "Whether they are right: one model can repeat one mistake. Findings of a run are taken as independent.",
        ),
        "findings",
        decimal,
    ),
    "alpha_ordinal": JudgeMeasure(
        Meaning(
            "alpha, ordinal",
            _AGREEMENT,
            "How far judges agree on a run's score, where only the order of scores counts.",
            "Krippendorff's alpha over each run that two or more scored. The 95% interval resamples runs.",
            "How many points apart they are. It is low when all runs are much alike, even for close scores.",
        ),
        "runs",
        decimal,
    ),
    "alpha_interval": JudgeMeasure(
        Meaning(
            "alpha, interval",
            _AGREEMENT,
            "How far judges agree on a run's score, where a gap counts by its square.",
            "Krippendorff's alpha over each run that two or more scored. The 95% interval resamples runs.",
            "Whether a point is worth the same all along the scale, or whether the score reflects good work.",
        ),
        "runs",
        decimal,
    ),
}


class ScenarioRun(NamedTuple):
    """One run of a scenario, with all its verdicts."""

    # The role, or the theme, that was run.
    contestant: str
    name: str
    verdicts: tuple[JudgeVerdict, ...]


class Opinion(Value):
    judge: str
    found: bool
    evidence: str
    place: Place


class Dispute(Value):
    run: str
    finding: str
    title: str
    weight: float
    opinions: tuple[Opinion, ...]

    @property
    def tally(self) -> str:
        return f"{sum(each.found for each in self.opinions)} of {len(self.opinions)} say found"


class Measurement(Value):
    runs: int
    verdicts: int
    # By the keys of `MEASURES`.
    figures: dict[str, Figure]
    # Recall and precision of each.
    contestants: dict[str, dict[str, Figure]]
    disputes: tuple[Dispute, ...]
    findings: tuple[Finding, ...]

    def public(self) -> dict[str, object]:
        def each_of(figures: dict[str, Figure]) -> dict[str, object]:
            return {name: figure.public() for name, figure in figures.items()}

        return {
            **self.model_dump(mode="json", exclude={"figures", "contestants"}),
            "figures": each_of(self.figures),
            "contestants": {name: each_of(figures) for name, figures in self.contestants.items()},
        }


def measure(trials: Sequence[ScenarioRun], findings: Iterable[Finding] = ()) -> Measurement:
    by_contestant = defaultdict(list)
    for trial in trials:
        by_contestant[trial.contestant].append(trial)
    opinions = [(trial, calls) for trial in trials for calls in _by_finding(trial)]
    answers: list[Unit] = [tuple(call.found for _, call in calls) for _, calls in opinions]
    scores: list[Unit] = [tuple(verdict.score for verdict in trial.verdicts) for trial in trials]
    alphas = {
        f"alpha_{scale}": bootstrap(
            pairable(answers if scale is Scale.NOMINAL else scores), partial(alpha, scale=scale)
        )
        for scale in Scale
    }
    low = (
        warning("low-agreement", f"{MEASURES[name].meaning.name} is {figure.value:.3f}, under {LOWEST_ALPHA}")
        for name, figure in alphas.items()
        if figure.value is not None and figure.value < LOWEST_ALPHA
    )
    disputes = (_dispute(trial, calls) for trial, calls in opinions if len({call.found for _, call in calls}) > 1)
    return Measurement(
        runs=len(trials),
        verdicts=sum(len(trial.verdicts) for trial in trials),
        figures=_detection(trials) | alphas,
        contestants={name: _detection(own) for name, own in by_contestant.items()},
        disputes=tuple(sorted(disputes, key=lambda dispute: -dispute.weight)),
        findings=(*low, *findings),
    )


def _by_finding(trial: ScenarioRun) -> Iterable[list[tuple[str, JudgeCall]]]:
    calls = defaultdict(list)
    for verdict in trial.verdicts:
        for call in verdict.calls:
            if call.found is not None:
                calls[call.id].append((verdict.judge, call))
    return calls.values()


def _dispute(trial: ScenarioRun, calls: Sequence[tuple[str, JudgeCall]]) -> Dispute:
    said = (Opinion(judge=judge, found=bool(c.found), evidence=c.evidence, place=c.place) for judge, c in calls)
    first = calls[0][1]
    run = f"{trial.contestant}/{trial.name}"
    return Dispute(run=run, finding=first.id, title=first.title, weight=first.weight, opinions=tuple(said))


class _Share(NamedTuple):
    part: float
    whole: float
    # How many findings or claims stand behind it.
    findings: float


def _recall(verdict: JudgeVerdict) -> _Share | None:
    judged = sum(call.found is not None for call in verdict.calls)
    return _Share(verdict.weight_found, verdict.weight_judged, judged) if verdict.weight_judged else None


def _precision(verdict: JudgeVerdict) -> _Share | None:
    claims = verdict.hits + (verdict.false_positives or 0)
    return None if verdict.precision is None else _Share(verdict.hits, claims, claims)


def _detection(trials: Sequence[ScenarioRun]) -> dict[str, Figure]:
    return {"recall": _pooled(list(_shares(trials, _recall))), "precision": _pooled(list(_shares(trials, _precision)))}


def _shares(trials: Sequence[ScenarioRun], share_of: Callable[[JudgeVerdict], _Share | None]) -> Iterator[_Share]:
    """One share for each run, averaged over its judges: more judges do not make more runs."""
    for trial in trials:
        if shares := list(filter(None, map(share_of, trial.verdicts))):
            yield _Share(*(sum(column) / len(shares) for column in zip(*shares, strict=True)))


def _pooled(shares: Sequence[_Share]) -> Figure:
    """The pooled share, with its interval widened to Wilson's: a bootstrap gives five perfect runs "100% to 100%"."""
    figure = bootstrap(shares, lambda some: sum(each.part for each in some) / sum(each.whole for each in some))
    if figure.value is None or figure.interval is None:
        return figure
    count = round(sum(each.findings for each in shares))
    low, high = proportion(round(figure.value * count), count).interval or figure.interval
    return figure._replace(interval=(min(low, figure.interval[0]), max(high, figure.interval[1])))
