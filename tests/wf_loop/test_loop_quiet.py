"""What the lead can do nothing about is a note, and its honest twin still warns."""

import pytest

from support.ageing import commit_days_ago, headline, loud
from support.repo import codes
from support.wf_loop import ACTIVE, JOURNAL, audit, cycle


def errors_in(text):
    return [finding.code for finding in audit(text).findings if finding.severity != "info"]


def test_a_dead_loop_is_seen_in_a_fresh_clone(repo):
    repo.write(JOURNAL, ACTIVE + cycle(1))
    commit_days_ago(repo, 3)
    assert repo.item("auto")["needs_you"].startswith("quiet for 3 days")
    repo.append(JOURNAL, cycle(2))
    assert headline(repo) == "0 need you · 1 working"


def test_a_loop_that_died_months_ago_is_idle(repo):
    repo.write(JOURNAL, ACTIVE + cycle(1, verify="FAIL"))
    commit_days_ago(repo, 90)
    item = repo.item("auto")
    assert (headline(repo), item["state"], loud(item)) == ("0 need you · 0 working", "active", [])
    assert "idle" in codes(item)


def test_a_loop_that_never_started_is_not_working(repo):
    repo.write(JOURNAL, "## Status: IDLE (not yet started)\n")
    assert headline(repo) == "0 need you · 0 working"


@pytest.mark.parametrize(("days", "found"), [(3, []), (0, ["accepted-unverified"])])
def test_a_stopped_loop_does_not_warn_about_history(repo, days, found):
    repo.write(JOURNAL, "## Status: COMPLETED\n\n" + cycle(1, state="", verify="FAIL"))
    commit_days_ago(repo, days)
    assert loud(repo.item("auto")) == found


def test_a_review_in_other_words_is_not_a_skipped_one():
    assert errors_in(cycle(1, review=None, second_look="reviewed by two agents, both approve")) == []
    assert errors_in("## Cycle 1 — tidy the cache ✅ PASS\n\nMoved it to one module.\n") == []
    assert errors_in(cycle(1, review=None, finding="the review page is slow")) == ["accepted-unreviewed"]


def test_a_known_failure_is_not_held_against_a_cycle():
    assert errors_in(cycle(1, verify="FAIL in test_dns (pre-existing, unrelated)")) == []
    assert errors_in(cycle(1, verify="FAIL in test_dns")) == ["accepted-unverified"]
