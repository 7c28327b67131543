"""What a diff does to tests and their settings, and the stubs and suppressions that it adds."""
