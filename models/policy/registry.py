"""The modules of a project, and who owns a path or an import."""

import re
from collections.abc import Callable, Iterable

from ..findings import Finding
from ..value import Value
from . import defaults

REGULATED = "regulated"
ID_RULE = "letters, digits, dots, dashes and underscores, starting with a letter or digit, at most 100"


def is_id(name: object) -> bool:
    """Whether the name is a valid id, and so safe as a file's name."""
    return isinstance(name, str) and bool(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}", name)) and ".." not in name


def within(name: str, prefix: str, separator: str = ".") -> bool:
    """Whether `name` is `prefix` or lies under it, by whole segments: `core` does not hold `core-api`."""
    return name == prefix or name.startswith(prefix + separator)


class Module(Value):
    id: str
    path: str
    role: str
    line: int = 1
    gradle_path: str = ""
    packages: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    test: str = ""
    mutation_import: str = ""
    profiles: tuple[str, ...] = ()
    guidance: str = ""
    # Import prefixes that it may use after all; `*` lifts every rule.
    exempt: tuple[str, ...] = ()

    @property
    def is_production(self) -> bool:
        return self.role != "sample" and "*" not in self.exempt


class Registry(Value):
    """The project's modules and rules. With an error among its findings it has no modules, and must not be used."""

    modules: tuple[Module, ...] = ()
    roles: dict[str, tuple[str, ...]] = defaults.ROLES
    # Each pattern, with what it means.
    unsafe_patterns: dict[str, str] = defaults.UNSAFE_PATTERNS
    # Only the surfaces whose paths the project has set.
    risk: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    agents: dict[str, tuple[str, ...]] = defaults.AGENTS
    regulated: bool = False
    # The top-level keys that replace defaults.
    overrides: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()

    @property
    def uses_gradle(self) -> bool:
        return any(module.gradle_path for module in self.modules)

    def owner(self, path: str) -> Module | None:
        owners = (module for module in self.modules if module.path == "." or within(path, module.path, "/"))
        return max(owners, key=lambda module: len(module.path) - (module.path == "."), default=None)

    def owners(self, paths: Iterable[str]) -> list[Module]:
        """The modules that own these paths, in the registry's order."""
        touched = {module.id for module in map(self.owner, paths) if module}
        return [module for module in self.modules if module.id in touched]

    def provider(self, name: str, importer: Module) -> Module | None:
        """The module with the longest package root. On a tie the importer wins, then one that it may use."""
        ranked = [
            (len(root), module.id == importer.id, module.id in importer.depends_on, -index)
            for index, module in enumerate(self.modules)
            for root in module.packages
            if within(name, root)
        ]
        return self.modules[-max(ranked)[-1]] if ranked else None

    def guidance(self, path: str, exists: Callable[[str], bool]) -> list[str]:
        """A path's guidance: the nearest `CLAUDE.md` or the module's own file, else the root's two files."""
        module, folder = self.owner(path), path
        while folder not in ("", ".", ".."):
            if module and module.guidance and folder == module.path and exists(module.guidance):
                return [module.guidance]
            if exists(f"{folder}/CLAUDE.md"):
                return [f"{folder}/CLAUDE.md"]
            folder = folder.rpartition("/")[0]
        return [name for name in ("CLAUDE.md", "AGENTS.md") if exists(name)]
