"""WF-KERNEL task capsules: what their files say, and the rules that they must follow."""
