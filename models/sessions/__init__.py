"""Plain Claude Code and Codex sessions: those that run under no harness."""
