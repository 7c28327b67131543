"""The built-in harnesses. Each is a plug-in, named by an entry point in pyproject.toml."""
