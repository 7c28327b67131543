"""What the policy adds to any harness's review: modules, forbidden imports, risk and focused tests."""

from collections.abc import Callable, Sequence

from ..board import Tone
from ..changes import ChangeKind
from ..diff.change_set import ChangeSet, MarkedFile
from ..findings import Finding, error
from ..forms import Fact
from ..wording import counted
from .gate import violations
from .registry import Registry
from .risk import risk_of, surface_of
from .sources import language_of


def annotated(registry: Registry, change_set: ChangeSet, text_of: Callable[[str], str | None]) -> ChangeSet:
    """The diff with the policy's notes. Other people's files get only their module."""

    def broken(file: MarkedFile) -> list[Finding]:
        if not language_of(file.path) or (file.change and file.change.kind is ChangeKind.DELETED):
            return []
        if (text := text_of(file.path)) is None:
            return [error("cannot-check", "its imports cannot be checked: it is no readable text", file.path)]
        return violations(registry, file.path, text)

    found = {file.path: broken(file) for file in change_set.files if file.change and not file.aside}
    files = tuple(
        file.model_copy(
            update={
                "module": module.id if (module := registry.owner(file.path)) else "",
                "notes": (*file.notes, *found.get(file.path, ())),
            }
        )
        for file in change_set.files
    )
    count = sum(map(len, found.values()))
    gate = [Fact(label="policy", text=counted(count, "violation"), tone=Tone.BAD)] * bool(count)
    facts = (*change_set.facts, *gate, *risk_of(registry, list(found)).facts)
    return change_set.model_copy(update={"files": files, "facts": facts})


def unannotated(change_set: ChangeSet, problem: Finding) -> ChangeSet:
    """The diff with a "cannot check" fact, so that it does not look as if it had no violations."""
    fact = Fact(label="policy", text=f"cannot check: {problem}", tone=Tone.ATTENTION)
    return change_set.model_copy(update={"facts": (*change_set.facts, fact)})


def focused_tests(registry: Registry, paths: Sequence[str]) -> list[str]:
    code = (path for path in paths if surface_of(registry, path) != "docs")
    return [module.test for module in registry.owners(code) if module.test]
