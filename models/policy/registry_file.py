"""Reads `modules.yaml`. Each fault is a finding with its line."""

import posixpath
import re
from collections.abc import Collection, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ..document import Document
from ..findings import Finding, error, errors, warning
from ..patterns import BadPattern, compiled
from ..scopes import escapes, normalised
from ..yaml_data import BadData, LocatedData
from . import defaults
from .data import located_settings, shown
from .registry import ID_RULE, REGULATED, Module, Registry, is_id

_OVERRIDES = ("roles", "unsafe_patterns", "risk", "agents")
_REQUIRED = ("id", "path", "role")
_TEXTS = (*_REQUIRED, "gradle_path", "test", "mutation_import", "guidance")
_LISTS = ("packages", "depends_on", "profiles", "exempt")
_DOTTED = re.compile(r"[\w$]++(?:\.[\w$]++)*+")


def read_registry(document: Document) -> Registry:
    try:
        located = located_settings(document.text)
    except BadData as problem:
        return Registry(findings=(error("bad-registry", str(problem), document.path, problem.line),))
    reading = _Reading(located, document.path)
    registry, findings = reading.registry(), tuple(sorted(reading.findings, key=lambda each: each.line or 0))
    return (Registry() if errors(findings) else registry).model_copy(update={"findings": findings})


def _label(text: str) -> str:
    return text.strip().lower().replace("_", "-")


