"""The hook protocol of Claude Code and Codex, the gate's rules, and what hooks tell the board."""
