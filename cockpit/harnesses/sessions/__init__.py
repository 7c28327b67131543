"""Claude Code and Codex sessions that run under no harness."""

from ...api import Harness

HARNESS = Harness(
    name="sessions",
    package=__name__,
    markers=(),
    looks_for=(("Claude Code sessions", "~/.claude/projects/"), ("Codex sessions", "~/.codex/sessions/")),
    shows=("claude-code", "codex", "git"),
    order=1,
)
