"""Screens and forms: they connect widgets to the core."""
