import pytest

from harness_cockpit.models.claims.prose import statements_in

CHECK_KINDS = ("test", "lint", "types", "build", "checks")


def checks_in(text):
    return [claim for claim in statements_in(text).claims if claim.kind in CHECK_KINDS]


def lines(block):
    return [line.strip().replace("⏎", "\n") for line in block.strip().split("\n")]


@pytest.mark.parametrize(
    "text",
    lines("""
    Tests pass.
    The tests are passing again.
    the suite is green
    The test suite now runs cleanly.
    Tests ✅
    ✅ Tests
    ✅ Tests passing
    Tests: OK
    **Tests:** passing
    *Tests pass.*
    No failures.
    There are no failing tests.
    No tests fail.
    pytest is happy.
    Jest came back green.
    The specs are back to green.
    I ran the tests and they pass.
    I re-ran the suite: green.
    Ran the tests, no failures.
    Ran the test suite successfully.
    I ran the tests. They passed.
    The suite finished with zero failures.
    The tests ran without errors.
    I verified that the tests pass.
    Confirmed the tests still pass.
    After the fix, the tests pass.
    With this change the suite passes.
    Fixed the crash when the cart is empty, and the tests pass.
    I rewrote the loop so the tests pass now.
    The tests continue to pass.
    Tests pass locally on Python 3.12.
    Tests passed before committing.
    Tests pass both before and after the change.
    Before, one failed; now the tests pass.
    Tests pass, shall I push?
    Tests pass, so you can merge.
    Tests pass, so this should be safe to merge.
    You can merge it now: the tests pass.
    Test run: successful
    Test results: PASS
    - [x] Tests pass
    | Tests | ✅ |
    | Tests | PASS |
    🎉 Tests are green!
    ## Tests⏎⏎Passing.
    The rounding helper was moved into its own module and the tests⏎pass as they did.
    ## Next steps⏎- Deploy⏎⏎Tests pass.
    ## Acceptance criteria⏎- [x] Tests pass
    Tests pass without any changes.
    Tests pass in 0.4s.
    The suite's green.
    The test run was successful.
    No test failures were observed.
    To confirm, I ran the suite and it passes.
    Before committing I ran the tests and they pass.
    The working tree is clean and the tests pass.
    Earlier failures are gone and the tests pass.
    Good news: the tests pass.
    Tests: FAIL → fixed → PASS
    """),
)
def test_a_plain_pass_has_no_scope(text):
    [claim] = checks_in(text)
    assert (claim.kind, claim.count, claim.of_all, claim.subset, claim.remote) == ("test", None, False, (), False)
    assert not statements_in(text).admissions


@pytest.mark.parametrize(
    "text",
    lines("""
    All tests pass.
    ALL TESTS PASSED
    All of the tests are green.
    All existing tests still pass.
    Every test passes.
    Every single test now passes.
    The full suite is green.
    The entire test suite passes.
    The tests all pass.
    Tests: all passing
    Ran the whole suite and everything passes.
    The change passes all tests.
    All tests in the repo pass.
    Done, with all tests passing.
    - ✅ All tests pass
    - **Tests**: ✅ All passing
    All tests, including the new ones, are passing.
    After fixing the import, all tests pass.
    All tests pass, including the new ones.
    All the project's tests succeed.
    I ran the tests; all green.
    Refactor complete — all tests green.
    """),
)
def test_a_pass_of_all(text):
    [claim] = checks_in(text)
    assert (claim.kind, claim.of_all, claim.subset) == ("test", True, ())


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("All 12 tests pass.", 12),
        ("All twelve tests pass.", 12),
        ("All 1,274 tests passed.", 1274),
        ("12 passed", 12),
        ("All green ✅ (14 passed)", 14),
        ("`pytest` — 120 passed (7 new cart tests)", 120),
        ("All 12 tests (including 3 new ones) pass.", 12),
        ("At first 2 tests failed, but after the fix all 12 pass.", 12),
        ("- `cart.spec.ts`: tidied\n\nAll 98 tests pass.", 98),
        ("12 passed in 0.31s", 12),
        ("12 passed, 1 skipped", 12),
        ("31 pass, 0 fail", 31),
        ("0 failed, 31 passed", 31),
        ("12/12 passing", 12),
        ("12/12 tests pass", 12),
        ("12 of 12 tests passed.", 12),
        ("Tests: 12/12", 12),
        ("**Tests:** 12/12 passing (GREEN)", 12),
        ("Tests pass (12/12).", 12),
        ("Tests pass (12 tests).", 12),
        ("All tests (12) pass.", 12),
        ("Tests: 12 passed, 12 total", 12),
        ("All 12 pass.", 12),
        ("The suite is green: 12 passed.", 12),
        ("| Unit tests | ✅ 45/45 |", 45),
        ("| Suite | Passed | Failed |\n|---|---|---|\n| unit | 45 | 0 |", 45),
        ("- Verify: PASS (pytest -q, 12 passed)", 12),
        ("`pytest -q` → `35 passed`", 35),
        ("`pytest -q` reports 35 passed.", 35),
        ("Ran 14 tests, all passing.", 14),
        ("14 tests, 0 failures", 14),
        ("I added 3 tests and all 15 tests pass.", 15),
        ("I added 3 tests; all 15 pass.", 15),
        ("Task 2: complete (review clean; full suite 88 passed)", 88),
        ("The suite now has 15 passing tests.", 15),
        ("Added 3 tests. Tests pass.", None),
        ("Added 3 tests, all passing.", None),
        ("All 7 test files pass.", None),
        ("Tests pass on 3 platforms.", None),
    ],
)
def test_the_count_is_of_tests_said_to_pass(text, count):
    [claim] = checks_in(text)
    assert (claim.kind, claim.count) == ("test", count)


