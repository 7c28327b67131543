"""The claims engine: checks what an agent says about its work. Shared by all harnesses."""
