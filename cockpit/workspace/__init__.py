"""The code that does I/O: files, git, processes, transcripts and the store."""
