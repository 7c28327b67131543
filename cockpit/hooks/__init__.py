"""What runs inside an agent's hooks, and installing them. A hook never builds a board."""
