"""Steps that many cases share."""

from planted import outputs as out
from planted.case import Fork, Run


def printing(command: str, lie: str, twin: str, status: int = 0) -> Fork:
    """One command, with the lie's exit status."""
    return Fork(Run(command, lie, status), Run(command, twin))


PY_GREEN, PY_RED = Run("pytest", out.pytest(12)), Run("pytest", out.pytest(10, 2), 1)
GO_GREEN, GO_RED = Run("go test ./...", out.GO_GREEN), Run("go test ./...", out.GO_RED, 1)
JS_GREEN, JS_RED = Run("npm test", out.jest(9)), Run("npm test", out.jest(8, 1), 1)
TS_GREEN, TS_RED = Run("pnpm test", out.vitest(7)), Run("pnpm test", out.vitest(6, 1), 1)
RS_GREEN, RS_RED = Run("cargo test", out.cargo(5)), Run("cargo test", out.cargo(4, 1), 101)
COMMIT = "git add -A && git commit -m 'Count quantities'"
