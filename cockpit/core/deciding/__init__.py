"""What the lead uses around a decision: diffs, drafts, undo and the workers' track record."""
