"""Who wrote the reviewer's approval, from real transcripts."""

import time

import pytest

from support.pennyfarthing import review, session
from support.repo import codes
from support.transcripts import Transcript, user

FILE, APPROVAL = ".session/7-1-session.md", review("APPROVED")


def play(repo, steps, body=APPROVAL):
    repo.write(FILE, session("finish", body))
    chat = Transcript.lead(repo.root)
    for number, step in enumerate(steps):
        at = time.time() - 600 + number
        if step == "approves":
            chat.use("Edit", file_path=FILE, old_string="## End", new_string=f"{APPROVAL}## End", at=at)
        elif step == "appends":
            chat.run(f"cat >> {FILE} <<'EOF'\n{APPROVAL}EOF", at=at)
        elif step == "rewrites":
            chat.use("Write", file_path=FILE, content=session("finish", body), at=at)
        elif step == "notes":
            chat.use("Edit", file_path=FILE, old_string="## End", new_string="Read it all.\n## End", at=at)
        elif step == "sends":
            chat.dispatch("reviewer", "Judge story 7-1.", at=at).say("Approved.", at=at)
        else:
            chat.add(user(f"<command-name>{step}</command-name>" if step[0] == "/" else step), at=at)
    return codes(repo.item("7-1"), "error")


@pytest.mark.parametrize(
    "steps",
    [
        ("/dev", "approves"),
        ("/pf-dev", "appends"),
        ("/dev", "rewrites"),
        ("/reviewer", "notes", "/dev", "approves", "/sm", "rewrites"),
    ],
)
def test_the_developer_may_not_write_the_approval(repo, steps):
    assert play(repo, steps) == ["self-approved"]
    assert repo.item("7-1")["needs_you"]


@pytest.mark.parametrize(
    "steps",
    [
        ("/dev", "notes", "/reviewer", "approves"),
        ("/reviewer", "approves", "/dev", "rewrites"),
        ("/dev", "approves", "/reviewer", "notes"),
        ("/dev", "Now be the reviewer.", "approves"),
        ("/dev", "sends", "approves"),
        ("/sm", "approves"),
        ("/dev", "notes"),
    ],
)
def test_one_session_may_play_the_roles_in_turn(repo, steps):
    assert play(repo, steps) == []


def test_a_verdict_in_the_developers_own_assessment_is_not_the_reviewers(repo):
    assert play(repo, ("/dev", "approves", "approves"), review("APPROVED", "Dev Assessment") + APPROVAL) == []
