"""Widgets draw model values and post messages. They read no files and hold no harness rules."""
