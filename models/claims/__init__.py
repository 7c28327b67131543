"""Whether what an agent says of its work is true. Owned by no harness."""
