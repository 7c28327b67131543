"""Promotion of a brief or goal project to quick mode, as planned edits."""
