"""Reading journals, git and transcripts into a board."""
