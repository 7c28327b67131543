"""Keeping a board current while files change."""
