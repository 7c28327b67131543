"""A repository with a valid registry, as the commands and hooks see it."""

import os
from dataclasses import dataclass
from pathlib import Path

from ....models.policy.registry import Registry
from ....models.policy.registry_file import read_registry
from ...api import BadInput, errors
from ...workspace.files import require_document
from . import REGISTRY


def policy_root(start: Path) -> Path | None:
    """The nearest folder with a registry, up to the top of the checkout. `start` need not exist."""
    real = Path(os.path.realpath(start))
    for folder in (real, *real.parents):
        if os.path.lexists(folder / REGISTRY):
            return folder
        if os.path.lexists(folder / ".git"):
            break
    return None


@dataclass(frozen=True)
class PolicyProject:
    root: Path
    registry: Registry

    @classmethod
    def at(cls, root: Path) -> "PolicyProject":
        """Loads the project at a root. Raises `BadInput` if its registry has an error."""
        registry = read_registry(require_document(root, REGISTRY))
        if broken := errors(registry.findings):
            more = f" (and {len(broken) - 1} more; `cockpit status` lists them)" * (len(broken) > 1)
            raise BadInput(f"{broken[0]}{more}")
        return cls(root, registry)

    @classmethod
    def here(cls) -> "PolicyProject":
        if (root := policy_root(Path.cwd())) is None:
            raise BadInput(f"there is no {REGISTRY} in {Path.cwd()} or above it")
        return cls.at(root)

    def relative(self, path: str) -> str:
        """An argument, as a path from the root. Its file need not exist."""
        given = Path.cwd() / path
        real = Path(os.path.realpath(given.parent), given.name)
        return os.path.relpath(real, self.root)
