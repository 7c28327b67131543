import json
import random

import pytest
from hypothesis import given, strategies as st
from nltk.metrics.agreement import AnnotationTask
from nltk.metrics.distance import binary_distance, interval_distance

from harness_cockpit.cockpit.harnesses.evals import results
from harness_cockpit.cockpit.workspace.disk import Stamp
from harness_cockpit.models.document import Document
from harness_cockpit.models.evals.alpha import Scale, alpha
from harness_cockpit.models.evals.measurement import ScenarioRun, measure
from harness_cockpit.models.evals.verdicts import parse_judge_json, parse_replay
from support.repo import codes, wait_for
from support.screen import cockpit

RUNS = "internal/results/benchmarks/cart/plain-reviewer/runs"
REPLAY = "internal/results/pipeline-replay/cart/plain"
# Krippendorff, "Computing Krippendorff's Alpha-Reliability": four coders, twelve units.
PUBLISHED = ("123321412...", "1233224125.3", ".3332342251.", "12332441251.")


@pytest.mark.parametrize(("scale", "value"), [(Scale.NOMINAL, 0.743), (Scale.ORDINAL, 0.815), (Scale.INTERVAL, 0.849)])
def test_alpha_of_the_published_example(scale, value):
    units = [tuple(None if mark == "." else int(mark) for mark in unit) for unit in zip(*PUBLISHED, strict=True)]
    assert round(alpha(units, scale), 3) == value


@pytest.mark.parametrize(("scale", "distance"), [(Scale.NOMINAL, binary_distance), (Scale.INTERVAL, interval_distance)])
def test_alpha_agrees_with_nltk(scale, distance):
    draw = random.Random(1)
    for _ in range(50):
        units = [tuple(draw.choice([None, 1, 2.5, 9, level, level]) for _ in range(4)) for level in range(15)]
        said = [
            (coder, n, value) for n, unit in enumerate(units) for coder, value in enumerate(unit) if value is not None
        ]
        assert alpha(units, scale) == pytest.approx(AnnotationTask(said, distance).alpha())


def verdict(marks, wrong=0, **more):
    severities = zip(("critical", "high", "medium", "low"), marks, strict=False)
    calls = [{"id": name.upper(), "severity": name, "found": mark == "x"} for name, mark in severities]
    return {"baseline_findings": calls, "false_positives": [{}] * wrong, "weighted_total": 50, **more}


def replay(*entries):
    return "findings:\n" + "".join(f"  - {{finding_id: F{n}, weight: {n}, {e}}}\n" for n, e in enumerate(entries, 1))


def measured(repo, *path):
    [scenario] = repo.cockpit("evals", "judges", *path, "--json").json["scenarios"]
    return scenario


def test_figures_come_from_the_findings_and_not_from_the_stored_metrics(repo):
    stored = {"metrics": {"recall": 0.99, "precision": 0.67}}
    for number in range(5):
        repo.write(f"{RUNS}/judge_{number}.json", json.dumps(verdict("x.x.", 1, detection=stored), indent=1))
        repo.write(f"{RUNS}/_rejected_old/judge_{number}.json", json.dumps(verdict("xxxx")))
    scenario = measured(repo)
    recall, precision = scenario["figures"]["recall"], scenario["figures"]["precision"]
    assert (recall["value"], recall["n"], precision["value"]) == (20 / 32, 5, 2 / 3)
    assert recall["interval"][0] < 0.5 and recall["interval"][1] > 0.75
    assert scenario["figures"]["alpha_nominal"] == {"n": 0, "value": None, "interval": None, "too_few": True}
    assert codes(scenario) == ["stored-differs"] * 5
    first = scenario["findings"][0]
    assert '"recall"' in repo.read(first["path"]).split("\n")[first["line"] - 1]
    for path in ("internal/results", "internal/results/benchmarks", "internal/results/benchmarks/cart"):
        assert measured(repo, path) == scenario


def test_too_few_and_undefined_are_not_numbers(repo):
    for number in range(5):
        repo.write(f"{RUNS}/run_{number}.json", json.dumps({"judges": [verdict("x"), verdict("x")]}))
        said = repo.cockpit("evals", "judges").out
        assert said.count("too few") == (5 if number < 4 else 0)
    assert said.count("undefined (n=5)") == 3


