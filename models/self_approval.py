"""Whether the agent that wrote the code also wrote the verdict on it. Shared by all harnesses."""

from collections.abc import Callable, Iterable, Sequence

from .activity import FileEdit
from .burn import Dispatch
from .roles import is_reviewer
from .transcripts.records import EditKind
from .transcripts.verdict_lines import WHOLE

Writing = tuple[Dispatch, FileEdit]


def works_alone(agent: Dispatch, agents: Sequence[Dispatch], journals: str) -> bool:
    """Whether the agent edited code, and started no reviewer whose verdict it might be recording."""
    coded = any(journals not in edit.path for edit in agent.activity.edits)
    return coded and not any(each.parent == agent.id and is_reviewer(each) for each in agents)


def writings_to(path: str, agents: Iterable[Dispatch]) -> list[Writing]:
    """The agents' edits of a file, oldest first. The path is relative to the root, so it matches in any worktree."""
    ending = f"/{path}"
    found = [(agent, edit) for agent in agents for edit in agent.activity.all_edits if edit.path.endswith(ending)]
    return sorted(found, key=lambda each: each[1].at)


def is_self_approved(
    writings: Sequence[Writing],
    says: Callable[[Sequence[str]], bool],
    times: int,
    by_implementer: Callable[[Dispatch, FileEdit], bool],
) -> bool:
    """Whether an implementer wrote the last verdict.

    `says` spots the verdict in an edit; the file has it `times` times.
    """
    authors: list[bool] = []
    may_be_there = False
    for agent, edit in writings:
        own = by_implementer(agent, edit)
        # Whoever writes a whole file again also writes what others had put in it.
        if says(edit.verdicts) and not (WHOLE in edit.verdicts and (authors or (own and may_be_there))):
            authors.append(own)
        # An edit of one word, or one by a script, can give a verdict and show none.
        may_be_there |= not own and edit.kind is not EditKind.WRITTEN
    # If the file says it more often than the transcripts do, someone else said it too, and perhaps last.
    return authors.count(False) < times <= len(authors) and authors[-1]
