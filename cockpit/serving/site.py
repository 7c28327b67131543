"""The page and the files that it loads. There are no others, and none comes from elsewhere."""

from html import escape
from importlib.resources import files
from string import Template

from .names import LONGEST, plain_name

_OURS, _THEIRS = files(__package__) / "page", files("textual_serve") / "static"
STATIC = {
    "page.css": (_OURS / "page.css", "text/css"),
    "page.js": (_OURS / "page.js", "text/javascript"),
    "clipboard.js": (_OURS / "clipboard.js", "text/javascript"),
    "textual.js": (_THEIRS / "js" / "textual.js", "text/javascript"),
    "xterm.css": (_THEIRS / "css" / "xterm.css", "text/css"),
    "mono.ttf": (_THEIRS / "fonts" / "RobotoMono-VariableFont_wght.ttf", "font/ttf"),
}
HEADERS = {
    # The terminal makes style elements as it runs.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; img-src data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def page(title: str, mode: str, name: str, socket_address: str) -> str:
    values = {"title": title, "mode": mode, "name": plain_name(name), "socket": socket_address, "longest": str(LONGEST)}
    template = Template((_OURS / "index.html").read_text(encoding="utf-8"))
    return template.substitute({key: escape(value) for key, value in values.items()})
