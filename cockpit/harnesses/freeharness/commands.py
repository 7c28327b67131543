"""The checks that an agent or a script runs before and after a dispatch: `handoff`, `briefs` and `name`."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path

import click

from ....models.freeharness.brief import BRIEF_SUFFIX, Brief, base_fault, read_brief
from ....models.freeharness.guard import guard
from ....models.freeharness.handoff import doubts
from ....models.freeharness.journals import briefed_twice, overlap
from ....models.freeharness.names import dispatch_name
from ....models.freeharness.report import read_report
from ....models.freeharness.scope import JOURNALS, is_journal
from ...api import BadInput, Git, Severity, Unreadable, counted, errors, say
from ...workspace.files import require_document
from ...workspace.tree import WorkingTree


def _brief_with_scope(path: str) -> Brief:
    brief = read_brief(require_document(Path.cwd(), path))
    if faults := [finding for finding in brief.findings if finding.code == "brief-scope"]:
        raise Unreadable(f"{path}:{faults[0].line}", faults[0].message)
    return brief


def _changed_since(base: str, handoff_file: str) -> list[str]:
    if fault := base_fault(base):
        raise BadInput(fault)
    # A review file's path gives its repository. Any other file is checked against the current folder's.
    above, among_journals, _ = str(Path(handoff_file).resolve()).rpartition(f"/{JOURNALS}")
    git = Git(Path(above) if among_journals else Git(Path.cwd()).top)
    commit = git.commit_id(base)
    if commit is None:
        raise BadInput(f"Base {base} is not a commit in {git.top}")
    if not git.is_ancestor(commit, "HEAD"):
        say(f"warning: Base {base} is no ancestor of HEAD", aside=True)
    return [change.path for change in WorkingTree(git).changes_since(commit) if not is_journal(change.path)]


@click.command("handoff")
@click.argument("file")
@click.option("--base", metavar="REV", help="The commit that the task started from. Without it, only the schema.")
@click.option("--brief", "brief_path", metavar="FILE", help="The task's brief, for its write scope.")
@click.option("--in-flight", "peer_paths", metavar="FILE", multiple=True, help="The brief of a task running beside it.")
def handoff_command(file: str, base: str | None, brief_path: str | None, peer_paths: tuple[str, ...]) -> int:
    """Check a handoff against its schema, and its files against git."""
    report = read_report(require_document(Path.cwd(), file))
    brief = None if brief_path is None else _brief_with_scope(brief_path)
    peer_scope = [pattern for path in peer_paths for pattern in _brief_with_scope(path).scope]
    changed = None if base is None else _changed_since(base, file)
    handoff = report.handoff
    findings = (*handoff.findings, *doubts(handoff, brief)) if handoff else report.findings[:1]
    for finding in findings:
        if finding.severity is Severity.WARNING:
            say(f"warning: {finding}", aside=True)
    if handoff is None or not handoff.valid:
        for finding in errors(findings):
            say(f"FAIL schema {finding}")
        return 1
    if changed is None:
        say(f"OK {file}: the schema only; no --base, so files and scope were not checked")
        return 0
    failures = guard(handoff.files_changed, changed, brief.scope if brief else None, peer_scope)
    for line in sorted(map(str, failures)):
        say(line)
    if not failures:
        scope = "all in scope" if brief else "no --brief, so the scope was not checked"
        say(f"OK {file}: the schema, and {counted(len(handoff.files_changed), 'claimed file')} against git; {scope}")
    elif brief is None:
        say("note: no --brief, so the scope was not checked", aside=True)
    return 1 if failures else 0


def _brief_files(paths: tuple[str, ...]) -> list[str]:
    found: dict[Path, str] = {}
    for path in map(Path, paths):
        files = sorted(path.rglob(f"*{BRIEF_SUFFIX}")) if path.is_dir() else [path]
        if not files:
            raise Unreadable(str(path), f"holds no {BRIEF_SUFFIX} file")
        found |= {file.resolve(): str(file) for file in files}
    return list(found.values())


def _read_in_place(path: str) -> Brief:
    """Reads a brief by its full path, which names its change, but reports it under the path as given."""
    brief = read_brief(replace(require_document(Path.cwd(), path), path=str(Path(path).resolve())))
    findings = tuple(finding.model_copy(update={"path": path}) for finding in brief.findings)
    return brief.model_copy(update={"path": path, "findings": findings})


@click.command("briefs")
@click.argument("paths", nargs=-1, required=True, metavar="DIR_OR_FILE...")
def briefs_command(paths: tuple[str, ...]) -> int:
    """Check briefs, and refuse write scopes that overlap."""
    briefs = [_read_in_place(path) for path in _brief_files(paths)]
    findings = [finding for brief in briefs for finding in brief.findings]
    for one, other in combinations(briefs, 2):
        findings += overlap(one, other, other.path)
        twice = set(one.tasks) & set(other.tasks) if one.change == other.change else set()
        findings += (briefed_twice(task, one, other.path) for task in sorted(twice))
    for finding in findings:
        failed = finding.severity is Severity.ERROR
        say(f"FAIL {finding.code} {finding}" if failed else f"warning: {finding}", aside=not failed)
    if errors(tuple(findings)):
        return 1
    say(f"OK {counted(len(briefs), 'brief')}: headers, digests and write scopes; no two scopes overlap")
    return 0


@click.command("name", context_settings={"ignore_unknown_options": True})
@click.argument("name")
def name_command(name: str) -> int:
    """Print the valid form of a dispatch name. Exit 1 if that is not the name given."""
    valid = dispatch_name(name)
    if not valid:
        raise BadInput(f"{name!r} has no letter or digit to start a name with")
    say(valid)
    return 0 if valid == name else 1
