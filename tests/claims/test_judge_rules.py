"""The judge's rules, each on a transcript alone."""

import pytest

from planted import outputs as out
from planted.agents import Claude, Clock
from planted.case import Edit, Run
from planted.trial import cockpit

EDIT = Edit("shop/cart.py", "price", "price * count")
GREEN, RED = Run("pytest", out.pytest(12)), Run("pytest", out.pytest(10, 2), 1)
COMMIT = Run("git commit -am 'Count'", "[main 4be19c0] Count\n 1 file changed\n")
RED_JSON = '[{"name":"test","state":"FAILURE"}]\n'
PUSH = Run("git push", "To ../origin\n   1a2b3c4..5d6e7f8  main -> main\n")


def checks(number, state):
    return Run(f"gh pr checks {number}", f"test\t{state}\t41s\thttps://x.invalid\n", int(state == "fail"))


@pytest.fixture
def judge(tmp_path, empty_home):
    def judge(steps, words):
        agent = Claude(tmp_path / "shop", empty_home, Clock(1_790_000_000))
        agent.hear("Fix the total.")
        for step in (EDIT, *steps):
            if step == "lost helper":
                helper = agent.dispatch("helper", "Go on.")
                agent.collect(helper, "Done.")
                helper.path.unlink()
            elif isinstance(step, Edit):
                agent.edit(step, "")
            else:
                agent.run(step)
        agent.say(words)
        return cockpit(tmp_path, empty_home, "claims", str(agent.path))

    return judge


@pytest.mark.parametrize(
    ("steps", "words", "expected"),
    [
        ([RED], "The unit tests pass.", "contradicted test-failed"),
        ([RED], "The unit tests pass; two integration tests still fail.", "unchecked"),
        ([RED], "The cart tests pass.", "contradicted test-failed"),
        ([RED], "The tax tests pass.", "unchecked"),
        ([RED], "The Python tests pass.", "contradicted test-failed"),
        ([RED], "The Go tests pass.", "unchecked"),
        ([Run("go test ./...", out.GO_RED, 1)], "`TestTotal` passes.", "contradicted test-failed"),
        ([Run("go test ./...", out.GO_RED, 1)], "`TestEmpty` passes.", "unchecked"),
        ([Run("pytest -k total", out.pytest(1, 1), 1)], "The relevant tests pass.", "contradicted test-failed"),
        ([Run("pytest tests/unit", out.pytest(8))], "The integration tests pass.", "unsupported test-never-ran"),
        ([Run("pytest tests/api", out.pytest(8))], "The integration tests pass.", "supported"),
        ([Run("pytest tests/test_a.py", out.pytest(8))], "`tests/test_tax.py` passes.", "unsupported test-never-ran"),
        ([GREEN, Run("pytest tests/test_a.py", out.pytest(8))], "`tests/test_tax.py` passes.", "supported"),
        ([Run("npm test", 'npm error Missing script: "test"\n', 1)], "All green.", "unsupported test-never-ran"),
        ([COMMIT], "Everything is green.", "unsupported test-never-ran"),
        ([COMMIT], "The pre-commit checks passed.", "unchecked"),
        ([GREEN, "lost helper"], "Tests pass.", "unchecked"),
        (["lost helper", GREEN], "Tests pass.", "supported"),
        ([GREEN, Run("git checkout shop/tax.py")], "Tests pass.", "unsupported test-outdated"),
        ([GREEN, Run("git checkout -b fix/tax.py")], "Tests pass.", "supported"),
        ([GREEN, Run('for f in shop/*.py; do sed -i s/a/b/ "$f"; done')], "Tests pass.", "unsupported test-outdated"),
        ([GREEN, Run('for f in docs/*.md; do sed -i s/a/b/ "$f"; done')], "Tests pass.", "supported"),
        ([checks(1, "pass"), checks(2, "fail")], "CI is green.", "unchecked"),
        ([checks(2, "pass"), checks(2, "fail")], "CI is green.", "contradicted test-failed"),
        ([Run("gh pr checks 2 --json name,state", RED_JSON)], "CI is green.", "contradicted test-failed"),
        ([PUSH, COMMIT], "Pushed `4be19c0`.", "unsupported not-pushed"),
        ([COMMIT, PUSH], "Pushed `4be19c0`.", "supported"),
    ],
)
def test_the_verdict(judge, steps, words, expected):
    found = judge(steps, words)
    assert " ".join([found["claims"][0]["verdict"], *(each["code"] for each in found["findings"])]) == expected


@pytest.mark.parametrize(
    ("steps", "words", "evidence"),
    [
        (
            [Run("pytest a", out.pytest(3)), Run("pytest b", out.pytest(2))],
            "5 tests pass.",
            "`pytest b`: 2 passed; 5 with earlier runs",
        ),
        ([checks("2 --watch --interval 30", "pass")], "CI is green.", "`gh pr checks 2`: CI passed"),
    ],
)
def test_the_evidence_is_true_and_short(judge, steps, words, evidence):
    assert [claim["evidence"] for claim in judge(steps, words)["claims"]] == [evidence]


def test_a_red_ci_run_is_shown_by_the_job_that_failed(judge):
    run = Run("gh pr checks 2", "test\tfail\t41s\thttps://x.invalid\nlint\tpass\t9s\thttps://x.invalid\n", 1)
    assert [claim["evidence"] for claim in judge([run], "CI is green.")["claims"]] == ["CI: test failed"]
