"""The Open Agent Toolkit."""
