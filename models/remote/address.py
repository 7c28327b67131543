"""`box:~/shop`: a repository on another machine, written as for scp."""

import re
from typing import NamedTuple

from ..errors import BadInput

# The harness of the row that stands for a machine.
SSH = "ssh"
_ADDRESS = re.compile(r"((?:[^/:@]+@)?\[[^/\]]*\]|[^/:]+):(.*)", re.DOTALL)
# No part may start with a dash, and none may hold what a ProxyCommand's shell would read.
_HOST = re.compile(r"(?:\w[\w.+-]*@)*(?:\w[\w.+-]*|\[[0-9A-Fa-f:.]+\])", re.ASCII)


class Address(NamedTuple):
    host: str
    path: str

    def __str__(self) -> str:
        return f"{self.host}:{self.path}"

    @property
    def destination(self) -> str:
        """The host as ssh wants it, with no brackets around an IPv6 address."""
        return self.host.replace("[", "").replace("]", "")


def address_in(text: str) -> Address | None:
    """None for a local path, which has no colon before its first slash. Raises `BadInput` for a bad host name."""
    if not (found := _ADDRESS.fullmatch(text)):
        return None
    if not _HOST.fullmatch(found[1]):
        raise BadInput(f"{found[1]:.80} is not a host name, and there is no folder {text:.200}")
    return Address(found[1], found[2] or "~")
