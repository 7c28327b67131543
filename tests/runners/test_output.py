"""Output written for these tests, in the tools' documented forms."""

import msgspec
import pytest

from harness_cockpit.models.runners.output import summaries_in
from harness_cockpit.models.runners.summary import Summary

GO_OK = "ok  \tshop/cart\t0.1s\n"
CARGO = "test result: ok. {} passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n"
COMPILED = "    Finished `test` profile [unoptimized + debuginfo] target(s) in 0.01s\n"


def told(output):
    return "; ".join(f"{each.tool} {each.check} {each.status}" for each in summaries_in(output))


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("Passed!  - Failed:     0, Passed:     3, Skipped:     1, Total:     4, Duration: 5 ms - A.dll", (3, 0, 1)),
        ("Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3, Duration: 5 ms - A.dll", (2, 1, 0)),
        ("Test summary: total: 4, failed: 1, succeeded: 3, skipped: 0, duration: 0.8s", (3, 1, 0)),
        ("Test run summary: Passed!\n  total: 2\n  failed: 0\n  succeeded: 2\n  skipped: 0", (2, 0, 0)),
        ("Test Run Successful.\nTotal tests: 3\n     Passed: 3", (3, 0, 0)),
        ("Ran 3 tests in 0.1s\n\nOK (expected failures=1)", (3, 0, 0)),
        ("Ran 3 tests in 0.1s\n\nFAILED (unexpected successes=1)", (2, 1, 0)),
        ("2 passed, 1 xfailed in 0.1s", (3, 0, 0)),
        ("  1 flaky\n    [chromium] › a.spec.ts:3:1 › pays\n  2 passed (3.1s)", (3, 0, 0)),
        ("  1 failed\n    [chromium] › a.spec.ts:3:1 › pays\n  2 passed (3.1s)", (2, 1, 0)),
        ("     Summary [   9.1s] 3 tests run: 2 passed, 1 timed out, 0 skipped", (2, 1, 0)),
        ("running\r3 passed in 0.1s", (3, 0, 0)),
        (GO_OK, (None, None, None)),
    ],
)
def test_counts(output, expected):
    assert [(each.passed, each.failed, each.skipped) for each in summaries_in(output)] == [expected]


@pytest.mark.parametrize(
    "output",
    [
        "All tests passed!",
        "9 passed, 2 failed",
        "3 skipped",
        "checking\nFAIL\ndone",
        "Error: request failed\n    at pay (cart.js:3:1)",
        "make: [Makefile:2: test] Error 1 (ignored)",
        "+3 passed in 0.1s",
        "=== RUN   TestA\n--- PASS: TestA (0.00s)",
        "cat: notes.md: No such file or directory",
        "ModuleNotFoundError: No module named 'shop'",
        '{"name": "Test", "state": "open"}',
        '[{"name": "Lint", "conclusion": "success"}, {"name": "Test", "concl',
    ],
)
def test_what_is_no_summary(output):
    assert told(output) == ""


@pytest.mark.parametrize(
    ("sign", "total", "tool"),
    [
        ("FAILED test_a.py::test_b - boom\n", "3 passed in 0.1s", "pytest"),
        ("--- FAIL: TestA (0.00s)\n", GO_OK, "go test"),
        ("(fail) pays\n", " 2 pass\n 0 fail", "bun"),
    ],
)
def test_a_total_outweighs_failure_words_in_the_log(sign, total, tool):
    assert told(sign + total) == f"{tool} test passed"
    assert told(sign) == f"{tool} test failed"


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("[test:ci] ERROR task failed", "mise test failed"),
        ("make[1]: *** [test] Error 1\nmake: *** [Makefile:9: ci] Error 2", "make test failed"),
        ("1 failed in 0.1s\nmake: *** [test] Error 1", "pytest test failed"),
        ("1 passed in 0.1s\nmake: *** [test] Error 1", "pytest test passed; make test failed"),
        ("1 failed in 0.1s\nmake: *** [lint] Error 1", "pytest test failed; make lint failed"),
        ("make: *** [ci] Error 1", "make None failed"),
        (" NX   Running target test for 2 projects failed", "nx test failed"),
        ("Script phpunit handling the test event returned with error code 1", "composer test failed"),
        ("zsh: command not found: pytest", "pytest None missing"),
        ("bash: ./gradlew: No such file or directory", "gradlew None missing"),
        ("error: Failed to spawn: `pytest`", "pytest None missing"),
        (
            "summary: (done in 1.2 seconds)\n✔️ lint (0.2 seconds)\n🥊 test (1.0 seconds)",
            "hook lint passed; hook test failed",
        ),
        ("python tests naming......Passed", "hook None passed"),
    ],
)
def test_wrappers_and_hooks(output, expected):
    assert told(output) == expected


