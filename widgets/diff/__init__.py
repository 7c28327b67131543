"""The diff viewer's widgets."""
