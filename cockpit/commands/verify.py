"""`cockpit verify`."""

from collections.abc import Sequence
from dataclasses import replace

import click

from ...models.board import Item
from ...models.errors import BadInput
from ...models.verifying.findings import CODES, outcome_words, status_of
from ...models.verifying.items import name_of
from ...models.verifying.review import RunStatus
from ...models.wording import counted
from ..core.backend import Backend
from ..core.deciding.diffs import offered_checks
from ..core.deciding.shared_actions import VERIFY
from ..core.verifying.choosing import commands_for
from ..core.verifying.queue import VerifyJob, VerifyQueue, commands_to_approve
from ..core.verifying.repository import Repository
from ..opening import open_backend
from ..output import json_option, print_json, print_table, say
from ..workspace.scratch_folder import remove_leftovers
from .actions import print_facts, refusals_as_json
from .work import (
    approve,
    command_option,
    given_commands,
    items_named,
    named_or_all,
    names_argument,
    print_output,
    scratch_options,
    time_limit_option,
    use_options,
    yes_option,
)

_NO_COMMAND = "no test command is known: give --command, or set `verify` in the settings"


def _status(job: VerifyJob) -> RunStatus:
    return status_of(job.runs, complete=True) if job.runs else RunStatus.UNCHECKED


def _words(job: VerifyJob) -> str:
    shown = [run for run in job.runs if not run.passed] or job.runs
    return "; ".join(filter(None, [*map(outcome_words, shown), job.problem]))


def _approvals(repository: Repository, withdraw: Sequence[str], *, as_json: bool) -> None:
    if unknown := repository.records().unapproved(each for each in withdraw if each != "*"):
        raise BadInput(f"{unknown[0]} is not approved here; --approved lists what is")
    repository.records().withdraw(repository.records().approved() if "*" in withdraw else withdraw)
    approved = repository.records().approved()
    print_json({"approved": approved}) if as_json else print_table(
        [(each,) for each in approved or ["No command is approved."]]
    )


def _job(backend: Backend, item: Item, given: Sequence[str], *, module_tests: bool) -> VerifyJob:
    commands = commands_for(item, backend.repository_of(item.key), given).commands
    offered = offered_checks(backend, item, commands)
    if offered and not module_tests:
        say(f"note: --module-tests would also run {'; '.join(offered)}", aside=True)
    return VerifyJob(item, (*commands, *offered * module_tests))


def _run(backend: Backend, jobs: Sequence[VerifyJob], most: int | None, time_limit: float | None) -> None:
    """One job's output is shown as it comes. Of many, each one's end is."""

    def tell_of(job: VerifyJob) -> None:
        if job.is_over and len(jobs) > 1:
            say(f"[{sum(each.is_over for each in jobs)}/{len(jobs)}] {name_of(job.item)}: {_status(job)}", aside=True)

    queue = VerifyQueue(backend, tell_of, lambda _job, lines: print_output(lines * (len(jobs) == 1)), most, time_limit)
    try:
        queue.submit(jobs)
        queue.wait()
    finally:
        queue.close()


def _report(backend: Backend, jobs: Sequence[VerifyJob], *, as_json: bool) -> bool:
    for checkouts in backend.opened:
        checkouts.read_reviews()
    board, passed = backend.assembled(), all(_status(job) is RunStatus.PASSED for job in jobs)
    found = {job: [f for f in (board.find(job.item.key) or job.item).findings if f.code in CODES] for job in jobs}
    action = backend.action_named(VERIFY, jobs[0].item) if len(jobs) == 1 else None
    if as_json:
        items = [
            {
                **job.item.key._asdict(),
                "status": _status(job).value,
                "problem": job.problem or None,
                "runs": [run.public() for run in job.runs],
                "findings": [each.model_dump() for each in found[job]],
            }
            for job in jobs
        ]
        print_json({"passed": passed, "runs": [run.public() for job in jobs for run in job.runs], "items": items})
        return passed
    if action and action.acts_on and jobs[0].runs:
        print_facts(action.facts(replace(backend.begin(action, jobs[0].item), runs=jobs[0].runs)))
        if jobs[0].problem:
            say(f"note: {jobs[0].problem}", aside=True)
    else:
        print_table([(name_of(job.item), _status(job).value, _words(job)) for job in jobs])
    further = [
        (name_of(job.item), f.code, f.message) for job in jobs for f in found[job] if _status(job) is RunStatus.PASSED
    ]
    print_table(further)
    if len(jobs) != 1:
        good = sum(_status(job) is RunStatus.PASSED for job in jobs)
        say(f"{good} of {counted(len(jobs), 'piece')} of work passed." if jobs else "No work waits to be verified.")
    return passed


@click.command("verify")
@names_argument
@click.option("--all", "everything", is_flag=True, help="All work that waits for you.")
@command_option
@click.option("--deep", is_flag=True, help="Also run the old tests on the new code, and the new tests on the old.")
@click.option("--jobs", type=click.IntRange(1, 64), metavar="N", help="How many checkouts at a time.")
@click.option("--again", is_flag=True, help="Run even what has a result for this code.")
@yes_option
@click.option("--module-tests", is_flag=True, help="Also run the tests of the changed modules.")
@time_limit_option
@scratch_options
@click.option("--approved", is_flag=True, help="List the approved commands, and run nothing.")
@click.option("--withdraw", multiple=True, metavar="CMD", help="Withdraw a command's approval, or with '*' all.")
@json_option
def verify_command(
    names: tuple[str, ...],
    everything: bool,
    commands: tuple[str, ...],
    deep: bool,
    jobs: int | None,
    again: bool,
    yes: bool,
    module_tests: bool,
    time_limit: float | None,
    setup: str | None,
    links: tuple[str, ...],
    approved: bool,
    withdraw: tuple[str, ...],
    as_json: bool,
) -> int:
    """Run the tests of any work, and decide nothing. Exit 1 unless they all pass."""
    if approved or withdraw:
        _approvals(open_backend().opened[0].repository, withdraw, as_json=as_json)
        return 0
    named_or_all(names, everything, "--all")
    given, backend = given_commands(commands), open_backend()
    board, repository = backend.board_for(names), backend.opened[0].repository
    use_options(repository, setup, links)
    remove_leftovers()
    items = items_named(backend, board.items, names, whole_branch=True) or board.waiting
    with refusals_as_json(as_json):
        for item in items if names else ():
            if refusal := backend.refusal(backend.action_named(VERIFY, item), item):
                raise refusal
        todo = [replace(_job(backend, i, given, module_tests=module_tests), deep=deep, again=again) for i in items]
        approve(repository, (each for job in todo for each in commands_to_approve(job, repository)), yes=yes)
    if given and everything:
        repository.records().keep_typed(given)
    for job in (each for each in todo if not each.commands):
        job.problem = _NO_COMMAND
    _run(backend, [job for job in todo if job.commands], jobs, time_limit)
    return 0 if _report(backend, todo, as_json=as_json) else 1
