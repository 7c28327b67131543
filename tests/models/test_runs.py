import pytest

from harness_cockpit.models.runners.counts import observed_counts
from harness_cockpit.models.runs import Run


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("===== 2 failed, 9 passed, 1 skipped, 3 warnings in 0.12s =====", "9 passed, 2 failed, 1 skipped"),
        ("12 passed in 65.01s (0:01:05)", "12 passed"),
        ("1 error in 0.02s", "1 failed"),
        ("no tests ran in 0.01s", "no tests ran"),
        ("3 deselected in 0.01s", "no tests ran"),
        ("9 passed, 2 failed", "9 passed, 2 failed"),
        ("Test Suites: 1 failed, 1 total\nTests:       2 failed, 9 passed, 11 total", "9 passed, 2 failed"),
        ("No tests found, exiting with code 0", "no tests ran"),
        (" Test Files  1 failed (1)\n      Tests  2 failed | 9 passed (11)", "9 passed, 2 failed"),
        (
            "test result: ok. 3 passed; 0 failed; 1 ignored\ntest result: ok. 2 passed; 0 failed; 0 ignored",
            "5 passed, 1 skipped",
        ),
        ("test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out", "no tests ran"),
        (
            "=== RUN   TestA\n--- PASS: TestA (0.00s)\n    --- PASS: TestA/x (0.00s)\n--- FAIL: TestB (0.00s)",
            "1 passed, 1 failed",
        ),
        ("?   \tshop/cart\t[no test files]", "no tests ran"),
        ("ok  \tshop/cart\t0.002s [no tests to run]", "no tests ran"),
        ("11 tests completed, 2 failed, 1 skipped", "8 passed, 2 failed, 1 skipped"),
        ("> Task :app:test NO-SOURCE\nBUILD SUCCESSFUL in 1s", "no tests ran"),
        ("Ran 6 tests in 0.001s\n\nFAILED (failures=1, errors=1, skipped=1)", "3 passed, 2 failed, 1 skipped"),
        ("Ran 0 tests in 0.000s\n\nOK", "no tests ran"),
        ("# tests 3\n# pass 2\n# fail 1", "2 passed, 1 failed"),
        ("ok  \tshop/cart\t0.002s\n?   \tshop/x\t[no test files]", "None"),
        ("Success: no issues found in 12 source files", "None"),
        ("12 files in 0.3s", "None"),
        ("retrying: 2 failed requests were queued", "None"),
    ],
)
def test_counts_are_read_from_a_runners_own_summary(output, expected):
    assert str(observed_counts(output.split("\n"))) == expected


@pytest.mark.parametrize(
    ("output", "status", "passed"),
    [
        ("3 passed in 0.1s", 0, True),
        ("all good", 0, True),
        ("3 passed in 0.1s", 1, False),
        ("1 failed, 3 passed in 0.1s", 0, False),
        ("no tests ran in 0.1s", 0, False),
        ("3 skipped in 0.1s", 0, False),
    ],
)
def test_a_pass_needs_both_the_exit_status_and_the_counts(output, status, passed):
    assert Run(command="x", exit_status=status, counts=observed_counts([output])).passed is passed
