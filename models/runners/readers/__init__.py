"""What each tool prints, by language."""
