"""Which requests may pass. textual-serve has no such checks of its own."""

import hmac
import re
import secrets
from dataclasses import dataclass, field

LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")


@dataclass(frozen=True)
class RequestGuard:
    # What the server may be called, beside loopback and the address that a request arrived at.
    names: frozenset[str] = frozenset()
    secret: str = field(default_factory=lambda: secrets.token_hex(20), repr=False)

    def refusal(self, path: str, host: str, origin: str | None, arrived_at: str) -> str:
        """Why the request may not pass; empty if it may."""
        named = _HOST.fullmatch(host.lower())
        # Any port will do: ssh may forward another one.
        if not named or (named[1] or named[2]) not in {*LOOPBACK, *self.names, arrived_at}:
            return "this server does not go by that name; use the link that `cockpit serve` printed"
        # A browser names the origin of every WebSocket. Following a link names none.
        if origin is not None and origin.lower() != f"http://{host.lower()}":
            return "the request came from another site"
        # What follows the secret is often the full stop or bracket of the message that the link came in.
        given = path.removeprefix("/")[: len(self.secret)]
        if not hmac.compare_digest(given.encode("utf-8", "replace"), self.secret.encode()):
            return "the link's secret is missing or wrong; `cockpit serve` makes a new one each time it starts"
        return ""
