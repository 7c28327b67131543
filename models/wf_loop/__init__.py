"""A WF-AUTO perpetual loop: its journal, its guards, and what a lead writes to steer it."""
