"""The lead's own test runs and verdicts on a piece of work, under any harness."""
