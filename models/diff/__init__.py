"""Diffs and the comments on them. Shared by all harnesses."""
