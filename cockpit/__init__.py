"""The application: commands, screens, the core and the harness adapters."""
