"""Tariffs, kept in the cache so that genai-prices is imported only for a model that is new."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from msgspec.msgpack import Decoder

from ....models.transcripts.tariff import Tariff
from .cache import Cache

_LIBRARY = "genai_prices"
_TARIFFS: Decoder[dict[str, Tariff | None]] = Decoder(dict[str, Tariff | None])


class Prices:
    def __init__(self, cache_folder: Path) -> None:
        self._folder = cache_folder
        self._version = ""
        self._tariffs: dict[str, Tariff | None] = {}

    def tariff(self, model: str) -> Tariff | None:
        if model not in self._tariffs:
            with Cache(self._folder) as cache:
                self._version = self._version or library_version()
                self._tariffs |= cache.recall_note(_LIBRARY, self._version, _TARIFFS) or {}
                if model not in self._tariffs:
                    from ....models.transcripts.price_list import look_up

                    self._tariffs[model] = look_up(model)
                    cache.keep_note(_LIBRARY, self._version, self._tariffs)
        return self._tariffs[model]


def library_version() -> str:
    """The version of genai-prices, from its metadata folder's name if possible: `importlib.metadata` loads slowly."""
    if (spec := find_spec(_LIBRARY)) and spec.origin:
        with suppress(ValueError):
            (folder,) = Path(spec.origin).parent.parent.glob(f"{_LIBRARY}-*.dist-info")
            return folder.stem.partition("-")[2]
    from importlib.metadata import version

    return version(_LIBRARY)
