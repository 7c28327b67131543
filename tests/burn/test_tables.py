import csv
import re
import time

import pytest

from support.freeharness import dispatch
from support.oat import FOLDER, brief, write_project
from support.transcripts import Transcript

DAY = 86400


@pytest.fixture
def spent(repo):
    dispatch(repo, "1.1", Class="=SUM(A1)", Tier="strong")
    dispatch(repo, "1.2", Class="1.10", scope=["web/"])
    lead = Transcript.lead(repo.root)
    lead.call(cache_read=1)
    worker = lead.dispatch("impl-1_1")
    worker.call(cache_read=10, at=time.time() - 3 * DAY)
    worker.call(cache_read=100)
    lead.dispatch("impl-1_2").call(cache_read=1000, model="a-model-nobody-knows")
    lead.dispatch("scout").call(cache_read=10_000)
    Transcript.lead(repo.root.with_name("elsewhere")).call(cache_read=100_000)
    return repo


def rows(repo, command, by, *more):
    return {
        row.get(by) or row["id"]: row["cache_read"]
        for row in repo.cockpit(command, "--by", by, "--json", *more).json["rows"]
    }


@pytest.mark.parametrize("by", ["day", "task", "class", "tier", "model"])
def test_every_grouping_adds_up_to_the_total(spent, by):
    assert (sum(rows(spent, "budget", by).values()), sum(rows(spent, "usage", by).values())) == (11_111, 111_111)
    assert "11,111" in spent.cockpit("budget", "--by", by).out.splitlines()[-1]


def test_the_lead_the_unattributed_and_other_repositories_have_their_own_rows(spent):
    expected = {"fast": 1000, "strong": 110, "(the lead)": 1, "(unattributed)": 10_000}
    assert (rows(spent, "budget", "tier"), rows(spent, "usage", "tier")) == (
        expected,
        expected | {"(other repositories)": 100_000},
    )


def test_since_narrows_the_counts_and_not_the_verdict(spent):
    dispatch(spent, "1.1", Ceiling=105)
    assert (
        rows(spent, "budget", "task", "--since", "2d")["checkout/1.1"],
        spent.cockpit("budget", "--since", "2d").code,
    ) == (100, 1)
    assert sum(rows(spent, "usage", "day", "--since", "2d").values()) == 111_101
    assert spent.cockpit("usage", "--since", "yesterday").code == 2


def test_an_unknown_model_is_unpriced_and_never_free(spent):
    task = spent.cockpit("budget", "--json").json["tasks"][1]
    assert (task["id"], task["cost"], task["unpriced_calls"]) == ("checkout/1.2", None, 1)
    table = spent.cockpit("usage").out.splitlines()
    assert "cost (at least)" in table[0] and table[1].endswith(" unpriced") and table[3].endswith("+ unpriced")


def test_csv_cells_stay_text(spent):
    table = list(csv.DictReader(spent.cockpit("budget", "--by", "class", "--csv").out.splitlines()))
    assert [(row["class"], row["cache_read"]) for row in table[:2]] == [("'1.10", "1000"), ("'=SUM(A1)", "110")]


def test_an_oat_project_gets_the_dispatches_that_name_it_and_no_dispatch_counts_twice(repo):
    write_project(repo, brief("p01", "p02"))
    write_project(repo, brief("p01"), folder=".oat/projects/shared/other")
    dispatch(repo)
    lead = Transcript.lead(repo.root)
    lead.dispatch("worker", f"Do p01-t02 of {FOLDER}/plan.md").call(cache_read=1)
    lead.dispatch("impl-p02").dispatch("scout").call(cache_read=10)
    lead.dispatch("impl-p01").call(cache_read=100)
    lead.dispatch("impl-1_1", f"See {FOLDER}").call(cache_read=1000)
    slug = FOLDER.rpartition("/")[2]
    assert rows(repo, "budget", "task") == {"checkout/1.1": 1000, slug: 11, "(the lead)": 0, "(unattributed)": 100}


def test_two_harnesses_items_of_one_id_each_have_their_own_burn(repo):
    dispatch(repo, "1")
    repo.write(".superpowers/sdd/checkout/progress.md", "Task 1: dispatched\n")
    lead = Transcript.lead(repo.root)
    lead.dispatch("worker", "Read .freeharness/sdd/checkout/1.brief.md").call(cache_read=10)
    lead.dispatch("other", "Read .superpowers/sdd/checkout/task-1-brief.md").call(cache_read=1000)
    tasks = repo.cockpit("budget", "--json").json["tasks"]
    assert [task["cache_read"] for task in tasks if task["id"] == "checkout/1"] == [10, 1000]
    assert repo.cockpit("budget").out.count("1,010") == 1


@pytest.mark.parametrize("command", ["budget", "usage"])
def test_a_call_dated_past_the_calendar_is_on_an_unknown_day(repo, command):
    lead = Transcript.lead(repo.root)
    lead.call(cache_read=7)
    lead.path.write_text(re.sub(r'"\d{4}-\d\d-\d\dT[^"]*"', '"9999-12-31T23:59:59-23:00"', lead.path.read_text()))
    assert rows(repo, command, "day") == {"unknown": 7}