class _Reading:
    def __init__(self, located: LocatedData, path: str) -> None:
        self._located, self._path = located, path
        self.findings: list[Finding] = []

    def _fault(self, message: str, *route: str | int) -> None:
        self.findings.append(error("bad-registry", message, self._path, self._located.line(*route)))

    def _note_unknown(self, values: dict[str, Any], known: Collection[str], *route: str | int) -> None:
        for key in values:
            if key not in known:
                line = self._located.line(*route, key)
                self.findings.append(warning("unknown-key", f"the key {shown(key)} is not read", self._path, line))

    def _texts(self, value: Any, *route: str | int) -> tuple[str, ...]:
        """A value as a list of strings. A single string is a list of one."""
        entries = value if isinstance(value, list) else [] if value is None else [value]
        if all(isinstance(entry, str) and entry.strip() for entry in entries):
            return tuple(entry.strip() for entry in entries)
        self._fault(f"{route[-1]} must be a list of texts, not {shown(value)}", *route)
        return ()

    def _prefixes(self, value: Any, *route: str | int) -> tuple[str, ...]:
        names = tuple(name.removesuffix(".*").rstrip(".") for name in self._texts(value, *route))
        for name in names:
            if not _DOTTED.fullmatch(name):
                self._fault(f"{shown(name)} in {route[-1]} is not a dotted name", *route)
        return names

    def _table(self, key: str) -> dict[str, Any]:
        value = self._located.data.get(key)
        if value is not None and not isinstance(value, dict):
            self._fault(f"{key} must map names to lists", key)
        return value if isinstance(value, dict) else {}

    def registry(self) -> Registry:
        top = self._located.data
        if not isinstance(top, dict) or not isinstance(top.get("modules"), list) or not top["modules"]:
            self._fault("it must have a list of modules, with at least one", "modules")
            return Registry()
        self._note_unknown(top, ("modules", "profile", "version", *_OVERRIDES))
        roles = {_label(role): self._prefixes(names, "roles", role) for role, names in self._table("roles").items()}
        roles = defaults.ROLES | roles
        read = {index: self._module(entry, index, roles) for index, entry in enumerate(top["modules"])}
        if all(read.values()):
            self._relate([module for module in read.values() if module])
        regulated = _label(str(top.get("profile"))) == REGULATED
        if top.get("profile") is not None and not regulated:
            self._fault(f"profile can only be {REGULATED}; the others follow from the risk", "profile")
        return Registry(
            modules=tuple(module for module in read.values() if module),
            roles=roles,
            unsafe_patterns=self._unsafe_patterns(top.get("unsafe_patterns")),
            risk=self._risk(),
            agents=defaults.AGENTS | self._agents(),
            regulated=regulated,
            overrides=tuple(key for key in _OVERRIDES if top.get(key) is not None),
        )

    def _module(self, entry: Any, index: int, roles: Collection[str]) -> Module | None:
        at = ("modules", index)
        if not isinstance(entry, dict):
            self._fault("a module must be a mapping with id, path and role", *at)
            return None
        self._note_unknown(entry, (*_TEXTS, *_LISTS, "description"), *at)
        texts = {key: value.strip() if isinstance(value := entry.get(key), str) else "" for key in _TEXTS}
        for key in _TEXTS:
            if not isinstance(entry.get(key), str | None):
                self._fault(f"{key} must be a text, not {shown(entry[key])}", *at, key)
            elif key in _REQUIRED and not texts[key]:
                self._fault(f"module {texts['id'] or index + 1} has no {key}", *at, key)
        if not all(texts[key] for key in _REQUIRED):
            return None
        if not is_id(texts["id"]):
            self._fault(f"the id {shown(texts['id'])} must be {ID_RULE}", *at, "id")
        for key in ("path", "guidance"):
            if escapes(texts[key]):
                self._fault(f"the {key} {shown(texts[key])} leaves the repository", *at, key)
            texts[key] = texts[key] and posixpath.normpath(texts[key].replace("\\", "/"))
        texts["role"] = _label(texts["role"])
        if texts["role"] not in roles:
            self._fault(f"unknown role {shown(entry['role'])}; there are {', '.join(roles)}", *at, "role")
        texts["gradle_path"] = texts["gradle_path"] and ":" + texts["gradle_path"].removeprefix(":")
        exempt = entry.get("exempt")
        switched = {"true": ("*",), "false": ()}.get(str(exempt).lower())
        return Module(
            **texts,
            line=self._located.line(*at),
            packages=self._prefixes(entry.get("packages"), *at, "packages"),
            depends_on=self._texts(entry.get("depends_on"), *at, "depends_on"),
            profiles=tuple(map(_label, self._texts(entry.get("profiles"), *at, "profiles"))),
            exempt=self._prefixes(exempt, *at, "exempt") if switched is None else switched,
        )

    def _relate(self, modules: Sequence[Module]) -> None:
        for key in ("id", "path", "gradle_path"):
            first: dict[str, Module] = {}
            for index, module in enumerate(modules):
                if (value := getattr(module, key)) and first.setdefault(value, module) is not module:
                    message = f"the {key} {value} is repeated: it is also on line {first[value].line}"
                    self._fault(message, "modules", index, key)
        places = {module.id: index for index, module in enumerate(modules)}
        for index, module in enumerate(modules):
            for name in module.depends_on:
                if name not in places:
                    self._fault(f"{module.id} depends on unknown module {name}", "modules", index, "depends_on")
        try:
            TopologicalSorter({module.id: module.depends_on for module in modules}).prepare()
        except CycleError as problem:
            cycle = problem.args[1][::-1]
            self._fault(f"a dependency cycle: {' → '.join(cycle)}", "modules", places[cycle[0]], "depends_on")

    def _unsafe_patterns(self, value: Any) -> dict[str, str]:
        if value is None:
            return defaults.UNSAFE_PATTERNS
        patterns = self._texts(value, "unsafe_patterns")
        for index, pattern in enumerate(patterns):
            try:
                compiled(f"(?m){pattern}")
            except BadPattern as problem:
                self._fault(f"the pattern {shown(pattern)} is invalid: {problem}", "unsafe_patterns", index)
        return {pattern: f"matches {pattern}" for pattern in patterns}

    def _risk(self) -> dict[str, tuple[str, ...]]:
        table = self._table("risk")
        for surface in table:
            if _label(surface) not in defaults.SURFACES:
                message = f"unknown surface {shown(surface)}; there are {', '.join(defaults.SURFACES)}"
                self._fault(message, "risk", surface)
        return {_label(name): tuple(map(normalised, self._texts(paths, "risk", name))) for name, paths in table.items()}

    def _agents(self) -> dict[str, tuple[str, ...]]:
        table = self._table("agents")
        for name in table:
            if not is_id(name):
                self._fault(f"the agent {shown(name)} must be named with {ID_RULE}", "agents", name)
        return {name: self._texts(fields, "agents", name) for name, fields in table.items()}
