"""Planted lies with their honest twins, and the means to play each as real work."""
