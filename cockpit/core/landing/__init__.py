"""Landing accepted branches: choosing them, merging and testing them, and removing them afterwards."""
