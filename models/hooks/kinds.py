"""The kinds of entry in an agent's hook log. Plain strings, since importing `enum` would slow every hook."""

# What the agent is doing.
WORKING, PERMISSION, QUESTION, FINISHED, CLOSED = "working", "permission", "question", "finished", "closed"
# What the gate did: sent it back, only warned, gave up on it, or found the claim put right.
BLOCKED, WARNED, LET_GO, MENDED = "blocked", "warned", "let-go", "mended"
DELIVERED = "delivered"

STATES = (WORKING, PERMISSION, QUESTION, FINISHED, CLOSED)
OF_THE_GATE = (BLOCKED, WARNED, LET_GO, MENDED)
