"""Answers a platform's hook. Whatever cannot be checked is refused. Git is only asked about a verdict."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ....models.hooks.protocol import for_the_person
from ....models.policy.data import strict_json
from ....models.policy.gate import violations
from ....models.policy.gradle import command_faults
from ....models.policy.hooks import antigravity, claude
from ....models.policy.hooks.calls import Answer, HookCall, HookReport, Write
from ....models.policy.registry import within
from ....models.policy.registry_file import read_registry
from ....models.policy.shell_rules import human_only
from ....models.policy.sources import language_of
from ...api import BadData, BadInput, Document, Refused, errors
from ...workspace.disk import open_regular
from ...workspace.files import read_document
from . import HARNESS, REGISTRY
from .project import PolicyProject, policy_root

_PLATFORMS = {"claude": claude, "codex": claude, "antigravity": antigravity}
_MOST_OBJECTIONS = 20
_GIVE_IT_AGAIN = "The verdict is not valid. Correct it, and give it again in one fenced ca-verdict block."
_TAIL_BYTES = 2**20


def answer_hook(platform: str, given: bytes, *, dry_run: bool = False) -> Answer:
    call = None
    try:
        call = _PLATFORMS[platform].read_call(strict_json(given.decode("utf-8-sig")).data)
        objections = list(_objections(call, dry_run))
    except Exception as fault:  # to the platforms a crash means "go on"
        known = isinstance(fault, BadData | BadInput | Refused | UnicodeError)
        objections = [f"the policy cannot check this: {fault}" if known else f"the cockpit failed to check: {fault!r}"]
        if call and call.report and not (call.stopping or call.report.gives_verdict):
            objections = []  # an agent must be able to report that the policy is broken
    if objections and call and call.again:  # Codex would send it back for ever
        causes = "; ".join(each for each in objections[:_MOST_OBJECTIONS] if each != _GIVE_IT_AGAIN)
        return Answer(for_the_person(f"No evidence was recorded: {causes}"))
    answer: Answer = _PLATFORMS[platform].answer(call, "\n".join(objections[:_MOST_OBJECTIONS]))
    return answer


def _objections(call: HookCall, dry_run: bool) -> Iterator[str]:
    folder = Path.cwd() / call.folder
    written: dict[Path, str] = {}
    for write in call.writes:
        yield from _against_write(write, folder, written)
    if not (call.script or call.report):
        return
    # A command that runs elsewhere can still reach into the project in which the hook was started.
    root = policy_root(folder) or policy_root(Path.cwd() / call.workspace)
    if root is None:
        return
    project = PolicyProject.at(root)
    if verb := human_only(call.script):
        yield f"{verb} is refused: the commit policy is human-only. Leave the change for a person to stage and commit."
    if project.registry.uses_gradle:
        yield from command_faults(project.registry, call.script)
    if call.report:
        yield from _against_report(project, call.report, dry_run)


def _against_write(write: Write, folder: Path, written: dict[Path, str]) -> Iterator[str]:
    """The objections to one write. `written` holds what the call's earlier writes would leave."""
    target, source = (Path(os.path.realpath(folder / path)) for path in (write.path, write.source or write.path))
    if (root := policy_root(target.parent)) is None:
        return
    path = str(target.relative_to(root))

    def text_of(file: Path) -> str:
        document = read_document(root, str(file))
        return written.get(file, document.text if document else "")

    if path == REGISTRY:  # a broken registry refuses all else, so it must be possible to fix it
        after = Document.of(write.produce(text_of(source)) if write.produce else "", path)
        yield from map(str, errors(read_registry(after).findings))
        return
    registry = PolicyProject.at(root).registry
    if any(within(path, marker, "/") for marker in HARNESS.markers):
        yield f"{path} is evidence, which only `cockpit policy verdict --record` writes"
    elif write.produce and language_of(path):
        text = write.produce(text_of(source)).replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
        if found := violations(registry, path, text):
            before = violations(registry, path, text_of(target))
            # Several violations may be fixed one at a time.
            if not Counter(each.message for each in found) < Counter(each.message for each in before):
                yield from map(str, found)
        written[target] = text


def _handed_back(report: HookReport) -> str | None:
    """The report that the sender handed back earlier, from its transcript. None if this message has a verdict."""
    if not report.transcript or report.gives_verdict:
        return None
    from ....models.policy.hooks.handback import handed_back

    try:
        with open_regular(os.path.expanduser(report.transcript)) as file:  # noqa: PTH111 - never raises
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
            return handed_back(file.read(_TAIL_BYTES))
    except OSError:
        return None


def _against_report(project: PolicyProject, report: HookReport, dry_run: bool) -> Iterator[str]:
    if earlier := _handed_back(report):
        report = report._replace(text=earlier)
    if not report.is_due(project.registry.agents):
        return
    from ...api import open_backend
    from .verdicts import ACTION, Accepted, is_recorded, validate

    message = Document.of(report.text, "message")
    if earlier and is_recorded(project, message, report.sender):
        return  # other agents may have moved the revision since
    result = validate(project, message, report.sender)
    if not isinstance(result, Accepted):
        yield _GIVE_IT_AGAIN
        yield from map(str, result)
    elif not dry_run:
        open_backend([project.root]).carry_out(result.key, ACTION, result.plan)
