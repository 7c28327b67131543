"""Parsers and rules: text and values in, frozen values out. No files, git, clock or screen."""
