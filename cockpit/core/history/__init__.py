"""Records events as they happen, and reconstructs those that happened while no cockpit was running."""
