"""The only code that touches the world: files, git, processes, transcripts and the store."""
