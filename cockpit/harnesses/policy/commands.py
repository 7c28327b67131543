"""`cockpit policy ...`. Each command imports what it needs, since a hook runs before every tool call."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...api import (
    BadInput,
    Finding,
    Severity,
    Unreadable,
    counted,
    json_option,
    print_json,
    print_table,
    say,
)
from ...output import complain, dry_run_option

if TYPE_CHECKING:
    from ...api import Key, Plan
    from .project import PolicyProject

_LABELS = {Severity.ERROR: "FAIL", Severity.WARNING: "warning", Severity.INFO: "note"}


def _project() -> "PolicyProject":
    from .project import PolicyProject

    return PolicyProject.here()


def _report(findings: Sequence[Finding], passed: str, *, as_json: bool, failed: bool = False) -> int:
    failed = failed or any(finding.severity is Severity.ERROR for finding in findings)
    if as_json:
        print_json({"ok": not failed, "findings": [finding.model_dump(mode="json") for finding in findings]})
        return int(failed)
    for finding in findings:
        say(f"{_LABELS[finding.severity]} {finding.code} {finding}")
    if not failed:
        say(f"ok: {passed}")
    return int(failed)


def _deliver(key: "Key", name: str, plan: "Plan", *, dry_run: bool, as_json: bool) -> int:
    from ...api import open_backend
    from ...commands.actions import deliver

    deliver(open_backend([Path(key.root)]), key, name, plan, dry_run=dry_run, as_json=as_json)
    return 0


@click.group()
def policy() -> None:
    """The policy engine's commands."""


@policy.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@json_option
def owner(paths: tuple[str, ...], as_json: bool) -> None:
    """Name each path's module, and the guidance that applies to it."""
    project = _project()
    rows = [
        (
            path,
            module.id if (module := project.registry.owner(path)) else None,
            project.registry.guidance(path, lambda name: os.path.lexists(project.root / name)),
        )
        for path in map(project.relative, paths)
    ]
    if as_json:
        print_json([{"path": path, "module": name, "guidance": guidance} for path, name, guidance in rows])
    else:
        print_table([(path, name or "(no module)", ", ".join(guidance)) for path, name, guidance in rows])


@policy.command()
@click.argument("paths", nargs=-1, metavar="[PATH...]")
@json_option
def imports(paths: tuple[str, ...], as_json: bool) -> int:
    """Check the imports of files and folders, or of the changed files."""
    from .checks import check_imports, sources_under
    from .revisions import changed_paths

    project = _project()
    for path in paths:
        if not os.path.lexists(path):
            raise Unreadable(path, "no such file")
        if project.relative(path).split("/")[0] == "..":
            raise Unreadable(path, f"it is outside {project.root}")
    named = [source for path in paths for source in sources_under(project, project.relative(path))]
    checked = check_imports(project, named if paths else changed_paths(project.root))
    return _report(checked.findings, f"checked {checked.what}", as_json=as_json)


@policy.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@json_option
def command(words: tuple[str, ...], as_json: bool) -> int:
    """Check that a Gradle command names only registered projects."""
    from ....models.policy.gradle import command_faults, gradle_steps
    from ...api import error

    text = " ".join(words)
    findings = [error("unknown-project", fault) for fault in command_faults(_project().registry, text)]
    if not gradle_steps(text):
        findings.append(error("not-gradle", "it runs neither gradle nor gradlew"))
    return _report(findings, "the command names only registered projects", as_json=as_json)


@policy.command()
@click.argument("file")
@click.option("--record", is_flag=True, help="Keep a valid verdict as evidence.")
@dry_run_option
@json_option
def verdict(file: str, record: bool, dry_run: bool, as_json: bool) -> int:
    """Validate a verdict: JSON, or a message with one ca-verdict block. FILE may be - for standard input."""
    from ...api import Document
    from ...workspace.files import require_document
    from .verdicts import ACTION, Accepted, validate

    project = _project()
    source = Document.decode("stdin", sys.stdin.buffer.read()) if file == "-" else require_document(Path.cwd(), file)
    result = validate(project, source)
    if not isinstance(result, Accepted):
        return _report(result, "", as_json=as_json)
    if record:
        return _deliver(result.key, ACTION, result.plan, dry_run=dry_run, as_json=as_json)
    return _report((), f"a valid verdict: {result.words}", as_json=as_json)


@policy.command()
@json_option
def revision(as_json: bool) -> None:
    """Print the revision identity: HEAD, and a hash of the uncommitted work."""
    from .revisions import current_revision

    current = current_revision(_project().root)
    print_json({"revision": current.id, "head": current.head, "paths": current.paths}) if as_json else say(current.id)


@policy.command()
@click.option("--check", is_flag=True, help="Report missing, stale, edited and orphaned files, and write nothing.")
@dry_run_option
@json_option
def render(check: bool, dry_run: bool, as_json: bool) -> int:
    """Render each platform's agent files from .harness/agents."""
    from ....models.policy.items import agents_key
    from ...commands.actions import refusals_as_json
    from .actions import Render, plan_rendering
    from .checks import check_rendering

    project = _project()
    with refusals_as_json(as_json):
        if not check and (plan := plan_rendering(project.root)).edits:
            return _deliver(agents_key(str(project.root)), Render.name, plan, dry_run=dry_run, as_json=as_json)
    what, findings = check_rendering(project)
    unverified = check and any(finding.code == "cannot-verify" for finding in findings)
    return _report(findings, f"no drift in {what}", as_json=as_json, failed=unverified)


@policy.command()
@click.option("--base", metavar="REV", help="Judge all since this branch parted from REV, not only uncommitted work.")
@json_option
def risk(base: str | None, as_json: bool) -> None:
    """Print the change's risk, its reason, and the review profile."""
    from ....models.policy.risk import PROFILES, risk_of
    from .revisions import changed_paths

    project = _project()
    found = risk_of(project.registry, changed_paths(project.root, base))
    if as_json:
        print_json({"risk": found.level, **found.model_dump(exclude={"level"})})
    else:
        profile = f"{found.profile}: {PROFILES[found.profile]}"
        print_table([("risk", found.level), ("because", found.reason), ("profile", profile)])


@policy.command()
@click.argument(
    "platform", type=click.Choice(("claude", "codex", "antigravity"), case_sensitive=False), metavar="PLATFORM"
)
@click.option("--dry-run", is_flag=True, help="Answer, and record no evidence.")
def hook(platform: str, dry_run: bool) -> int:
    """Answer a hook of claude, codex or antigravity, from its JSON on standard input."""
    if sys.stdin.isatty():
        raise BadInput("a hook's JSON is expected on standard input")
    try:
        from .hook import answer_hook
    except Exception as fault:  # exit 1 would let the call through
        raise BadInput(f"the cockpit failed to start the hook: {fault!r}") from None
    answer = answer_hook(platform, sys.stdin.buffer.read(), dry_run=dry_run)
    if answer.output is not None:
        print_json(answer.output)
    if answer.complaint:
        complain(answer.complaint)
    return answer.exit_code


@policy.command()
@json_option
def check(as_json: bool) -> int:
    """Check it all: registry, mutations, imports, Gradle's files, agent files and evidence."""
    from .checks import check_all

    checks = check_all(_project())
    findings = [finding for each in checks for finding in each.findings]
    warnings = sum(finding.severity is Severity.WARNING for finding in findings)
    passed = f"checked {', '.join(each.what for each in checks if each.what)}"
    return _report(findings, passed + f"; {counted(warnings, 'warning')}" * bool(warnings), as_json=as_json)
