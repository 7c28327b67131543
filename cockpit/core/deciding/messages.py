"""The lead's messages: sending what a plan holds, and resuming an agent that has ended."""

import os
from contextlib import suppress
from typing import NamedTuple

from ....models.board import Item, Key
from ....models.burn import AgentLedger
from ....models.edits import Plan
from ....models.errors import Refused
from ....models.hooks.items import is_at_work, recipient, resume_command
from ....models.log import ActionOutcome
from ...workspace.hook_files import HookFiles
from ...workspace.notices import run_resume_command
from ...workspace.workspace import Workspace

# The fields of a plan that name the agent to tell, and the text.
TO, MESSAGE = "to", "message"
NO_AGENT = "no transcript shows which agent works on it"


def send(workspace: Workspace, key: Key, plan: Plan, entry: int) -> None:
    """Posts the message of a plan that has been carried out. An undo takes back one that still waits."""
    files = HookFiles(str(workspace.locations.state))
    try:
        if plan.settles and plan.settles[1] == ActionOutcome.UNDONE:
            files.take_back(plan.settles[0])
        elif TO in plan.fields:
            files.post(plan.fields[TO], entry, {"item": key[1:], "text": plan.fields[MESSAGE]})
    except OSError as problem:
        raise Refused("not-sent", f"{plan.summary}, but the outbox could not be written: {problem}") from None


class Resume(NamedTuple):
    session: str
    folder: str
    # The messages that wait for it.
    text: str
    command: str


def resume_of(item: Item, ledger: AgentLedger | None, workspace: Workspace, now: float) -> Resume:
    """Raises `Refused`. A hook will not repeat the messages that the command carries."""
    if (agent := recipient(item, ledger, now)) is None:
        raise Refused("no-agent", NO_AGENT)
    if is_at_work(agent, now):
        raise Refused("at-work", "its agent is still at work, and two would write into one transcript")
    files, texts = HookFiles(str(workspace.locations.state)), []
    with suppress(OSError):
        for name, message in files.pending(agent.id).items():
            texts.append(str(message.get("text")))
            files.mark_quoted(name)
    folder = next((each for each in (agent.first_folder, item.checkout) if each and os.path.isdir(each)), item.key.root)  # noqa: PTH112
    return Resume(agent.id, folder, "\n\n".join(texts), resume_command(agent, folder, "\n\n".join(texts)))


def run_resume(resume: Resume, own_command: str) -> None:
    """Runs the lead's own command. It gets everything in variables, so no text is read as shell. Raises `Refused`."""
    variables = {"RESUME": resume.command, "SESSION": resume.session, "FOLDER": resume.folder, "MESSAGE": resume.text}
    if problem := run_resume_command(own_command, {f"COCKPIT_{name}": value for name, value in variables.items()}):
        raise Refused("resume-failed", f"your resume command failed: {problem}")