def test_replays_list_disagreements_and_have_no_precision(repo):
    for number in range(5):
        repo.write(f"{REPLAY}/run-{number}/score.yaml", replay("caught: true", "caught: true", "caught: false"))
        repo.write(f"{REPLAY}/run-{number}/judge_1.yaml", replay("caught: true", "caught: false", "caught: null"))
    scenario = measured(repo)
    assert [(each["run"], each["finding"]) for each in scenario["disputes"]] == [
        (f"plain/run-{number}", "F2") for number in range(5)
    ]
    assert (scenario["figures"]["precision"]["n"], scenario["figures"]["alpha_nominal"]["n"]) == (0, 10)
    assert "low-agreement" in codes(scenario)


def test_votes_stand_in_for_missing_judges_and_are_no_extra_judge(repo):
    repo.write(f"{REPLAY}/run-1/majority_vote.yaml", replay("caught: true, votes: 2/3", "caught: false, votes: 0/3"))
    for name, first in (("score", "true"), ("judge_1", "true"), ("judge_2", "false")):
        repo.write(f"{REPLAY}/run-1/{name}.yaml", replay(f"caught: {first}", "caught: false"))
        [dispute] = (scenario := measured(repo))["disputes"]
        assert scenario["verdicts"] == 3
        assert sorted(each["found"] for each in dispute["opinions"]) == [False, True, True]
    assert [each["judge"] for each in dispute["opinions"]] == ["judge_1", "judge_2", "score"]


def test_a_verdict_saved_as_the_text_of_a_reply(repo):
    repo.write(f"{RUNS}/judge_1.json", json.dumps({"result": f"```json\n{json.dumps(verdict('x'))}\n```"}))
    repo.write(f"{RUNS}/run_1.json", json.dumps({"result": "The review."}))
    assert (measured(repo)["verdicts"], measured(repo)["findings"]) == (1, [])


def test_a_bad_file_fails_the_command_and_queues_nothing(repo):
    assert repo.cockpit("evals", "judges").code == 2
    repo.write(f"{RUNS}/judge_1.json", '{\n"baseline_findings": ]')
    result, item = repo.cockpit("evals", "judges"), repo.item("benchmarks/cart")
    assert result.code == 1 and "judge_1.json:2: not JSON" in result.out
    assert (item["state"], item["needs_you"], codes(item)) == ("unreadable", None, ["unreadable"])


def test_a_large_scenario_is_measured_by_the_command_and_remembered_until_it_changes(repo, monkeypatch):
    monkeypatch.setattr(results, "MOST_FILES_AT_ONCE", 0)
    file = repo.write(f"{RUNS}/judge_1.json", json.dumps({"judges": [verdict("xx.."), verdict("x...")]}))
    wait_for(lambda: Stamp.of(file.stat()).settled)
    assert repo.item("benchmarks/cart")["state"] == "not-measured"
    assert measured(repo) == measured(repo) and repo.item("benchmarks/cart")["state"] == "too-few"
    file.write_text(json.dumps(verdict("x")))
    assert repo.item("benchmarks/cart")["state"] == "not-measured"


async def test_a_scenario_on_the_screen(repo):
    repo.write(f"{RUNS}/judge_1.json", json.dumps({"judges": [verdict("xx"), verdict("x.")]}))
    async with cockpit(repo.root) as lead:
        await lead.sees("0 need you · 0 working", "too few", "HIGH  1 of 2 say found")
        await lead.click("1 of 2 say found", times=2)
        await lead.sees("judge 2   missed")


_KEYS = [
    "findings",
    "baseline_findings",
    "judges",
    "id",
    "weight",
    "found",
    "votes",
    "weighted_total",
    "individual_scores",
    "result",
]
_VALUES = st.sampled_from([True, None, "1/3", "9/2", "nan", "٣", 0, 1e-320, 10**400, "{", "a"])
_DATA = st.recursive(_VALUES, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(_KEYS), inner))


@given(_DATA, st.lists(st.fixed_dictionaries(dict.fromkeys(("id", "weight", "found", "votes"), _VALUES))))
def test_no_result_file_raises(data, entries):
    for value in (data, {"findings": entries, "baseline_findings": entries, "individual_scores": data}):
        for parse in (parse_judge_json, parse_replay):
            verdicts = parse(Document.of(json.dumps(value), "judge_1")).verdicts
            assert measure([ScenarioRun("a", "run", verdicts)]).verdicts == len(verdicts)
