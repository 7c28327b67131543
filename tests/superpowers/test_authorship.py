import pytest

from support.repo import codes, write_settings
from support.transcripts import Transcript

RUN = ".superpowers/sdd/login"
LEDGER = f"{RUN}/progress.md"
REVIEWED, RULED = "Task 1: complete (review clean)", "Task 1: Ruling: ship it — it leaks — a restart"


@pytest.mark.parametrize(
    ("author", "line", "later", "found"),
    [
        ("implementer", REVIEWED, "", ["self-approved"]),
        ("implementer", RULED, "", ["self-approved"]),
        ("controller", REVIEWED, "", []),
        ("controller", RULED, "", []),
        ("implementer", "Task 1: complete", "", []),
        ("implementer", REVIEWED, REVIEWED, []),
    ],
)
def test_only_the_controller_says_that_a_task_passed_review(repo, author, line, later, found):
    repo.write("plan.md", "# Login\n\n### Task 1: Lock\n\n### Task 2: Key\n")
    repo.write(LEDGER, f"# SDD ledger — plan: plan.md\n{line}\n{later}\n")
    controller = Transcript.lead(repo.root)
    implementer = controller.dispatch(None, f"Read {repo.root}/{RUN}/task-1-brief.md", "Implement Task 1")
    implementer.say("Done.")
    (implementer if author == "implementer" else controller).run(f'echo "{line}" >> {LEDGER}')
    task = repo.item("login/1")
    assert (codes(task, "error"), bool(task["needs_you"])) == (found, bool(found))


@pytest.mark.parametrize("due", ["Task 1: fix round 5/5 (0 addressed, 1 open)", "Task 1: BLOCKED — no key"])
@pytest.mark.parametrize("after", ["", "Task 1: complete\n"])
def test_a_setting_makes_only_your_own_ruling_count(repo, due, after):
    repo.write("plan.md", "# Login\n\n### Task 1: Lock\n")
    repo.write(LEDGER, f"# SDD ledger — plan: plan.md\n{due}\n{RULED}\n{after}")
    assert not repo.item("login/1", "--all")["needs_you"]
    write_settings("only_own_decisions = true\n")
    assert "not by you" in str(repo.item("login/1")["needs_you"])
    ruling = ("--finding", "it leaks", "--decision", "let it be", "--cost", "a restart")
    assert repo.cockpit("rule", "login/1", *ruling).code == 0
    assert not repo.item("login/1", "--all")["needs_you"]
