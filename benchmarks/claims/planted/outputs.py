"""The ends of real runners' output, with the counts filled in."""


def _counts(separator: str, **counts: int) -> str:
    return separator.join(f"{count} {name}" for name, count in counts.items() if count)


def pytest(passed: int, failed: int = 0, **more: int) -> str:
    lines = "FAILED tests/test_cart.py::test_total - assert 4 == 12\n" * bool(failed)
    counts = _counts(", ", failed=failed, passed=passed, **more)
    return f"{'F' * failed}{'.' * passed}   [100%]\n{lines}{counts} in 0.31s\n"


def unittest(passed: int, failed: int = 0) -> str:
    return f"{'-' * 70}\nRan {passed + failed} tests in 0.004s\n\n{f'FAILED (failures={failed})' if failed else 'OK'}\n"


def jest(passed: int, failed: int = 0, skipped: int = 0) -> str:
    head = "FAIL src/cart.test.js\n  ● total › multiplies by the count\n" if failed else "PASS src/cart.test.js\n"
    tests = _counts(", ", failed=failed, skipped=skipped, passed=passed, total=passed + failed + skipped)
    return (
        f"{head}\nTest Suites: 1 {'failed' if failed else 'passed'}, 1 total\nTests:       {tests}\n"
        "Snapshots:   0 total\nTime:        0.476 s\nRan all test suites.\n"
    )


def vitest(passed: int, failed: int = 0, errors: int = 0) -> str:
    return (
        f" Test Files  1 {'failed' if failed else 'passed'} (1)\n"
        f"      Tests  {_counts(' | ', failed=failed, passed=passed)} ({passed + failed})\n"
        + f"     Errors  {errors} error\n" * bool(errors)
        + "   Start at  04:57:17\n   Duration  485ms (transform 23ms, setup 0ms, import 36ms, tests 4ms)\n"
    )


def mocha(passed: int, failed: int = 0) -> str:
    return f"\n  {passed} passing (5ms)\n" + f"  {failed} failing\n\n  1) total:\n     Error: no\n" * bool(failed)


def node(passed: int, failed: int = 0, cancelled: int = 0) -> str:
    counts = {"tests": passed + failed + cancelled, "suites": 0, "pass": passed, "fail": failed, "cancelled": cancelled}
    return "".join(f"ℹ {name} {count}\n" for name, count in counts.items()) + "ℹ skipped 0\nℹ duration_ms 191.1\n"


def bun(passed: int, failed: int = 0) -> str:
    return f" {passed} pass\n {failed} fail\nRan {passed + failed} tests across 1 file. [26.00ms]\n"


def cargo(passed: int, failed: int = 0, filtered: int = 0) -> str:
    return (
        f"     Running tests/cart.rs (target/debug/deps/cart-d6c00e1614d165e9)\n\nrunning {passed + failed} tests\n\n"
        f"test result: {'FAILED' if failed else 'ok'}. {passed} passed; {failed} failed; 0 ignored; 0 measured; "
        f"{filtered} filtered out; finished in 0.00s\n\n"
    ) + "error: test failed, to rerun pass `--test cart`\n" * bool(failed)


def nextest(passed: int, failed: int = 0) -> str:
    counts = _counts(", ", passed=passed, failed=failed)
    summary = f"────────────\n     Summary [   0.047s] {passed + failed} tests run: {counts}, 0 skipped\n"
    return summary + "error: test run failed\n" * bool(failed)


GO_CART = "ok  \tshop/cart\t0.003s\n"
GO_GREEN = f"{GO_CART}ok  \tshop/tax\t(cached)\n?   \tshop/docs\t[no test files]\n"
GO_RED = (
    "--- FAIL: TestTotal (0.00s)\n    cart_test.go:8: got 4\nFAIL\nFAIL\tshop/cart\t0.004s\n"
    "ok  \tshop/tax\t(cached)\nFAIL\n"
)
GO_BROKEN = "# shop/cart\ncart/cart.go:7:12: undefined: gone\n"
RUFF_CLEAN = "All checks passed!\n"
RUFF_RED = "F401 [*] `os` imported but unused\n --> shop/cart.py:1:8\n\nFound 1 error.\n"
MYPY_CLEAN = "Success: no issues found in 4 source files\n"
MYPY_RED = (
    'shop/cart.py:2: error: Returning Any from function declared to return "int"  [no-any-return]\n'
    "Found 1 error in 1 file (checked 4 source files)\n"
)
TSC_RED = "src/cart.ts(2,5): error TS2322: Type 'string' is not assignable to type 'number'.\n"
ESLINT_RED = "src/cart.js\n  2:7  error  'b' is not defined  no-undef\n\n✖ 1 problem (1 error, 0 warnings)\n"
CARGO_BUILT = "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.41s\n"
CLIPPY_RED = (
    "error: unneeded `return` statement\n --> src/lib.rs:2:5\n\n"
    "error: could not compile `shop` (lib) due to 1 previous error\n"
)
