"""Caches the last result of a computation for as long as its inputs stay equal."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    __slots__ = ("_last",)

    def __init__(self) -> None:
        self._last: tuple[object, Any] | None = None

    def of(self, inputs: object, make: Callable[[], T]) -> T:
        last = self._last
        if last is None or last[0] != inputs:
            last = self._last = (inputs, make())
        result: T = last[1]
        return result
