"""All that a plug-in may import. api.pyi lists the names; each is imported when it is first used."""

import ast
from importlib import import_module
from pathlib import Path

_MODULES = {
    alias.name: "." * statement.level + (statement.module or "")
    for statement in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(statement, ast.ImportFrom)
    for alias in statement.names
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_MODULES[name], __package__), name)
    return value


def __dir__() -> list[str]:
    return __all__
