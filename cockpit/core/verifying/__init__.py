"""Running a piece of work's tests: which commands, the lead's approval of them, the queue, and the results."""
