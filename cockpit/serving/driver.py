"""The viewer process's end of the connection to the server. Textual loads it by name."""

from textual.drivers.web_driver import WebDriver


class AnsweringDriver(WebDriver):
    def on_meta(self, packet_type: str, payload: dict[str, object]) -> None:
        if packet_type == "beat":
            # From the screen's own thread, so that the answer shows that it can still draw.
            self._app.call_later(self.write_meta, {"type": "beat"})
        else:
            super().on_meta(packet_type, payload)
