"""`cockpit claims`: each claim of one piece of work, with its verdict and evidence."""

from pathlib import Path

import click

from ...models.claims.work import Judgement
from ...models.errors import BadInput
from ...models.findings import errors
from ...models.wording import shortened
from ..output import SCHEMA, json_option, print_json, print_table, say


def _of_transcript(path: Path) -> Judgement:
    from ...models.claims.judge import judge
    from ...models.claims.locator import Locator
    from ...models.claims.work import Work
    from ..workspace.transcripts.single_file import agents_in

    agents = agents_in(path)
    return judge(Work(agents), Locator.of_transcripts(agents))


def _of_item(name: str) -> Judgement:
    from ..core.action import item_named
    from ..opening import open_backend

    backend = open_backend()
    item = backend.named(name, item_named, transcripts=True)
    if item.work is None:
        raise BadInput(f"{item.key.id} has no claims to judge: it is {item.state}, and no agent's open work")
    return item.claims or backend.current(item.key).claims or Judgement()


@click.command("claims")
@click.argument("name", metavar="ID|TRANSCRIPT")
@json_option
def claims_command(name: str, as_json: bool) -> int:
    """Print each claim with its verdict and evidence. Exit 1 on an error finding."""
    is_file = name.endswith((".jsonl", ".jsonl.zst")) or Path(name).is_file()
    judgement = _of_transcript(Path(name)) if is_file else _of_item(name)
    if as_json:
        claims, findings = [c.public() for c in judgement.claims], [f.model_dump() for f in judgement.findings]
        print_json({"schema": SCHEMA, "claims": claims, "findings": findings})
        return 1 if errors(judgement.findings) else 0
    rows = [(c.assessment.verdict, f'"{shortened(c.claim.text, 60)}"', c.assessment.evidence) for c in judgement.claims]
    print_table(rows) if rows else say("Its last words make no claim that can be checked.")
    if judgement.findings:
        say()
        print_table([(each.severity.value, each.code, str(each)) for each in judgement.findings])
    if judgement.facts and judgement.facts.problem:
        say(f"note: its diff was not checked: {judgement.facts.problem}", aside=True)
    return 1 if errors(judgement.findings) else 0
