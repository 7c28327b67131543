"""Events, derived from how the board changed."""
