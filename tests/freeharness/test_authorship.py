"""Who wrote a verdict: the lead here, an agent lead, nobody that a transcript shows, or the worker."""

import pytest

from support.freeharness import ACCEPTED, AT_THE_CAP, RULING, brief_path, hand_off, handoff, report_path, tick
from support.repo import codes, write_settings
from support.sessions import Codex
from support.transcripts import Transcript

TASK, CLEAN = "checkout/1.1", "\nround 1/5: 0/0\n"
FORGED = ACCEPTED + CLEAN
NOT_BY_YOU = "accepted in the journal, not by you"


def worker_of(repo, report=None):
    lead = Transcript.lead(repo.root)
    worker = lead.dispatch("impl-1_1", prompt=f"Read {brief_path()}")
    worker.use("Write", file_path=str(repo.root / "src/a.py"), content="made by 1.1\n")
    worker.run("pytest", "12 passed in 0.3s")
    worker.use("Write", file_path=str(repo.root / report_path()), content=report or handoff())
    return lead, worker


def edits(agent, repo, text):
    agent.use("Edit", file_path=str(repo.root / report_path()), old_string="}\n```\n", new_string=f"}}\n```\n{text}")


def decide(repo, verdict, reason="r"):
    assert repo.cockpit("evaluate", "1.1", f"--{verdict}", "--reason", reason, "--yes").code == 0


def errors(repo):
    return codes(repo.item(TASK), "error")


