"""What the journals of the Open Agent Toolkit mean."""
