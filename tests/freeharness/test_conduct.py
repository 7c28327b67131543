import pytest

from harness_cockpit.models.freeharness.conduct import conduct_findings, ended_worker, records_ask
from support.transcripts import Transcript, dispatches_in


@pytest.fixture
def lead(tmp_path):
    return Transcript.lead(tmp_path.resolve())


def codes(lead, *, recorded_ask=False, digest_since=None):
    dispatches = dispatches_in(lead.fields["cwd"])
    findings = conduct_findings(dispatches, brief_path="b.md", recorded_ask=recorded_ask, digest_since=digest_since)
    return [finding.code for finding in findings]


def test_a_fourth_reviewer_needs_an_ask(lead):
    for board_filter in ("python", "database", "security"):
        lead.dispatch(f"{board_filter}-reviewer")
    assert codes(lead) == []
    lead.dispatch("pr-reviewer")
    assert (codes(lead), codes(lead, recorded_ask=True)) == (["reviewer-cap"], [])


def test_a_reviewer_held_back_is_in_a_second_round(lead):
    for reviewer in [lead.dispatch(f"review{number}", at=10) for number in range(3)]:
        reviewer.say("No findings.", at=20)
    lead.dispatch("pr-reviewer", at=30)
    assert codes(lead) == []


@pytest.mark.parametrize(
    ("text", "recorded"),
    [
        ("The user asked for four reviewers.", True),
        ("- **User ask:** 5 reviewers in this round", True),
        ("More than three reviewers, as\nrequested by the user.", True),
        ("No user ask for more than three reviewers is recorded.", False),
        ("The user did not ask for four reviewers.", False),
        ("The user asked for two reviewers on task 2.4.", False),
        ("Four reviewers ran. The user asked for speed.", False),
        ("```\nThe user asked for four reviewers.\n```", False),
    ],
)
def test_a_recorded_ask(text, recorded):
    assert records_ask(text) is recorded


@pytest.mark.parametrize(("length", "expected"), [(7999, []), (8000, ["reply-length"])])
def test_the_length_of_a_reply(lead, length, expected):
    worker = lead.dispatch("impl-1_1")
    worker.say("x" * 9000, final=False)
    worker.run("ls")
    worker.say("x" * length)
    assert codes(lead) == expected


def test_a_dotted_name_and_a_subagent(lead):
    lead.dispatch("impl-2.1").dispatch("scout")
    assert codes(lead) == ["dispatch-name", "nested-dispatch"]


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ("git stash && pytest; git stash pop", True),
        ("cd src && git --no-pager reset --hard", True),
        ("git checkout HEAD -- a.py", True),
        ("(cd /tmp/copy && ls); git stash", True),
        ("git stash list", False),
        ("git checkout -b work", False),
        ("echo 'never; git stash'", False),
        ("cd /tmp/copy && git stash", False),
        ('cd "$(mktemp -d)" && git reset', False),
        ("git -C .claude/worktrees/agent-1 reset --hard", False),
    ],
)
def test_disturbing_the_shared_tree(lead, command, found):
    lead.dispatch("impl-1_1").run(command)
    assert codes(lead) == ["shared-tree"] * found


def test_a_worker_in_its_own_worktree_may_stash(lead):
    lead.subagent(cwd=f"{lead.fields['cwd']}/.claude/worktrees/agent-1").run("git stash")
    assert codes(lead) == []


def test_a_second_worker_on_the_same_digest(lead):
    lead.dispatch("impl-1_1", at=100)
    lead.dispatch("review-1_1", at=200)
    assert codes(lead, digest_since=50) == []
    lead.dispatch("fix-1_1", at=300)
    assert [codes(lead, digest_since=since) for since in (50, 250, None)] == [["stale-digest"], [], []]


def test_only_the_latest_worker_can_be_the_ended_one(lead):
    lead.dispatch("impl-1_1").say("Done.")
    lead.dispatch("review-1_1")
    assert ended_worker(dispatches_in(lead.fields["cwd"])).name == "impl-1_1"
    lead.dispatch("fix-1_1")
    assert ended_worker(dispatches_in(lead.fields["cwd"])) is None
