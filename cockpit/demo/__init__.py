"""The built-in demo: a real repository, and agents played in it."""
