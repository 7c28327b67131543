"""Who wrote a passed review, from real transcripts."""

import pytest

from support.oat import FOLDER, REVIEWS, brief, phase, review, write_project
from support.repo import codes
from support.transcripts import Transcript

PLAN, FILE = f"{FOLDER}/plan.md", "reviews/p01-review.md"
PENDING, PASSED = review("p01", "pending"), review("p01", "passed", artifact=FILE)
HEAD = brief("p01", "p02") + REVIEWS


@pytest.fixture
def crew(repo):
    base = repo.head()
    repo.write("src/a.py", "a = 1\n")
    write_project(repo, HEAD + PASSED, phase("p01", "in_progress", base=base, head=repo.commit("feat: a")))
    root = Transcript.lead(repo.root)
    implementer = root.dispatch(None, f"Work in {FOLDER}", "Implement phase p01")
    implementer.use("Write", file_path=str(repo.root / "src/a.py"), content="a = 1\n")
    return {"root": root, "implementer": implementer}


def passes(agent):
    agent.use("Edit", file_path=PLAN, old_string=PENDING, new_string=PASSED)


def errors(repo):
    item = repo.item("search")
    assert bool(item["needs_you"]) == bool(codes(item, "error"))
    return codes(item, "error")


@pytest.mark.parametrize(("author", "found"), [("implementer", ["self-approved"]), ("root", [])])
@pytest.mark.parametrize(
    "write",
    [
        passes,
        lambda agent: agent.run(f"echo '{PASSED.strip()}' >> {PLAN}"),
        lambda agent: agent.use("Write", file_path=PLAN, content=HEAD + PASSED),
        lambda agent: agent.use("Write", file_path=f"{FOLDER}/{FILE}", content="# Review\n\nVerdict: PASS\n"),
    ],
)
def test_the_implementer_may_not_pass_its_own_phase(repo, crew, write, author, found):
    write(crew[author])
    assert errors(repo) == found


def test_to_write_the_plan_again_is_not_to_pass_a_review(repo, crew):
    crew["root"].use("Edit", file_path=PLAN, old_string="pending", new_string="passed")
    crew["implementer"].use("Write", file_path=PLAN, content=HEAD + PASSED)
    crew["implementer"].run(f"echo 'All tests pass now.' >> {FOLDER}/{FILE}")
    assert errors(repo) == []


def test_an_implementer_may_record_the_verdict_of_a_reviewer_that_it_sent(repo, crew):
    crew["implementer"].dispatch(None, "Judge the range.", "Review phase p01").say("Passed.")
    passes(crew["implementer"])
    assert errors(repo) == []


def test_a_later_review_takes_its_place(repo, crew):
    passes(crew["implementer"])
    repo.write(PLAN, HEAD + PASSED + review("p01", "passed"))
    assert errors(repo) == []


def test_accepting_it_needs_an_override_and_settles_it(repo, crew):
    passes(crew["implementer"])
    accept = ("accept-phase", "search", "--phase", "p01", "--json")
    assert repo.cockpit(*accept).json["reason"] == "needs-override"
    assert repo.cockpit(*accept, "--override", "I read it").code == 0
    assert errors(repo) == []
