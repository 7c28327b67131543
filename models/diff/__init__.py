"""Diffs and the comments on them. Owned by no harness."""
