"""One adapter for each harness. Adding a harness is its package here and one line below."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness_cockpit.cockpit.core.adapter import Adapter

REGISTERED = (
    "freeharness",
    "oat",
)


@cache
def adapters() -> "tuple[Adapter[Any, Any], ...]":
    return tuple(import_module(f"{__name__}.{name}.adapter").ADAPTER for name in REGISTERED)
