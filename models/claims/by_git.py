"""Holds the files and commits that a plan names against git, since its workers may have left no transcript."""

import posixpath
import re

from ..scopes import composed
from ..transcripts.records import EditKind
from .changes import is_named
from .claim import Claim, ClaimKind
from .code.paths import is_test
from .current_claims import AgentText
from .work import Assessment, DiffLine, GitFacts, SinceFacts, contradicted, supported, unchecked

_SAME_KIND = {"jsx": "js", "mjs": "js", "cjs": "js", "ts": "js", "tsx": "js", "mts": "js", "yml": "yaml", "mdx": "md"}
_COMMON_STEMS = ("index", "init", "main", "mod", "page", "route", "layout", "readme")
_TEST_FOLDER = re.compile(r"\btests?\b")
_TEST_AFFIX = re.compile(r"^test[_-]|[_.-](?:test|spec)$")
_CREATES = re.compile(r"(?i)\bcreat")


def _likeness(path: str) -> tuple[str, str, bool]:
    """What stays the same when a planned file gets another folder, case, number, dialect or way of naming tests."""
    folder, _, name = composed(path).lower().rpartition("/")
    stem, _, ending = name.rpartition(".")
    stem = re.sub(r"^[0-9_.-]+(?=\w)|[_.-]", "", _TEST_AFFIX.sub("", stem) + "test" * bool(_TEST_AFFIX.search(stem)))
    stem = f"{posixpath.basename(folder)}/{stem}" if stem in _COMMON_STEMS else stem
    return stem, _SAME_KIND.get(ending, ending), is_test(path) or bool(_TEST_FOLDER.search(folder))


def _came_with_the_plan(name: str, agent_text: AgentText, since: SinceFacts) -> bool:
    """A squash merge puts a plan and its work in one commit, and the boxes are often ticked afterwards."""
    if any(is_named(path, name) for path in since.edited_at_start):
        return True
    created = [each.name for each in agent_text.statements.claims if each.name and _CREATES.search(each.text)]
    added = (path for path in since.at_start if is_named(path, name))
    return any(is_named(path, posixpath.normpath(each)) for path in added for each in created)


def _judge_file(claim: Claim, agent_text: AgentText, facts: GitFacts, since: SinceFacts) -> Assessment:
    name, record = posixpath.normpath(claim.name), agent_text.record
    if changed := min((path for path in since.changed if is_named(path, name)), default=None):
        in_diff = any(change.path == changed for change in facts.changes)
        return supported(f"git: {changed} changed", DiffLine(changed) if in_diff else None)
    if claim.name in since.unseen or name.startswith(("/", "~", "../")):
        return unchecked(f"git does not follow {name}")
    edits = [edit for edit in record.edits if is_named(edit.path, name)]
    if edits and edits[-1].kind is not EditKind.REVERTED:
        return unchecked(f"it edited {name}, and git shows no change there now")
    if claim.name in facts.files:
        if _came_with_the_plan(name, agent_text, since):
            return unchecked(f"{name} was committed together with the plan")
        return contradicted("file-missing", f"{name} has not changed since the plan was written")
    wanted = _likeness(name)
    if similar := min((path for path in since.changed if _likeness(path) == wanted), default=None):
        return unchecked(f"there is no {name}, but {similar} changed")
    return contradicted("file-missing", f"there is no {name}")


def _judge_commit(claim: Claim, agent_text: AgentText, facts: GitFacts, since: SinceFacts) -> Assessment:
    name = claim.name.lower()
    if claim.name in facts.commits:
        return supported(f"git has {name[:8]}")
    made = (each for run in agent_text.record.steps for each in run.command.result.commits)
    if any(each.startswith(name) or name.startswith(each) for each in made):
        return supported(f"git commit made {name[:8]}")
    if facts.shallow:
        return unchecked(f"this shallow clone has no commit {name[:8]}")
    if agent_text.path in since.rewritten:
        return unchecked(f"git has no commit {name[:8]}, but the work was rebased or squashed")
    return contradicted("not-committed", f"git has no commit {name[:8]}")


def judge_by_git(claim: Claim, agent_text: AgentText, facts: GitFacts) -> Assessment:
    """Judges a claim that names a file or a commit. A transcript can excuse it, and is not needed to refute it."""
    if claim.second_hand or facts.since is None:
        return unchecked("it is somebody else's word")
    return (_judge_file if claim.kind is ClaimKind.FILE else _judge_commit)(claim, agent_text, facts, facts.since)
