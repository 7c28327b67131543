"""The rest of the diff, used to tell a justified change to a test from a suspect one."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from . import paths
from .outline import File
from .parts import PlainStatement, Test
from .syntax import PARSED

_SCRIPTS = ("javascript", "typescript", "tsx", "component")
# Code that tests in another language can load or run.
_SHARED = ("c", "shell")
_BINDINGS = re.compile(r"pyo3|napi|wasm_bindgen|no_mangle|import \"C\"")
_HOOK = re.compile(r"(?i)set_?up|TestMain|init$")
_MANIFESTS = ("pyproject.toml", "package.json", "Cargo.toml", "setup.cfg")
_VERSION = re.compile(r"\d{1,9}\.\d{1,9}\.\d{1,9}|[=~^]\d[\d.]{0,20}")


def family(path: str) -> str:
    return "javascript" if (language := paths.language(path)) in _SCRIPTS else language


class OtherChanges:
    def __init__(self, files: Sequence[File]) -> None:
        self._files = files
        self._support: dict[tuple[str, str], dict[str, list[PlainStatement]]] = {}
        self._families = {_reach(file) for file in files if _changes_behaviour(file)}

    def changed_support(self, old: File, new: File) -> dict[str, list[PlainStatement]]:
        """The changed fixtures, constants and hooks of a test file, by name.

        Those that apply to all tests are under "".
        """
        if (key := (old.path, new.path)) not in self._support:
            found = self._support.setdefault(key, {})
            for step in old.old.support ^ new.new.support:
                is_hook = _HOOK.match(step.name) or ("fixture" in step.tokens[:4] and step in old.old.support)
                found.setdefault("" if is_hook else step.name, []).append(step)
        return self._support[key]

    def source_changed(self, path: str) -> bool:
        """Whether anything changed that the tests in this file could be testing."""
        return "" in self._families or family(path) in self._families

    def unchanged(self, path: str) -> str:
        """The wording for a finding when `source_changed` is false."""
        name = {"javascript": "JavaScript or TypeScript"}.get(family(path), family(path).title())
        return f"no {name} source changed" if self._families else "no source changed"

    @cached_property
    def removed(self) -> frozenset[str]:
        """The names that the source defined, and that no changed file holds any more."""
        names = {name for file in self._files if not file.problem for name in file.old.defined - file.new.defined}
        for file in self._files if names else ():
            if paths.language(file.path):
                names -= set(re.findall(r"\w+", file.new_text or ""))
        return frozenset(names)

    @cached_property
    def unread_words(self) -> frozenset[str]:
        """The words in files that could not be parsed, since a test may have moved to one."""
        texts = (file.new_text or "" for file in self._files if file.problem)
        return frozenset(word for text in texts for word in re.findall(r"\w+", text))

    def may_be_unread(self, test: Test) -> bool:
        return bool(self.unread_words) and self.unread_words.issuperset(re.findall(r"\w+", test.name))


def _reach(file: File) -> str:
    """The language whose tests this file can affect; empty for all."""
    is_shared = family(file.path) in _SHARED or _BINDINGS.search(file.new_text or "")
    return "" if is_shared else family(file.path)


def _changes_behaviour(file: File) -> bool:
    old, new, name = file.old_text or "", file.new_text or "", posixpath.basename(file.path)
    if name in _MANIFESTS:
        return _VERSION.findall(old) != _VERSION.findall(new)
    if (
        not paths.is_code(file.path)
        or paths.is_test(file.path)
        or (paths.is_settings(file.path) and name != "conftest.py")
    ):
        return False
    if paths.language(file.path) in PARSED and not file.problem and not paths.is_borrowed(file.path):
        return file.old.fingerprint != file.new.fingerprint
    return not name.startswith(".git") and file.old_text != file.new_text
