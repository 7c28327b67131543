"""`cockpit diff` and `cockpit comment`: the diff viewer's keys, as commands."""

import re

import click

from ...models.board import Item
from ...models.diff.comments import SEVERITIES, Comment
from ...models.diff.patch import FileDiff
from ...models.errors import BadInput
from ..core.action import item_named
from ..core.backend import Backend
from ..core.deciding.diffs import (
    OpenDiff,
    carries_comments,
    current_range,
    open_diff,
    review_notes_of,
)
from ..opening import open_backend
from ..output import print_diff, say


def _named(name: str) -> tuple[Backend, Item]:
    backend = open_backend()
    return backend, backend.named(name, item_named, transcripts=True)


def _file(opened: OpenDiff, path: str) -> FileDiff:
    diff = next((diff for diff in opened.diffs if diff.path == path.removeprefix("./")), None)
    if diff is None:
        raise BadInput(f"{path} is not in the diff")
    return diff


@click.command("diff")
@click.argument("name", metavar="ITEM")
@click.option(
    "--range",
    "commit_range",
    metavar="SCOPE",
    help="For a project: pNN, pNN-pMM or final. For a loop: a cycle's number.",
)
@click.option("--since-last-look", is_flag=True, help="Only what changed since you last looked.")
@click.option("--reviewed", metavar="PATH", multiple=True, help="Mark a file as reviewed, and print nothing else.")
def diff_command(name: str, commit_range: str | None, since_last_look: bool, reviewed: tuple[str, ...]) -> None:
    """Print an item's diff, with each path marked."""
    backend, item = _named(name)
    commit_range = commit_range.lower() if commit_range else current_range(backend, item)
    opened = open_diff(backend, item, commit_range)
    if reviewed:
        diffs, review_notes = [_file(opened, path) for path in reviewed], review_notes_of(backend, item, commit_range)
        review_notes.mark({diff.path: diff.file.digest for diff in diffs})
        review_notes.looked_at(diffs)
        say(f"marked as reviewed: {', '.join(reviewed)}")
        return
    diffs = list(opened.since_last_look() if since_last_look else opened.diffs)
    print_diff([f"! {opened.change_set.caution}"] * bool(opened.change_set.caution))
    print_diff(f"! {fact.label} {fact.text}" for fact in opened.change_set.facts)
    print_diff(
        f"commit {each.id[:8]} {each.label or '(no task)'}  {each.subject}" for each in opened.change_set.commits
    )
    for diff in diffs:
        heading, *lines = diff.unified()
        print_diff([heading + " reviewed" * (opened.reviewed.get(diff.path) == diff.file.digest)])
        print_diff(() if diff.file.aside else lines)
    reader = backend.who(backend.reader_of(item.key).workspace)
    print_diff(f"comment {comment.quoted_by(reader)}" for comment in opened.comments)
    if not diffs:
        say("Nothing has changed" + " since you last looked" * since_last_look + ".")


@click.command("comment")
@click.argument("name", metavar="ITEM")
@click.argument("place", metavar="PATH:LINE")
@click.option("--text", default="", help="What is wrong there.")
@click.option(
    "--severity",
    type=click.Choice(SEVERITIES, case_sensitive=False),
    metavar=f"[{'|'.join(SEVERITIES)}]",
    default="P2",
    show_default=True,
)
@click.option("--cite", metavar="ID", help="A ruling of the brief that the line breaks.")
def comment_command(name: str, place: str, text: str, severity: str, cite: str | None) -> None:
    """Comment on a line of an item's diff. A task's next evaluation carries the comment."""
    where = re.fullmatch(r"(.+):([1-9][0-9]{0,8})", place)
    if where is None or not (text.strip() or cite):
        raise BadInput("give PATH:LINE, and --text or --cite")
    backend, item = _named(name)
    opened = open_diff(backend, item)
    diff, number = _file(opened, where[1]), int(where[2])
    removed = not diff.new_text and bool(diff.old_text)
    lines = (diff.new_text or diff.old_text or "").removesuffix("\n").split("\n")
    if number > len(lines):
        raise BadInput(f"{diff.path} has no line {number}")
    comment = Comment(
        path=diff.path,
        line=number,
        removed=removed,
        severity=severity,
        text=text,
        quote=lines[number - 1],
        at=backend.clock(),
        author=backend.who(backend.reader_of(item.key).workspace),
    )
    if cite:
        citations = {citation.id: citation for citation in opened.change_set.citations}
        if cite not in citations:
            raise BadInput(f"{item.label} has no ruling {cite}; it has {', '.join(citations) or 'none'}")
        comment = comment.citing(citations[cite])
    review_notes_of(backend, item).keep(comment)
    say(f"kept {'for the next evaluation' if carries_comments(backend, item) else 'with its diff'}: {comment}")
