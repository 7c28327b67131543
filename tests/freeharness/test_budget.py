from support.freeharness import brief, brief_path, dispatch
from support.repo import codes
from support.transcripts import Transcript


def burned(repo):
    budget = repo.cockpit("budget", "--json").json
    assert (
        sum(task["cache_read"] or 0 for task in budget["tasks"]) + budget["lead"] + budget["unattributed"]
        == budget["total"]
    )
    return {task["id"]: task["cache_read"] for task in budget["tasks"]} | {"unattributed": budget["unattributed"]}


def test_all_of_a_tasks_dispatches_add_up_without_the_leads_own(repo):
    dispatch(repo, "2.1")
    dispatch(repo, "2.10", scope=["web/"])
    lead = Transcript.lead(repo.root)
    lead.call(cache_read=5000)
    worker = lead.dispatch("impl-2_1")
    worker.call(cache_read=1)
    worker.dispatch("scout", f"Look at {brief_path('2.10')}").call(cache_read=10)
    lead.dispatch("review-2.1").call(cache_read=100)
    lead.dispatch("impl-2_10", f"Read {repo.root}/{brief_path('2.1')}.").call(cache_read=1000)
    lead.dispatch("impl-1_2_1").call(cache_read=7)
    assert burned(repo) == {"checkout/2.1": 1111, "checkout/2.10": None, "unattributed": 7}


def test_a_name_that_fits_two_changes_or_a_brief_that_is_gone_is_unattributed(repo):
    dispatch(repo)
    repo.write(".freeharness/sdd/billing/1.1.brief.md", brief(Change="billing"))
    lead = Transcript.lead(repo.root)
    lead.dispatch("impl-1_1").call(cache_read=1)
    lead.dispatch("impl-1_1", "Read .freeharness/sdd/deleted/1.1.brief.md").call(cache_read=10)
    lead.dispatch("impl-1_1", f"Read `{brief_path()}`").call(cache_read=100)
    Transcript.lead(repo.root.with_name("shop2")).dispatch("impl-1_1", brief_path()).call(cache_read=1000)
    assert burned(repo) == {"billing/1.1": None, "checkout/1.1": 100, "unattributed": 11}


def test_over_means_strictly_above(repo):
    dispatch(repo, Ceiling="1,000")
    worker = Transcript.lead(repo.root).dispatch("impl-1_1")
    worker.call(cache_read=1000)
    assert (repo.cockpit("budget").code, repo.item("checkout/1.1")["needs_you"]) == (0, None)
    worker.call(cache_read=1)
    result, item = repo.cockpit("budget"), repo.item("checkout/1.1")
    assert (result.code, result.out.splitlines()[1].split()) == (
        1,
        ["checkout/1.1", "1,001", "1,000", "100%", "<$0.01", "OVER"],
    )
    assert (codes(item), item["needs_you"][:16]) == (["over-ceiling"], "over its ceiling")


def test_no_transcript_is_unknown_and_not_zero(repo):
    dispatch(repo)
    assert repo.cockpit("budget").out.splitlines()[1].split() == ["checkout/1.1", "unknown", "25,000,000"]
    assert repo.cockpit("budget", "--json").json["total"] is None
