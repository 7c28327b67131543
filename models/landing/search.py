"""Finds the branches that can land together, in few test runs: all are tried at once, and halved on red."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

Branch = TypeVar("Branch")
Given = TypeVar("Given", contravariant=True)


class Failure(NamedTuple):
    reason: str
    # The tests could not be started, so nothing is known.
    unchecked: bool = False


class Merger(Protocol[Given]):
    def merge(self, onto: str, branch: Given) -> str | Failure:
        """The new commit."""

    def test(self, commit: str, branches: Sequence[Given]) -> Failure | None:
        """Runs the tests that these branches call for."""

    def same_tests(self, one: Given, other: Given) -> bool: ...


class Found(NamedTuple, Generic[Branch]):
    # It has passed, unless nothing is `landed`.
    commit: str
    landed: list[Branch]
    left_out: list[tuple[Branch, str]]
    # Those that were left out for no fault of their own: the tests could not run, or fail without them too.
    blameless: list[Branch]


def _merge_all(
    merger: Merger[Branch], onto: str, branches: Sequence[Branch]
) -> tuple[list[tuple[Branch, str]], list[tuple[Branch, str]]]:
    """Each branch that merges, with its commit; and each that does not, with the reason."""
    merged, refused = list[tuple[Branch, str]](), list[tuple[Branch, str]]()
    for branch in branches:
        result = merger.merge(merged[-1][1] if merged else onto, branch)
        refused.append((branch, result.reason)) if isinstance(result, Failure) else merged.append((branch, result))
    return merged, refused


def search(merger: Merger[Branch], start: str, target: str, branches: Sequence[Branch]) -> Found[Branch]:
    good, landed, left_out, waiting = start, list[Branch](), list[tuple[Branch, str]](), list(branches)
    blameless = list[Branch]()
    while True:
        # A branch that conflicted with one that has since been left out gets another try here.
        merged, refused = _merge_all(merger, good, waiting)
        chain = [branch for branch, _ in merged]
        failure = merger.test(merged[-1][1], [*landed, *chain]) if merged else None
        if failure is None:
            return Found(merged[-1][1] if merged else good, [*landed, *chain], [*left_out, *refused], blameless)
        green, red = 0, len(merged)
        while red - green > 1:
            middle = (green + red) // 2
            if sooner := merger.test(merged[middle - 1][1], [*landed, *chain[:middle]]):
                red, failure = middle, sooner
            else:
                green = middle
        good, landed, culprit = merged[green - 1][1] if green else good, [*landed, *chain[:green]], chain[green]
        blamed = [culprit]
        reason = (
            f"unchecked: {failure.reason}"
            if failure.unchecked
            else f"the tests fail once it is merged: {failure.reason}"
        )
        if before := None if landed else merger.test(start, [culprit]):
            blamed = [each for each in waiting if merger.same_tests(each, culprit)]
            reason = (
                f"unchecked: {before.reason}"
                if before.unchecked
                else f"the tests fail with it, and on {target} alone: {failure.reason}"
            )
        blameless += blamed if before or failure.unchecked else []
        left_out += ((each, reason) for each in blamed)
        waiting = [each for each in waiting if each not in landed and each not in blamed]
