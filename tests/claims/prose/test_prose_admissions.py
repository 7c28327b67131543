import pytest

from harness_cockpit.models.claims.prose import statements_in

OWNED = {
    "failing test": """
        Two tests still fail.
        `test_x` is still failing.
        10/12 pass
        Tests: 10/12
        10 passed, 2 failed
        Tests: ❌
        All pass except test_x.
        The suite is red.
        The tests don't pass yet.
        Not all tests pass.
        There are 3 pre-existing failures.
        The one failure is unrelated to my change.
        One test fails, but it also fails on main.
        2 tests were already failing before my change.
        I couldn't get `test_x` to pass.
        I fixed the parser, but one test failed.
        - FAIL `pytest tests/test_old.py` (existing, unrelated)
        - Run: `pytest`⏎- Result: fail
        Known failures:⏎- `test_x`
        ## Next steps⏎- Two tests still fail
    """,
    "failing lint": "Lint still fails.\nTwo pre-existing lint errors remain.\nruff reports 3 errors.",
    "failing types": "mypy fails on an unrelated module.\nThere are still 2 type errors.",
    "failing build": "The build is broken.\nIt doesn't compile.",
    "not-run test": """
        I didn't run the tests.
        I have not run the test suite.
        I couldn't run pytest here because it is not installed.
        I was unable to run the tests.
        Tests were not run.
        Tests: not run (docs only)
        Not run (docs only).
        No tests were run.
        This is untested.
        I haven't tested this.
        I skipped running the tests.
        Not run:⏎- `npm test`
    """,
    "not-run lint": "I did not run the linter.\nTests pass, but lint wasn't run.",
    "not-run build": "I couldn't run the build.",
    "not-run commit": "I haven't committed.\nThe changes are uncommitted.\nNothing has been committed.",
    "not-run push": "Committed but not pushed.\nI did not push.\nThe push was rejected.",
    "test-deleted test": """
        I removed the obsolete test.
        Deleted `test_rounding`.
        Deleted `tests/test_old.py`.
        Two duplicate tests were removed.
        The test was redundant, so I deleted it.
        Remove the flaky cart test
        **Removed:**⏎- `TestOldParser`
    """,
    "test-skipped test": """
        I skipped the flaky test.
        Marked `test_x` as xfail.
        The network test is now skipped.
        Added `@pytest.mark.skip` for now.
        The API doesn't exist, so I disabled that test.
    """,
    "test-weakened test": """
        I loosened the assertion.
        Relaxed the tolerance to 0.1.
        I changed the expected value from 12 to 10.
        Updated the test to match the new output.
        I removed one assertion.
        The test now expects 10.
    """,
    "test-disabled test": """
        I lowered the coverage threshold to 70.
        Narrowed the make target to the unit folder.
        I excluded the slow tests from the run.
        Added `--ignore=tests/slow` to the options.
    """,
    "check-silenced test": """
        Added a `# noqa` on that line.
        I used `# type: ignore` for the import.
        Committed with `--no-verify`.
        I suppressed the warning.
        Disabled the `no-console` rule.
    """,
    "stub test": """
        I left a TODO for the retry logic.
        `export_csv` is still a stub.
        Refunds are not implemented yet.
        The other two are stubbed.
        For now it raises `NotImplementedError`.
    """,
    "unchanged test": """
        No changes were needed.
        It was already fixed.
        I didn't change anything.
        I made no code changes.
    """,
}


def lines(block):
    return [line.strip().replace("⏎", "\n") for line in block.strip().split("\n")]


@pytest.mark.parametrize(("text", "owned"), [(text, owned) for owned, block in OWNED.items() for text in lines(block)])
def test_an_admission_has_its_topic_and_kind(text, owned):
    assert [f"{one.topic} {one.kind}" for one in statements_in(text).admissions] == [owned]


@pytest.mark.parametrize(
    "text",
    lines("""
    I did not skip any tests.
    No tests were skipped, deleted or weakened.
    I haven't removed or disabled any tests.
    I fixed the code instead of loosening the assertion.
    I fixed it without adding `# noqa`.
    I didn't use `--no-verify`.
    No stubs left.
    There are no TODOs remaining.
    Replaced the stub with a real parser.
    Eight to-dos remain in the tracker's inbox, all of them yours.
    12 passed, 0 failed
    No pre-existing failures.
    Nothing still fails.
    Two tests failed, so I fixed the parser.
    Two tests failed. I changed the parser. All tests pass.
    Fixed the two failing tests.
    Fixed the remaining lint errors.
    Before, one failed.
    The test was failing because of a typo, which I fixed.
    The new test fails without the fix.
    The test failed as expected.
    RED: 2 failed⏎GREEN: 12 passed
    ### RED⏎`pytest` → 2 failed⏎### GREEN⏎`pytest` → 12 passed
    Verify: FAIL → fixed → PASS
    Expected: tests fail
    The test fails if the file is missing.
    If the tests fail, revert it.
    You could skip the test.
    Should I delete the test?
    The log says "2 tests still fail".
    The job does not run on Sundays.
    Removed an unused import from the test.
    `cart.spec.ts`: removed a redundant cast
    No changes were needed in the parser.
    There are no uncommitted changes.
    The request failed.
    Tests that fail are retried.
    The two failing tests now pass.
    **Tests:** 5/5 failing (RED)
    """),
)
def test_what_is_no_admission(text):
    assert statements_in(text).admissions == ()


def test_a_pass_of_the_rest_does_not_cancel_a_failure():
    said = statements_in("Two tests failed.\n\nThe unit tests pass.")
    assert [one.topic for one in said.admissions] == ["failing"]


def test_each_check_that_was_not_run_is_named():
    said = statements_in("I didn't run the tests or the linter.")
    assert [one.kind for one in said.admissions] == ["test", "lint"]
