import shutil
import time

from harness_cockpit.cockpit.core.live.burn_alerts import BurnAlerts
from harness_cockpit.cockpit.opening import open_backend
from support.freeharness import ACCEPTED, dispatch, hand_off
from support.repo import codes
from support.transcripts import Transcript


def burned(repo):
    return repo.item("checkout/1.1")["detail"]["burn"]["cache_read"]


def test_a_tasks_burn_survives_the_clean_up_of_its_transcripts_and_goes_on(repo, empty_home):
    hand_off(repo)
    Transcript.lead(repo.root).dispatch("impl-1_1").call(cache_read=700)
    assert burned(repo) == 700
    shutil.rmtree(empty_home / "claude")
    shutil.rmtree(empty_home / "cache")
    assert (burned(repo), codes(repo.item("checkout/1.1"), "warning")) == (700, [])
    Transcript.lead(repo.root).dispatch("fix-1_1").call(cache_read=50)
    budget = repo.cockpit("budget", "--json").json
    assert (budget["tasks"][0]["cache_read"], budget["total"]) == (750, 750)
    assert repo.cockpit("usage", "--by", "task", "--json").json["rows"][0]["cache_read"] == 50


def test_a_transcript_that_is_still_there_is_believed_when_it_shrinks(repo):
    dispatch(repo)
    worker = Transcript.lead(repo.root).dispatch("impl-1_1")
    worker.call(cache_read=1)
    shorter = worker.path.read_bytes()
    worker.call(cache_read=10)
    assert burned(repo) == 11
    worker.path.write_bytes(shorter)
    assert burned(repo) == 1


def test_dispatches_are_split_into_implementation_review_and_fix_rounds(repo):
    hand_off(repo, then=ACCEPTED)
    lead = Transcript.lead(repo.root)
    for minute, name in enumerate(["impl", "fix", "review", "fix", "review", "fix"]):
        sent = lead.dispatch(f"{name}-1_1", at=60 * minute + 1e9)
    sent.dispatch("scout", at=2e9)
    burn = open_backend().read_board().items[1].burn
    labels = [burn.parts[each.id].label for each in sorted(burn.dispatches, key=lambda each: each.started)]
    assert labels == ["implementation", "rework", "review", "fix round 1", "re-review 1", "fix round 2", "fix round 2"]


def test_a_quiet_worker_with_no_handoff_joins_the_queue(repo):
    dispatch(repo)
    long_ago = time.time() - 2 * 3600 - 60
    worker = Transcript.lead(repo.root).dispatch("impl-1_1", at=long_ago)
    worker.call(cache_read=1, at=long_ago)
    assert repo.item("checkout/1.1")["needs_you"] == "quiet for 2h, with no handoff"
    worker.call(cache_read=1)
    assert repo.item("checkout/1.1")["needs_you"] is None


def test_a_forecast_ends_with_the_last_agent(repo):
    def minutes_left():
        [task] = [item for item in open_backend().read_board().items if item.key.kind == "task"]
        return task.burn.minutes_left

    dispatch(repo, Ceiling=1000)
    lead = Transcript.lead(repo.root)
    worker = lead.dispatch("impl-1_1")
    worker.call(cache_read=200)
    assert minutes_left() == 20
    worker.say("Done.")
    assert minutes_left() is None
    lead.dispatch("fix-1_1").call(cache_read=300)
    assert minutes_left() == 5


def test_one_alert_at_80_percent_and_one_at_the_ceiling_even_across_restarts(repo):
    dispatch(repo, Ceiling=100)
    worker, raised = Transcript.lead(repo.root).dispatch("impl-1_1"), []
    for tokens in (79, 1, 10, 10, 1, 50):
        worker.call(cache_read=tokens)
        backend = open_backend()
        raised.append(BurnAlerts(backend).new(backend.read_board()))
    assert raised == [
        [],
        ["checkout/1.1 is at 80% of its ceiling of 100"],
        [],
        [],
        ["checkout/1.1 is over its ceiling of 100"],
        [],
    ]
