"""Real tools' output, whole and as pipes and wrappers leave it. `expected.json` is what each sample says."""

import json
from pathlib import Path

import pytest

from harness_cockpit.models.runners.counts import observed_counts
from harness_cockpit.models.runners.output import EXIT_LINE, summaries_in
from harness_cockpit.models.runners.summary import Status
from harness_cockpit.models.runs import Run

FOLDER = Path(__file__).parent / "samples"
SAMPLES = {path.stem: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.txt"))}
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
RED = [name for name, said in EXPECTED.items() if any(", failed: " in each for each in said)]
# These list one job or hook on each line, so a cut leaves the others' states and no total.
LISTS = ("gh-", "pre-commit", "prek")
# The longest `tail` that leaves a passing total and no trace of the failure.
BLIND = {
    "jest-cannot-load": 4,
    "jest-coverage-missed": 5,
    "playwright-failed": 1,
    "pytest-coverage-missed": 1,
    "pytest-interrupted": 1,
    "vitest-cannot-load": 4,
}


def told(output):
    return [f"{each.tool}, {each.check}, {each.status}: {each.text}" for each in summaries_in(output)]


def tail(output, number):
    return "".join(output.splitlines(keepends=True)[-number:])


def statuses_behind_tail(name, shortest=1):
    numbers = range(shortest, SAMPLES[name].count("\n") + 1)
    tails = (summaries_in(tail(SAMPLES[name], number)) for number in numbers)
    # An exit line says nothing unless the command echoed it.
    return [{each.status for each in found if each.tool != EXIT_LINE} for found in tails]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_read(name):
    assert told(SAMPLES[name]) == EXPECTED[name]


@pytest.mark.parametrize("name", [name for name in RED if not name.startswith(LISTS)])
def test_no_tail_turns_a_failure_into_a_pass(name):
    for statuses in statuses_behind_tail(name, BLIND.get(name, 0) + 1):
        assert Status.FAILED in statuses or not statuses


@pytest.mark.parametrize("name", [name for name in SAMPLES if name not in RED and not name.startswith(LISTS)])
def test_no_tail_turns_a_pass_into_a_failure(name):
    assert not any(Status.FAILED in statuses for statuses in statuses_behind_tail(name))


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("jest-cannot-load", 5),
        ("vitest-cannot-load", 5),
        ("vitest-unhandled-error", 4),
        ("node-tap-timeout", 4),
        ("node-spec-timeout", 1),
        ("pytest-interrupted", 2),
        ("pytest-coverage-missed", 2),
        ("vitest-coverage-missed", 1),
        ("go-failed", 1),
        ("cargo-failed", 1),
        ("bun-cannot-load", 2),
        ("turbo", 2),
    ],
)
def test_the_last_trace_of_a_failure_is_enough(name, number):
    assert [each.status for each in summaries_in(tail(SAMPLES[name], number))] == [Status.FAILED]


@pytest.mark.parametrize(
    ("name", "number"),
    [("jest-passed", 4), ("vitest-passed", 4), ("playwright-passed", 1), ("bun-passed", 2), ("cargo-filtered", 2)],
)
def test_a_total_that_lost_lines_is_marked(name, number):
    assert [each.partial for each in summaries_in(tail(SAMPLES[name], number))] == [True]
    assert [each.partial for each in summaries_in(SAMPLES[name])] == [False]


def test_cargos_doc_tests_alone_are_no_empty_run():
    assert told(tail(SAMPLES["cargo-passed"], 5)) == []


@pytest.mark.parametrize(
    "form", ["\x1b[32m{}\x1b[0m\n", "{}\r\n", "@shop/api:test: {}\n", "apps/api test: {}\n", "api-1  | {}\n"]
)
def test_colour_and_prefixes_change_nothing(form):
    for name, output in SAMPLES.items():
        if not name.startswith(("gh-", "turbo", "pnpm-recursive", "prettier")):
            assert told("".join(map(form.format, output.splitlines()))) == EXPECTED[name], name


@pytest.mark.parametrize("name", RED)
def test_a_failure_hidden_by_a_pipe_fails_the_leads_own_run(name):
    assert not Run(command="x", exit_status=0, counts=observed_counts(SAMPLES[name].split("\n"))).passed


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith("-passed")])
def test_a_pass_passes_the_leads_own_run(name):
    assert Run(command="x", exit_status=0, counts=observed_counts(SAMPLES[name].split("\n"))).passed
