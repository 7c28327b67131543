"""The import gate: sibling isolation, the rules of a role, and unsafe patterns."""

from collections.abc import Iterator

from ..findings import Finding, error
from ..patterns import BadPattern, compiled, search
from .registry import Module, Registry, within
from .sources import code_of, imports_of, language_of

_MOST_MATCHES = 20


def violations(registry: Registry, path: str, text: str) -> list[Finding]:
    """A file's violations. Unsafe patterns apply to every source file, and the other rules to a module's files."""
    language, module = language_of(path), registry.owner(path)
    if language is None or (module and "*" in module.exempt):
        return []
    found = list(_unsafe(registry, path, code_of(text, language)))
    if module:
        for line, name in imports_of(text, language, python_package(module, path)):
            if broken := broken_rule(registry, module, name):
                found.append(error(*broken, path, line))
    return sorted(found, key=lambda finding: finding.line or 0)


def broken_rule(registry: Registry, module: Module, name: str) -> tuple[str, str] | None:
    """The code and the words of the rule that an import breaks."""
    if any(within(name, prefix) for prefix in module.exempt):
        return None
    provider = registry.provider(name, module)
    if provider and provider.id not in (module.id, *module.depends_on):
        return "sibling-import", f"{module.id} does not depend on {provider.id}, so may not import {name}"
    for prefix in registry.roles[module.role]:
        package, _, last = prefix.rpartition(".")
        # A wildcard brings in a package's classes, and none of the packages below it.
        if within(name, prefix) or (name == f"{package}.*" and last[0].isupper()):
            return "role-import", f"the {module.role} role of {module.id} forbids {name}"
    return None


def python_package(module: Module, path: str) -> list[str]:
    """The package that a file lies in: from where its module's package root shows in the path."""
    parts = path.rpartition(".")[0].split("/")
    for root in (package.split(".") for package in module.packages):
        for start in reversed(range(len(parts))):
            if parts[start : start + len(root)] == root and start + len(root) >= module.path.count("/") + 1:
                return parts[start:-1]
    if module.packages:
        return [*module.packages[0].split("."), *parts[module.path.count("/") + 1 : -1]]
    return parts[parts[0] == "src" : -1]


def _unsafe(registry: Registry, path: str, code: str) -> Iterator[Finding]:
    for pattern, meaning in registry.unsafe_patterns.items():
        rest, line = code, 1
        try:
            for _ in range(_MOST_MATCHES):
                if not rest or not (match := search(compiled(f"(?m){pattern}"), rest)):
                    break
                line += rest.count("\n", 0, match.start())
                yield error("unsafe-pattern", f"unsafe: it {meaning}", path, line)
                rest, line = rest[match.start() :].partition("\n")[2], line + 1
        except BadPattern as problem:
            yield error("cannot-check", f"the unsafe pattern {pattern} could not be tried: {problem}", path)
