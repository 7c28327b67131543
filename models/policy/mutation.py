"""Proves the gate for each module: its forbidden import must be refused, and a clean file must pass."""

from collections.abc import Iterator

from ..findings import Finding, error, warning
from .gate import violations
from .registry import Module, Registry
from .sources import language_of

_PROBES = {"java": "import {};\nclass Probe {{}}\n", "kt": "import {}\nclass Probe\n", "py": "import {}\n"}


def _probes(module: Module) -> dict[str, str]:
    """Test files for a module: paths under it, each with its text. They exist only in memory."""
    if language_of(module.path):  # the module is one file
        return {module.path: _PROBES.get(module.path.rpartition(".")[2], _PROBES["py"])}
    return {f"{module.path}/Probe.{suffix}".removeprefix("./"): text for suffix, text in _PROBES.items()}


def mutation_findings(registry: Registry, registry_path: str) -> Iterator[Finding]:
    for module in registry.modules:
        name, at = module.mutation_import.removeprefix("import ").rstrip(";"), (registry_path, module.line)
        if not module.is_production:
            continue
        if not name:
            yield warning("no-mutation", f"{module.id} has no mutation_import, so its gate is not proved", *at)
            continue
        control = f"{module.packages[0]}.Control" if module.packages else "control.Control"
        probes = _probes(module).items()
        if refused := [each for path, text in probes for each in violations(registry, path, text.format(control))]:
            yield error("control-refused", f"the gate refuses a clean file of {module.id}: {refused[0].message}", *at)
        elif not all(violations(registry, path, text.format(name)) for path, text in probes):
            yield error("mutation-survived", f"the gate lets {module.id} import {name}", *at)
