"""What transcripts mean. Only `ledger` imports pydantic, so that `cockpit usage` starts without it."""
