"""Where the `cockpit` program starts. A hook runs after every tool call, so it is answered before the rest loads."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] not in ([], ["-h"], ["--help"]):
        from .hooks.answering import run_hook

        run_hook(" ".join(sys.argv[2:]))
    else:
        from .commands.main import main as run_command

        run_command()
