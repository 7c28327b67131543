import pytest

from support.repo import codes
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
