"""What transcripts mean. What `cockpit usage` needs of it imports no pydantic, so that it starts quickly."""
