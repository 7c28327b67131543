"""Test runners, linters, type checkers and builds: which command starts one, and what its output says."""
