import pytest

from harness_cockpit.cockpit.core.deciding.track_record import workers_record
from harness_cockpit.cockpit.opening import open_backend
from support.freeharness import ACCEPTED, hand_off, handoff, report_path, tick
from support.screen import cockpit
from support.transcripts import Transcript


def figures(tier="all", task_class="all"):
    backend = open_backend()
    return next(
        g.figures for g in workers_record(backend, backend.read_board()) if (g.tier, g.task_class) == (tier, task_class)
    )


def judge(repo, task, *how, verify="`true`", **options):
    hand_off(repo, task, files=[f"src/{task}.py"], scope=[f"src/{task}.py"], verify=verify, **options)
    result = repo.cockpit("evaluate", task, *how, "--reason", "so", "--yes")
    assert result.code == 0, result.err


def test_a_task_is_one_case_and_its_first_claim_is_the_one_that_counts(repo):
    for task in ("1.1", "1.2", "1.3"):
        judge(repo, task, "--accept")
    judge(repo, "1.4", "--accept", "--override", "flaky", verify="`false`")
    judge(repo, "1.5", "--return")
    repo.write(report_path("1.5"), handoff(["src/1.5.py"], "1.5", evidence=["now it works"]))
    assert repo.cockpit("evaluate", "1.5", "--accept", "--reason", "so", "--yes").code == 0
    judge(repo, "1.6", "--accept", "--override", "no tests", verify="")
    judge(repo, "1.7", "--accept", Tier="strong")
    assert (figures("fast")["survived"].n, figures("fast")["survived"].value) == (5, 0.6)
    assert figures("strong")["survived"].too_few
    assert figures()["survived"].n == 6
    repo.cockpit("undo")
    assert figures()["survived"].n == 5


def test_a_handoff_that_did_not_claim_completion_is_no_case(repo):
    judge(repo, "1.1", "--accept")
    hand_off(repo, "1.2", files=["src/b.py"], scope=["src/b.py"])
    repo.write(report_path("1.2"), handoff(["src/b.py"], "1.2", status="partial", partial_output="half"))
    assert repo.cockpit("evaluate", "1.2", "--return", "--reason", "go on", "--yes").code == 0
    assert figures()["survived"].n == 1


@pytest.fixture
def finished(repo):
    lead = Transcript.lead(repo.root)
    for number, lines in enumerate(["round 1/5: 0/0", *["round 1/5: 1/1\nround 2/5: 1/0"] * 4, "round 1/5: 1/1"], 1):
        hand_off(repo, f"1.{number}", then=f"{ACCEPTED}\n{lines}\n", Class="feature")
        lead.dispatch(f"impl-1_{number}").call(cache_read=1000 * number)
        if number < 6:
            tick(repo, f"1.{number}")
    return repo


def test_the_command_gives_each_figure_with_its_n_interval_and_meaning(finished):
    answer = finished.cockpit("evals", "workers", "--json").json
    rounds = answer["groups"][0]["rounds"]
    assert (rounds["n"], rounds["interval"][0] < 1.6 <= rounds["interval"][1]) == (5, True)
    assert all(answer["measures"][name]["cannot_tell"] for name in ("survived", "rounds", "burn"))
    assert "no cases" in finished.cockpit("evals", "workers").out


def test_rounds_and_burn_are_of_finished_tasks(finished):
    own = figures("fast", "feature")
    assert [(own[name].n, own[name].value) for name in ("rounds", "burn")] == [(5, 1.6), (5, 3000)]


async def test_the_screen_says_what_each_figure_means(finished):
    async with cockpit(finished.root) as lead:
        await lead.sees("burn 21k")
        await lead.press("m")
        await lead.sees("Claims that survived", "No cases.", "1.6", "n=5", "cannot tell")
