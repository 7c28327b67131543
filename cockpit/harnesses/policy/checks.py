"""The checks of a whole repository. Each gives its findings, and says what it looked at."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from ....models.policy.agents import PLATFORMS_FILE
from ....models.policy.gate import violations
from ....models.policy.gradle import command_faults, dependency_findings, settings_findings
from ....models.policy.items import policy_items
from ....models.policy.mutation import mutation_findings
from ....models.policy.prompt_checks import prompt_findings
from ....models.policy.sources import language_of
from ...api import Files, Finding, Git, GitError, Unreadable, counted, error, listed, warning
from ...workspace.files import read_document
from ...workspace.git import split_nul
from . import REGISTRY
from .project import PolicyProject
from .reading import agent_paths, read_journals, read_rendering
from .revisions import gather_work


class CheckReport(NamedTuple):
    what: str
    findings: Sequence[Finding]


def sources_under(project: PolicyProject, path: str) -> list[str]:
    """The path itself if it is a file; for a folder, its files that git does not ignore."""
    if not (project.root / path).is_dir():
        return [path]
    try:
        git = Git(project.root)
        listing = git.read("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", git.from_top(path))
        return sorted({git.from_root(each) for each in split_nul(listing)})
    except GitError:
        return sorted(
            str(each.relative_to(project.root)) for each in (project.root / path).rglob("*") if each.is_file()
        )


def check_imports(project: PolicyProject, paths: Sequence[str]) -> CheckReport:
    findings: list[Finding] = []
    read = 0
    for path in filter(language_of, dict.fromkeys(paths)):
        try:
            if document := read_document(project.root, path):
                findings += violations(project.registry, path, document.text)
                read += 1
        except Unreadable as problem:
            findings.append(error("cannot-check", f"its imports cannot be checked: {problem.cause}", path))
    # Imports are matched to modules by package, so modules with no packages cannot be checked.
    unnamed = [module.id for module in project.registry.modules if not module.packages]
    unseen = f" (imports from {listed(unnamed)} are not seen: no packages are registered)" if unnamed else ""
    return CheckReport(f"the imports of {counted(read, 'source file')}{unseen}", findings)


def check_rendering(project: PolicyProject) -> CheckReport:
    files = read_rendering(Files(project.root), project.registry).files
    return CheckReport(counted(len(files.generated), "generated agent file"), files.findings)


def _check_modules(project: PolicyProject) -> CheckReport:
    registry, findings = project.registry, list(project.registry.findings)
    for module in registry.modules:
        at = (REGISTRY, module.line)
        findings += (
            error("unknown-project", f"{module.id}'s test: {fault}", *at)
            for fault in command_faults(registry, module.test)
        )
        for path in filter(None, (module.path, module.guidance)):
            if not (project.root / path).exists():
                findings.append(warning("missing-path", f"{path}, of {module.id}, is not there", *at))
    return CheckReport(counted(len(registry.modules), "module"), findings)


def _check_mutations(project: PolicyProject) -> CheckReport:
    tried = sum(bool(module.is_production and module.mutation_import) for module in project.registry.modules)
    return CheckReport(counted(tried, "mutation"), list(mutation_findings(project.registry, REGISTRY)))


def _check_gradle(project: PolicyProject) -> CheckReport:
    registry, root = project.registry, project.root
    modules = [module for module in registry.modules if module.gradle_path]
    folders = {folder for module in modules for folder in PurePosixPath(module.path).parents}
    names = (str(folder / f"settings.gradle{suffix}") for folder in sorted(folders) for suffix in ("", ".kts"))
    settings = next(filter(None, (read_document(root, name) for name in names)), None)
    findings: list[Finding] = []
    if settings:
        findings += settings_findings(registry, settings.path, settings.text, REGISTRY)
    elif modules:
        findings.append(warning("cannot-verify", "there is no settings.gradle to compare with the registry"))
    for module in modules:
        for name in ("build.gradle", "build.gradle.kts"):
            if build := read_document(root, f"{module.path}/{name}"):
                findings += dependency_findings(registry, module, build.path, build.text)
    return CheckReport(settings.path if settings else "", findings)


def _check_prompts(project: PolicyProject) -> CheckReport:
    paths = [*agent_paths(Files(project.root)), PLATFORMS_FILE]
    documents = filter(None, (read_document(project.root, path) for path in paths))
    return CheckReport("", [finding for each in documents for finding in prompt_findings(project.registry, each)])


def _check_evidence(project: PolicyProject) -> CheckReport:
    journals = read_journals(Files(project.root))
    try:
        work = gather_work(journals, Git(project.root), "")
    except GitError as problem:
        work = gather_work(journals, None, str(problem))
    rows = [item for item in policy_items(journals, work, str(project.root), None, 0) if item.key.kind == "evidence"]
    findings = [finding for item in rows if not item.finished for finding in item.findings]
    return CheckReport(counted(len(rows), "evidence record"), findings)


def check_all(project: PolicyProject) -> list[CheckReport]:
    return [
        _check_modules(project),
        _check_mutations(project),
        check_imports(project, sources_under(project, ".")),
        _check_gradle(project),
        check_rendering(project),
        _check_prompts(project),
        _check_evidence(project),
    ]
