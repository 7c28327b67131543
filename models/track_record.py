"""The workers' track record, by model tier and task class."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from .measures import Figure, Meaning, bootstrap, percent, proportion
from .wording import tokens

ANY = "all"
NO_CASES = "No cases yet: no handoff has been evaluated here, and no reviewed task has finished."


class Trial(NamedTuple):
    """One task's result. An unknown value is None, which leaves the task out of that figure."""

    tier: str
    task_class: str
    # Whether the first "completed" claim that the lead judged was upheld.
    survived: bool | None = None
    # These two are for finished tasks alone.
    rounds: int | None = None
    burn: int | None = None


class Measure(NamedTuple):
    key: str
    meaning: Meaning
    of: Callable[[Sequence[Trial]], Figure]
    show: Callable[[float], str]


def _survival(trials: Sequence[Trial]) -> Figure:
    judged = [trial.survived for trial in trials if trial.survived is not None]
    return proportion(sum(judged), len(judged))


MEASURES = (
    Measure(
        "survived",
        Meaning(
            "Claims that survived",
            "Whether a worker's word can be trusted.",
            "The share of tasks whose first judged “completed” passed the guard and Verify, and was accepted.",
            "One case for each task, from the evaluations in the action log. An acceptance with a check that did not "
            "run is no case. The interval is Wilson's, at 95%.",
            "Whether the work was right, or what failed before you looked. You chose the tier, so harder tasks may "
            "have gone to stronger workers.",
        ),
        _survival,
        percent,
    ),
    Measure(
        "rounds",
        Meaning(
            "Rounds",
            "How much correction a worker needs.",
            "The mean number of fix rounds of a finished, reviewed task.",
            "The round lines that follow a fix, in its review file. The interval is a 95% bootstrap.",
            "Whether the worker was weak or the reviewer strict. Tasks that never finished are missing.",
        ),
        lambda trials: bootstrap([trial.rounds for trial in trials if trial.rounds is not None], fmean),
        lambda value: f"{value:.1f}",
    ),
    Measure(
        "burn",
        Meaning(
            "Burn",
            "What a task costs.",
            "The mean cache-read tokens of a finished task, its reviewers and fixes included.",
            "The dispatches that name the task; one with no transcript is no case. The interval is a 95% bootstrap.",
            "The price, which differs by model, or how big the task was.",
        ),
        lambda trials: bootstrap([trial.burn for trial in trials if trial.burn is not None], fmean),
        tokens,
    ),
)


class Group(NamedTuple):
    tier: str
    task_class: str
    # By the measure's key.
    figures: dict[str, Figure]


def track_record(trials: Sequence[Trial]) -> list[Group]:
    """All tasks; then each tier, followed by its classes; then each class over all tiers."""
    groups: dict[tuple[str, str], list[Trial]] = defaultdict(list)
    for trial in trials:
        if trial[2:] != (None, None, None):
            for group in {(tier, task_class) for tier in (ANY, trial.tier) for task_class in (ANY, trial.task_class)}:
                groups[group].append(trial)
    order = sorted(
        groups, key=lambda group: (group != (ANY, ANY), group[0] == ANY, group[0], group[1] != ANY, group[1])
    )
    return [Group(*group, {measure.key: measure.of(groups[group]) for measure in MEASURES}) for group in order]
