"""Repositories on other machines: their addresses, what their cockpits send, and their rows on this board."""
