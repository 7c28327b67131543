"""`cockpit diff` and `cockpit comment`: the diff viewer's keys, as commands."""

import re

import click

from harness_cockpit.cockpit.commands.opening import open_desk
from harness_cockpit.cockpit.commands.output import print_diff, say
from harness_cockpit.cockpit.core.action import item_named
from harness_cockpit.cockpit.core.desk import Desk
from harness_cockpit.cockpit.core.review import OpenDiff, carries_comments, notebook_of, open_diff, stretch_in_hand
from harness_cockpit.models.board import Item
from harness_cockpit.models.diff.comments import SEVERITIES, Comment
from harness_cockpit.models.diff.patch import FileDiff
from harness_cockpit.models.errors import BadInput


def _named(name: str) -> tuple[Desk, Item]:
    desk = open_desk()
    return desk, desk.named(name, item_named, transcripts=True)


def _file(opened: OpenDiff, path: str) -> FileDiff:
    diff = next((diff for diff in opened.diffs if diff.path == path.removeprefix("./")), None)
    if diff is None:
        raise BadInput(f"{path} is not in the diff")
    return diff


@click.command("diff")
@click.argument("name", metavar="ITEM")
@click.option(
    "--range", "stretch", metavar="SCOPE", help="For a project: pNN, pNN-pMM or final. For a loop: a cycle's number."
)
@click.option("--since-last-look", is_flag=True, help="Only what changed since you last looked.")
@click.option("--reviewed", metavar="PATH", multiple=True, help="Mark a file as reviewed, and print nothing else.")
def diff_command(name: str, stretch: str | None, since_last_look: bool, reviewed: tuple[str, ...]) -> None:
    """Print an item's diff, with each path marked."""
    desk, item = _named(name)
    stretch = stretch.lower() if stretch else stretch_in_hand(desk, item)
    opened = open_diff(desk, item, stretch)
    if reviewed:
        diffs, notebook = [_file(opened, path) for path in reviewed], notebook_of(desk, item, stretch)
        notebook.mark({diff.path: diff.file.digest for diff in diffs})
        notebook.looked_at(diffs)
        say(f"marked as reviewed: {', '.join(reviewed)}")
        return
    diffs = list(opened.since_last_look() if since_last_look else opened.diffs)
    print_diff([f"! {opened.subject.caution}"] * bool(opened.subject.caution))
    print_diff(f"! {fact.label} {fact.text}" for fact in opened.subject.facts)
    print_diff(f"commit {each.id[:8]} {each.label or '(no task)'}  {each.subject}" for each in opened.subject.commits)
    for diff in diffs:
        heading, *lines = diff.unified()
        print_diff([heading + " reviewed" * (opened.reviewed.get(diff.path) == diff.file.digest)])
        print_diff(() if diff.file.aside else lines)
    reader = desk.who(desk.reader_of(item.key).workspace)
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
    desk, item = _named(name)
    opened = open_diff(desk, item)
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
        at=desk.clock(),
        author=desk.who(desk.reader_of(item.key).workspace),
    )
    if cite:
        citations = {citation.id: citation for citation in opened.subject.citations}
        if cite not in citations:
            raise BadInput(f"{item.label} has no ruling {cite}; it has {', '.join(citations) or 'none'}")
        comment = comment.citing(citations[cite])
    notebook_of(desk, item).keep(comment)
    say(f"kept {'for the next evaluation' if carries_comments(desk, item) else 'with its diff'}: {comment}")