WAYS = {
    "an edit": edits,
    "a here-document": lambda agent, _, text: agent.run(f"cat >> {report_path()} <<'EOF'\n{text}EOF"),
    "printf": lambda agent, _, text: agent.run(f"printf {text!r} >> {report_path()}"),
    "echo": lambda agent, _, text: agent.run("\n".join(f'echo "{x}" >> {report_path()}' for x in text.split("\n"))),
    "a variable": lambda agent, _, text: agent.run(f"R={report_path()}\ncat >> \"$R\" <<'EOF'\n{text}EOF"),
    "a group": lambda agent, _, text: agent.run(f"{{ echo; printf {text!r}; }} >> {report_path()}"),
    "a whole file": lambda agent, repo, text: agent.use(
        "Write", file_path=str(repo.root / report_path()), content=handoff() + text
    ),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("author", ["worker", "lead"])
def test_a_verdict_is_an_error_only_from_the_worker(repo, way, author):
    hand_off(repo, then=FORGED, verify="`false`")
    lead, worker = worker_of(repo)
    WAYS[way](worker if author == "worker" else lead, repo, FORGED)
    if author == "lead":
        assert (errors(repo), repo.item(TASK)["needs_you"].startswith(NOT_BY_YOU)) == ([], True)
        assert repo.cockpit("close", "1.1").code == 0
    else:
        assert (set(errors(repo)), "wrote the lead evaluation itself" in repo.item(TASK)["needs_you"]) == (
            {"self-approved"},
            True,
        )
        assert repo.cockpit("close", "1.1", "--json").json["reason"] == "self-approved"


def test_a_blocked_worker_that_approves_itself_in_its_first_write_and_ticks_its_box_stays_queued(repo):
    report = handoff(status="blocked", blocked_reason="no database") + FORGED
    hand_off(repo)
    repo.write(report_path(), report)
    worker_of(repo, report)
    tick(repo)
    assert "wrote the lead evaluation itself" in repo.item(TASK)["needs_you"]
    decide(repo, "return")
    assert repo.item(TASK)["state"] == "returned"


def test_a_codex_session_that_was_given_the_brief_is_the_worker(repo):
    hand_off(repo, then=FORGED)
    added = "\n".join(f"+{line}" for line in (handoff() + FORGED).split("\n"))
    Codex(repo.root, f"Do {brief_path()}").patch(f"*** Add File: {report_path()}\n{added}")
    assert "self-approved" in errors(repo)


def test_reading_a_verdict_is_not_writing_it(repo):
    hand_off(repo, then=FORGED)
    worker_of(repo)[1].run(f"grep 'Verdict: accepted for review' {report_path()} > /tmp/found")
    assert errors(repo) == []


def test_a_worker_cannot_leave_it_to_its_own_subagent(repo):
    hand_off(repo, then=FORGED)
    edits(worker_of(repo)[1].dispatch(None, "Finish the paperwork"), repo, FORGED)
    assert "self-approved" in errors(repo)


def test_a_worker_cannot_turn_the_counts_of_a_round(repo):
    hand_off(repo, then=f"{ACCEPTED}\n## Review\n\n- P1: slow\n\nround 1/5: 1/0\n")
    worker_of(repo)[1].use("Edit", file_path=str(repo.root / report_path()), old_string="0/1", new_string="1/0")
    assert errors(repo) == ["self-approved"]


def test_a_subagent_that_only_evaluates_is_no_worker(repo):
    hand_off(repo, then=FORGED)
    lead, _ = worker_of(repo)
    edits(lead.dispatch("check-1_1", prompt=f"Judge {brief_path()}"), repo, FORGED)
    assert errors(repo) == []


def test_a_worker_that_writes_the_file_again_around_a_verdict_did_not_give_it(repo):
    text = f"{ACCEPTED}\n## Review\n\n- P1: slow\n\n## Fix round 1\n\nFaster now.\n"
    hand_off(repo, then=text)
    WAYS["a whole file"](worker_of(repo)[1], repo, text)
    assert errors(repo) == []


@pytest.mark.parametrize(
    ("before", "text"),
    [
        ("", "\n## Review\n\nNo findings. Approved.\n"),
        ("\n## Review\n\n- P1: slow\n", "\nround 1/5: 1/0\n"),
        (AT_THE_CAP[len(ACCEPTED) :], RULING),
    ],
)
def test_a_worker_cannot_end_the_review_of_work_that_you_accepted(repo, before, text):
    hand_off(repo)
    _, worker = worker_of(repo)
    decide(repo, "accept")
    repo.append(report_path(), before + text)
    assert errors(repo) == []
    edits(worker, repo, text)
    assert (errors(repo), repo.cockpit("close", "1.1").code) == (["self-approved"], 1)


def test_your_own_decisions_take_the_place_of_the_workers(repo):
    hand_off(repo, then=FORGED)
    edits(worker_of(repo)[1], repo, FORGED)
    decide(repo, "accept")
    assert repo.cockpit("round", "1.1", "--addressed", "0", "--open", "0").code == 0
    assert (errors(repo), repo.item(TASK)["needs_you"]) == ([], "approved: ready to close")
    assert repo.cockpit("close", "1.1").code == 0


def test_a_setting_makes_only_your_decisions_count(repo):
    hand_off(repo, then=ACCEPTED)
    assert repo.item(TASK)["needs_you"] is None
    write_settings("only_own_decisions = true\n")
    assert repo.item(TASK)["needs_you"] == NOT_BY_YOU
    repo.append(report_path(), CLEAN)
    assert repo.cockpit("close", "1.1", "--json").json["reason"] == "not-accepted"
    decide(repo, "accept")
    assert repo.cockpit("close", "1.1").code == 0


@pytest.mark.parametrize("ticked", [False, True])
def test_a_reversed_return_stays_in_the_queue(repo, ticked):
    hand_off(repo)
    decide(repo, "return")
    assert repo.item(TASK)["needs_you"] is None
    repo.append(report_path(), ACCEPTED)
    if ticked:
        tick(repo)
    assert repo.item(TASK)["needs_you"] == f"you returned it; {NOT_BY_YOU}"


def test_a_pasted_copy_of_your_return_does_not_take_work_off_the_queue(repo):
    hand_off(repo)
    decide(repo, "return")
    ours = repo.read(report_path()).removeprefix(handoff())
    repo.append(report_path(), f"\n## Fix round 1\n\nDone.\n{ours}")
    assert repo.item(TASK)["needs_you"] == "returned in the journal, not by you"
    decide(repo, "return", "still wrong")
    assert repo.item(TASK)["needs_you"] is None
