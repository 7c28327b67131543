"""One viewer's cockpit. The server runs this module as a process, and talks to it over standard input and output."""

import os
import signal
import threading
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from ...models.errors import BadInput
from ..app import CockpitApp
from ..opening import open_backend, paths_argument
from ..output import complain
from ..screens.base import tell
from ..workspace.files import confine_reading
from .browser_keys import browser_keys
from .readable_files import may_show

_SECONDS_TO_LEAVE = 3


class _ViewerApp(CockpitApp):
    def action_help_quit(self) -> None:
        """Replaces Textual's response to an unhandled ctrl+c with a hint on copying."""
        tell(self, self.keys.fill("To copy, drag across the text first. {quit} leaves."))


def _end_with_server(lifeline: int) -> None:
    """Ends this process when the server ends, even if it was killed: the pipe, which is never written, then closes."""
    os.read(lifeline, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_SECONDS_TO_LEAVE)
    os.killpg(os.getpid(), signal.SIGKILL)


@click.command()
@paths_argument
@click.option("--lifeline", type=int, required=True)
@click.option("--allow-actions", is_flag=True)
def view(paths: tuple[Path, ...], lifeline: int, allow_actions: bool) -> None:
    threading.Thread(target=_end_with_server, args=(lifeline,), daemon=True).start()
    try:
        backend = open_backend(paths)
    except BadInput as problem:
        complain(str(problem))
        raise SystemExit(2) from None
    settings = backend.settings.model_copy(update={"keys": browser_keys(backend.settings.keys)})
    backend = replace(backend, remote=True, read_only=not allow_actions, settings=settings)
    confine_reading(partial(may_show, backend.readers[0].workspace.kept.parent))
    app = _ViewerApp(backend)
    app.run()
    raise SystemExit(app.return_code)


if __name__ == "__main__":
    view()
