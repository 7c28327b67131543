"""`cockpit serve`: the cockpit in a browser, for a second person."""

from contextlib import suppress
from pathlib import Path

import click

from ...models.wording import counted
from ..opening import open_backend, paths_argument, repositories_at
from ..output import say


def _tell(line: str) -> None:
    # The terminal may have gone, and the viewers' processes must still be ended.
    with suppress(OSError):
        say(line, aside=True)


@click.command("serve")
@paths_argument
@click.option("--port", type=click.IntRange(0, 65535), default=8642, metavar="N", help="8642; 0 picks a free one.")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Listen there, unencrypted, and not on loopback.")
@click.option("--allow-actions", is_flag=True, help="Let viewers decide, and so write to the repository.")
@click.option("--viewers", type=click.IntRange(1, 64), default=4, metavar="N", help="How many at a time: 4.")
def serve_command(paths: tuple[Path, ...], port: int, host: str, allow_actions: bool, viewers: int) -> int:
    """Share the cockpit with a browser, by a secret link."""
    import asyncio

    from ..core.history.observer import Observer
    from ..core.live.board import LiveBoard
    from ..serving.listening import listen
    from ..serving.request_guard import RequestGuard
    from ..serving.server import Server

    # Only what is named is shared: the settings' list of repositories is for the lead's own screen.
    backend = open_backend(repositories_at(paths))
    roots = [checkouts.first.workspace.root for checkouts in backend.opened]
    at = listen(host, port)
    gate = RequestGuard(frozenset({at.name}))
    server = Server(roots, gate, allow_actions=allow_actions, most_viewers=viewers, tell=_tell)

    def ready() -> None:
        say(at.link(gate.secret))
        _tell(f"Sharing {server.title} ({server.mode}) with up to {counted(viewers, 'viewer')}. ctrl+c stops.")
        _tell("Whoever has the link can read the code, the journals and the agents' transcripts.")
        if at.on_loopback:
            _tell(f"From another machine, first run: ssh -N -L {at.port}:{at.address}:{at.port} <this machine>")
        else:
            _tell(
                f"Warning: other machines can reach {host}, and nothing is encrypted. Whoever can watch the network "
                "gets the link and all that it shows. Forwarding a port with ssh is safer."
            )

    # Viewers come and go, and cannot read every journal, so the timeline is recorded here.
    observer = Observer(backend, lambda _news: None, looking=False, alerting=False)
    live = LiveBoard(backend, observer.offer)
    live.start()
    observer.start()
    try:
        asyncio.run(server.run(at.listener, ready))
    finally:
        live.stop()
        observer.stop()
    return 0