def test_one_count_of_errors_belongs_to_one_tool():
    assert told("Found 2 errors.") == "ruff lint failed"
    assert told("a.ts:1:5 - error TS2322: no\n\nFound 2 errors.") == "tsc types failed"
    assert told("Checked 3 files in 7ms. No fixes applied.\nFound 2 errors.") == "biome lint failed"
    assert told("a.py:1:1: F401 unused\nFound 1 error.") == "ruff lint failed"


def test_runs_come_in_the_order_in_which_they_ended():
    output = "1 failed in 0.1s\nAll checks passed!\n2 passed in 0.1s"
    assert told(output) == "pytest test failed; ruff lint passed; pytest test passed"


def test_a_package_that_comes_again_starts_another_go_run():
    assert told(f"FAIL\tshop/cart\t0.1s\nFAIL\n{GO_OK}") == "go test test failed; go test test passed"
    assert told(f"FAIL\tshop/tax\t0.1s\n{GO_OK}") == "go test test failed"


def test_cargos_results_are_summed_within_a_run():
    found = summaries_in(COMPILED + CARGO.format(3) + CARGO.format(2) + COMPILED + CARGO.format(4))
    assert [(each.passed, each.totals) for each in found] == [(5, (3, 2)), (4, (4,))]


def test_tools_that_print_in_turns_are_read_apart():
    output = (
        "api:test: Test Suites: 1 failed, 1 passed, 2 total\nweb:test: Test Suites: 1 passed, 1 total\n"
        "api:test: Tests: 2 passed, 2 total\nweb:test: Tests: 3 passed, 3 total"
    )
    assert told(output) == "jest test failed; jest test passed"


@pytest.mark.parametrize(("rest", "selected"), [(".", False), (" matching /cart/i.", True)])
def test_a_selection_is_noted(rest, selected):
    output = f"Tests: 2 passed, 2 total\nSnapshots: 0 total\nTime: 1 s\nRan all test suites{rest}"
    assert [each.selected for each in summaries_in(output)] == [selected]


def test_only_the_ends_of_a_long_output_are_read():
    log = "a line of the log\n" * 10_000
    output = f"All checks passed!\n{log}1 failed in 0.1s\n{log}2 passed in 0.1s"
    assert told(output) == "ruff lint passed; pytest test passed"


def test_half_a_line_is_not_read():
    kept = "9 passed in 0.1s\n".ljust(64 * 1024, "x")
    assert told("x\n" * 50_000 + "1 failed, " + kept) == ""


@pytest.mark.parametrize(
    "output",
    ["9" * 30 + " passed in 0.1s\n1 passed in 0.1s", "\ud800\x07 test.....Passed", '[{"state":' * 9000 + "\n0 issues."],
)
def test_damaged_output_gives_summaries_that_can_be_stored(output):
    (found,) = summaries_in(output)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(found), type=Summary) == found


def test_a_line_that_may_be_an_exit_status_fails_nothing_by_itself():
    assert [(each.check, each.status.value) for each in summaries_in("status: 200\n")] == [(None, "empty")]
