"""Finding, tailing and caching transcripts. Only `tail` imports pydantic, so that `cockpit usage` starts without it."""