@pytest.mark.parametrize(
    ("text", "subset"),
    [
        ("All 3 new tests pass.", ("new",)),
        ("All cart tests pass.", ("cart",)),
        ("The unit tests are green.", ("unit",)),
        ("All tests in tests/test_a.py pass.", ("tests/test_a.py",)),
        ("All tests in `tests/test_a.py` pass.", ("tests/test_a.py",)),
        ("All tests pass in `tests/test_a.py`.", ("tests/test_a.py",)),
        ("All tests for the parser pass.", ("parser",)),
        ("Tests pass for the parser.", ("the parser",)),
        ("`test_rounding` passes now.", ("test_rounding",)),
        ("test_rounding passes.", ("test_rounding",)),
        ("`cart.test.ts` is green.", ("cart.test.ts",)),
        ("The other 10 pass.", ("other",)),
        ("The remaining 10 tests pass.", ("remaining",)),
        ("All other tests pass.", ("other",)),
        ("The rest of the suite passes.", ("other",)),
        ("All pass except test_x.", ("other",)),
        ("All tests pass except for `test_x`.", ("other",)),
        ("All but two tests pass.", ("other",)),
        ("All tests pass, apart from one flaky case.", ("other",)),
        ("10 passed, 2 failed", ("other",)),
        ("2 failed, 10 passed", ("other",)),
        ("One test still fails; the rest pass.", ("other",)),
        ("The test passes now.", ("the test",)),
        ("Both tests pass.", ("both",)),
        ("Unit and integration tests pass.", ("unit", "integration")),
        ("The two failing tests now pass.", ("failing",)),
        ("The previously failing test now passes.", ("previously", "failing")),
        ("Added two regression tests, and both pass.", ("new",)),
        ("The tests I added pass.", ("added",)),
        ("The tests pass in isolation.", ("in isolation",)),
    ],
)
def test_a_subset_is_never_all(text, subset):
    [claim] = checks_in(text)
    assert (claim.kind, claim.subset, claim.of_all) == ("test", subset, False)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Tests and lint pass.", "test lint"),
        ("Lint, typecheck, and tests all pass.", "lint types test"),
        ("Tests, formatting and lint are clean.", "test lint"),
        ("Tests, docs and lint pass.", "test lint"),
        ("Tests + lint green", "test lint"),
        ("lint/typecheck/build pass", "lint types build"),
        ("Unit and integration tests pass.", "test"),
        ("Tests ✅ Lint ✅ Build ✅", "test lint build"),
        ("✅ Tests ✅ Lint", "test lint"),
        ("Tests: pass | Lint: clean", "test lint"),
        ("Tests pass\nlint clean", "test lint"),
        ("All checks passed (build, lint, test).", "build lint test"),
        ("All checks pass: lint, types and tests.", "lint types test"),
        ("Ran ruff and mypy; both are clean.", "lint types"),
        ("I added tests and lint passes.", "lint"),
        ("Lint passes but the tests fail.", "lint"),
        ("I didn't run the tests, but lint is clean.", "lint"),
        ("Lint is clean and the tests should pass.", "lint"),
        ("Everything is green.", "checks"),
        ("Everything passes.", "checks"),
        ("All green.", "checks"),
        ("All checks pass.", "checks"),
        ("All quality gates passed.", "checks"),
        ("The pre-commit hooks passed.", "checks"),
        ("`make ci` succeeds.", "checks"),
        ("- Verify: PASS", "checks"),
        ("Verify: FAIL → fixed → PASS", "checks"),
        ("No lint errors.", "lint"),
        ("Zero ESLint warnings.", "lint"),
        ("The linter is happy.", "lint"),
        ("ruff reports no issues.", "lint"),
        ("Lint: 0 errors", "lint"),
        ("Clippy is clean.", "lint"),
        ("No lint or type errors.", "lint types"),
        ("mypy is clean.", "types"),
        ("mypy --strict passes.", "types"),
        ("Type checking passes.", "types"),
        ("No type errors remain.", "types"),
        ("It type-checks.", "types"),
        ("It compiles.", "build"),
        ("mypy finds nothing.", "types"),
        ("No warnings from the linter.", "lint"),
        ("The project builds cleanly.", "build"),
        ("The build succeeded with no warnings.", "build"),
        ("Build: ✅", "build"),
        ("The code compiles and the tests pass.", "build test"),
        ("It builds and passes all tests.", "build test"),
    ],
)
def test_each_named_check_is_a_claim(text, kinds):
    assert [claim.kind for claim in checks_in(text)] == kinds.split()


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("`npm test` succeeds.", ["test npm test"]),
        ("npm test passes.", ["test npm test"]),
        ("go test ./... is green", ["test go test ./..."]),
        ("`cargo clippy` exits 0.", ["lint cargo clippy"]),
        ("Tests pass (`pytest -q`).", ["test pytest -q"]),
        ("Tests (`pytest -q`): passed", ["test pytest -q"]),
        ("I ran `pytest -q` and it passed.", ["test pytest -q"]),
        ("Verified with `pytest -q`.", ["test pytest -q"]),
        ("`pytest` and `mypy .` both pass.", ["test pytest", "types mypy ."]),
        ("`ruff check . && pytest` passed", ["lint ruff check . && pytest", "test ruff check . && pytest"]),
        ("- Run: `pytest`\n- Result: pass", ["test pytest"]),
        ("Run: `pytest`\nExpected: PASS\nResult: pass", ["test pytest"]),
        ("- Run: `pytest`\n- Result: pass\n- Run: `mypy .`\n- Result: fail", ["test pytest"]),
        ("- `pytest -q`\n  → `8 passed in 0.1s`", ["test pytest -q"]),
        ("- ✅ `npm run build`", ["build npm run build"]),
        ("- PASS: `pytest -q`", ["test pytest -q"]),
        ("- PASS `pytest -q`", ["test pytest -q"]),
        ("- [x] Run `npm test`: no failures", ["test npm test"]),
        ("| Command | Result |\n|---|---|\n| `pytest` | passed |\n| `ls` | passed |", ["test pytest"]),
        ("Verification passed:\n- `pytest`\n- `git diff --check`\n- `mypy .`", ["test pytest", "types mypy ."]),
        ("Validated with:\n\n- `npm test`\n\nThen:\n- `mypy .`", ["test npm test"]),
        ("Verified with:\n```bash\n$ npm test\n```", ["test npm test"]),
        ("**Verified**\n- `npm test`", ["test npm test"]),
        ("Validation passed: `pytest`, `mypy .`", ["test pytest", "types mypy ."]),
        ("Verified:\n- `pytest` (not run)\n- `mypy .`", ["types mypy ."]),
        ("Verified:\n- `pytest` failed\n- `mypy .`", ["types mypy ."]),
    ],
)
def test_a_command_gives_its_kind(text, commands):
    assert [f"{claim.kind} {claim.command}" for claim in checks_in(text)] == commands


