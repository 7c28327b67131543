"""`cockpit tell` and `cockpit resume`."""

from contextlib import suppress
from dataclasses import replace

import click

from ...models.errors import Refused
from ..core.backend import check_values
from ..core.deciding.messages import MESSAGE, TO, resume_of, run_resume
from ..core.deciding.shared_actions import TELL
from ..opening import open_backend
from ..output import dry_run_option, json_option, print_json, say
from .actions import refusals_as_json
from .work import items_named


@click.command("tell")
@click.argument("name", metavar="ID")
@click.argument("text")
@dry_run_option
@json_option
def tell_command(name: str, text: str, dry_run: bool, as_json: bool) -> None:
    """Leave a message, which the hooks hand to that agent once."""
    backend = open_backend()
    [item] = items_named(backend, backend.board_for([name]).items, [name])
    action, resume = backend.action_named(TELL, item), None
    check_values(action, {"text": text})
    with refusals_as_json(as_json):
        request = replace(backend.begin(action, item), values={"text": text})
        plan = backend.plan(action, request)
        if not dry_run:
            backend.carry_out(item.key, TELL, plan)
            with suppress(Refused):  # it is at work
                resume = resume_of(item, backend.ledger_of(item.key), request.workspace, backend.clock()).command
    if as_json:
        sent = {"to": plan.fields[TO], "message": plan.fields[MESSAGE], "resume": resume}
        print_json({"status": "dry-run" if dry_run else "done", "summary": plan.summary, "files": [], **sent})
    elif dry_run:
        for line in (f"To {plan.fields[TO]}:", *plan.fields[MESSAGE].split("\n")):
            say(line)
    elif resume:
        say("Sent. Its agent has stopped, and gets the message with its next prompt. To resume it now:")
        click.echo(resume)
    else:
        say("Sent. Its agent gets the message at its next hook.")


@click.command("resume")
@click.argument("name", metavar="ID")
@click.option("--run", is_flag=True, help="Run the `resume` command of your settings.")
def resume_command(name: str, run: bool) -> None:
    """Print the command that resumes an agent, with the messages that wait for it."""
    backend = open_backend()
    [item] = items_named(backend, backend.board_for([name]).items, [name])
    if run and not backend.settings.hooks.resume:
        raise Refused("no-command", "the settings have no `resume` under [hooks]")
    resume = resume_of(item, backend.ledger_of(item.key), backend.reader_of(item.key).workspace, backend.clock())
    run_resume(resume, backend.settings.hooks.resume) if run else click.echo(resume.command)
