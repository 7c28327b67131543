"""Merging accepted branches: which conflict, which fail together, and how two copies of a journal join."""