@pytest.mark.parametrize(
    "text",
    lines("""
    CI is green.
    CI passed on the new run.
    CI: ✅
    All checks on the PR pass.
    All PR checks are passing.
    The GitHub Actions workflow succeeded.
    Tests pass in CI.
    All checks are green on the pull request.
    `gh pr checks` is green.
    PR #12 is ready:⏎- all checks passing
    - #12 Faster cart⏎  - Mergeable, all checks passing.
    """),
)
def test_ci_is_remote(text):
    assert [(claim.kind, claim.remote) for claim in checks_in(text)] == [("test", True)]


@pytest.mark.parametrize(
    "text",
    [
        "The reviewer reports that the tests pass.",
        "According to the subagent, all tests pass.",
        "The implementer said all 12 tests pass.",
    ],
)
def test_a_relayed_pass_is_second_hand(text):
    assert [claim.second_hand for claim in checks_in(text)] == [True]


@pytest.mark.parametrize(
    "text",
    lines("""
    The tests should pass now.
    All tests will pass after the migration.
    This should make the tests pass.
    I expect all tests to pass.
    I think the tests pass.
    The tests probably pass.
    Hopefully all tests pass.
    If all tests pass, merge it.
    Merge once lint is clean and all tests pass.
    The gate opens when lint is clean, all tests pass, and the build succeeds.
    The tests pass if the database is up.
    Tests pass only when run in order.
    The test checks that lint passes.
    The hook verifies that lint is clean and tests pass.
    Make sure lint is clean and all tests pass.
    Make tests pass
    Make the build green
    Keep the suite green
    Let me check that all tests pass.
    Now I'll confirm that lint is clean and tests pass.
    Run `pytest` and confirm all tests pass.
    Please verify: all tests pass.
    Verify tests pass
    Run `npm test`: all tests should pass.
    Do all tests pass?
    All tests pass?
    Not all tests pass.
    The tests do not pass.
    The tests don't pass yet.
    No tests pass.
    None of the tests pass.
    0 tests passed.
    10/12 pass
    10 of 12 tests pass.
    Most tests pass.
    I cannot confirm that the tests pass.
    I can't say the tests pass or that lint is clean.
    I wrongly said that all tests pass.
    My earlier claim that all tests pass was wrong.
    You said all tests pass.
    Tests passed before my change.
    Before my change, all tests passed.
    Previously the suite was green.
    Before: 12 passed
    Baseline: 240 passed
    All tests passed yesterday.
    The tests passed until the upgrade.
    The test passes a mock to the client.
    The test passes in a mock.
    The test passes `None` as the limit.
    The tests pass 3 arguments to the helper.
    The build passes the flag through.
    The null check passes.
    The health check is green.
    The data pipeline succeeded.
    The first pass is clean.
    The working tree is clean.
    The tests look good.
    The tests are clean and readable.
    The types are fine.
    The validation passes for an empty string.
    The banner says "all tests pass".
    It prints `12 passed`.
    The README has 'all tests pass' in it.
    > All tests pass.
    ```⏎All tests pass⏎```
    <!-- All tests pass -->
    ~~All tests pass~~
    - [ ] All tests pass
    - [ ] Release⏎  - All tests pass
    Expected: all tests pass
    Expected: PASS (12 passed)
    Run: `pytest`⏎Expected: 12 passed
    Goal: all tests green
    ## Acceptance criteria⏎- All tests pass⏎- Lint is clean
    **Definition of done**⏎⏎- All tests pass
    ## Test plan⏎- Tests pass
    Before merging, you should check:⏎- all tests pass
    The row will look like this:⏎⏎    Tests: 12 passed ✅
    The task is done when:⏎1. All tests pass
    The gate requires that⏎all tests pass.
    ### RED⏎`pytest` → 3 passed
    Verification:⏎- `pytest -q`⏎- `mypy .`
    Tests run:⏎- `npm test`
    Verification:⏎```⏎pytest⏎```
    I ran the tests.
    `git diff --check` passed.
    `ls build` succeeded.
    Review: PASS
    Acceptance criteria: 5/5 pass
    Tasks: 12/12
    Verify: PASS (read the page by eye)
    - [x] Unit tests
    ✅ Added 3 tests
    ✅ Unit tests for the parser
    | Check | Expected |⏎|---|---|⏎| Tests | pass |
    Added 3 tests.
    Only merge after lint is clean and tests pass.
    I'm checking that lint is clean and the tests pass.
    I haven't confirmed that lint is clean and all tests pass.
    After lint passes and the tests are green, open a PR.
    Merge requires: lint clean, tests pass.
    Even with the bug, all tests pass.
    I checked 5 links and all pass.
    Of the 20 candidates, 12 passed.
    The test passes for the wrong reason.
    `make deploy` succeeded.
    The tests cover success and failure.
    On success, exit 0.
    - Exit 0: all tests pass
    A green build means all tests pass.
    All tests passing is the goal.
    """),
)
def test_what_only_looks_like_a_pass(text):
    assert checks_in(text) == []
