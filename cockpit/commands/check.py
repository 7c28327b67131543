"""`cockpit check`: a branch's diff and description, judged with git alone. It reads no settings and keeps no state."""

import os
import sys
from pathlib import Path

import click

from ...models.check_formats import annotation, markdown
from ...models.claims.locator import Locator
from ...models.claims.pull_request import judge_branch
from ...models.claims.questions import question_of
from ...models.claims.work import Words, Work
from ...models.document import Document
from ...models.errors import BadInput
from ...models.findings import Severity
from ...models.wording import counted, shortened
from ..output import SCHEMA, json_option, print_json, print_table, say
from ..workspace.files import MOST_BYTES, require_document, within_limits
from ..workspace.git import Git
from ..workspace.tree import WorkingTree
from ..workspace.work_facts import CheckoutFacts
from ..workspace.worktrees import fork_point


def _base(git: Git, named: str | None) -> str:
    """Where the branch left the named one, so that what has landed there since is not taken for its own."""
    target = os.environ.get("GITHUB_BASE_REF")
    name = named or (f"origin/{target}" if target else fork_point(git) or "HEAD")
    hint = "; this is a shallow clone, so fetch with fetch-depth: 0" if git.is_shallow() else ""
    if git.commit_id("HEAD") is None and name == "HEAD":
        raise BadInput("the repository has no commits, so there is nothing to compare with")
    if (commit := git.commit_id(name)) is None:
        raise BadInput(f"git has no commit {name}{hint}")
    if (base := git.merge_base(commit, "HEAD")) is None:
        raise BadInput(f"HEAD shares no commit with {name}{hint}")
    return base


def _description(name: str) -> Words:
    if name == "-":
        return Words(
            "description", Document.decode(name, within_limits(name, sys.stdin.buffer.read(MOST_BYTES + 1))).text
        )
    return Words(name, require_document(Path.cwd(), name).text)


@click.command("check")
@click.option("--base", metavar="REV", help="What the branch will be merged into; by default the trunk.")
@click.option("--claims", "file", metavar="FILE", help="The pull request's description; - for standard input.")
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "github", "markdown"], case_sensitive=False), default="text"
)
@json_option
def check_command(base: str | None, file: str | None, form: str, as_json: bool) -> int:
    """Check a branch's diff and description, for CI. Exit 1 on an error or a warning."""
    top = Git(Path.cwd()).top
    look, locator = CheckoutFacts(top, ()), Locator([str(top)], str(top))
    start, words = _base(look.git, base), (_description(file),) if file else ()
    own_file = os.path.realpath(file) if file else ""
    changes = tuple(each for each in WorkingTree(look.git).changes_since(start) if str(top / each.path) != own_file)
    work = Work((), words, str(top), start, changes=changes)
    judgement = judge_branch(work, locator, look.answer(question_of(work, locator)))
    findings, claims = judgement.findings, judgement.claims
    serious = sum(each.severity is not Severity.INFO for each in findings)
    about = (
        f"{counted(len(changes), 'changed file')} since {start[:8]}"
        + f" and {counted(len(claims), 'claim')}" * bool(file)
    )
    summary = f"checked {about}: {counted(serious, 'finding') if serious else 'no error or warning'}"
    if as_json or form == "json":
        listed = {"findings": [each.model_dump() for each in findings], "claims": [each.public() for each in claims]}
        print_json({"schema": SCHEMA, "base": start, **listed})
    elif form == "markdown":
        for line in markdown(summary, findings, claims):
            say(line)
    elif form == "github":
        for each in findings:
            say(annotation(each, None if each in judgement.about_claims else each.path))
        say(summary)
    else:
        print_table([(each.severity.value, each.code, str(each)) for each in findings])
        told = claims if serious else ()
        print_table([(c.assessment.verdict, f'"{shortened(c.claim.text, 60)}"', c.assessment.evidence) for c in told])
        unknown = sum(each.assessment.verdict == "unchecked" for each in claims)
        say(summary + f"; {unknown} cannot be checked with git alone" * bool(unknown))
    return int(serious > 0)
