"""What the screen and the command line share: reading a board, and carrying out an action."""
