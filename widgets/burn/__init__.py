"""The burn view's drawings."""
