"""Agents' plan formats that the cockpit recognises and cannot read. An empty board must not hide them."""

# A path in the root, and whose it is.
OTHER_FORMATS = {
    "_bmad-output": "BMAD",
    "_bmad": "BMAD",
    ".bmad-core": "BMAD",
    ".taskmaster": "Task Master",
    "backlog/config.yml": "Backlog.md",
    "agent-os/specs": "Agent OS",
    ".agent-os": "Agent OS",
    "conductor/tracks.md": "Conductor",
    ".spec-workflow": "spec-workflow",
    ".claude/epics": "CCPM",
    ".cursor/plans": "Cursor",
    ".specstory": "SpecStory",
    ".aider.chat.history.md": "Aider",
}
