"""The socket that the server listens on, and what to call it in a link."""

import errno
import ipaddress
import os
import socket
from typing import NamedTuple

from ...models.errors import BadInput


class Listening(NamedTuple):
    listener: socket.socket
    name: str
    port: int
    on_loopback: bool

    @property
    def address(self) -> str:
        return f"[{self.name}]" if ":" in self.name else self.name

    def link(self, secret: str) -> str:
        return f"http://{self.address}:{self.port}/{secret}/"


def listen(host: str, port: int) -> Listening:
    host = host.strip("[]").lower()
    try:
        # IPv4 first: that is where a forwarded port usually leads.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM), key=lambda found: found[0])
        listener = socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise BadInput(f"--host {host!r} is no address or name of this machine") from None
    except OSError as problem:
        if problem.errno == errno.EADDRINUSE:
            raise BadInput(f"port {port} is in use; name another with --port, or 0 for any free one") from None
        raise BadInput(f"cannot listen on {host}, port {port}: {os.strerror(problem.errno or 0).lower()}") from None
    bound, port, *_ = listener.getsockname()
    place = ipaddress.ip_address(bound)
    return Listening(listener, socket.gethostname().lower() if place.is_unspecified else host, port, place.is_loopback)
