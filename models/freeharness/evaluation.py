"""`## Lead evaluation`: reading one, and wording our own."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..diff.comments import Comment
from ..findings import Finding
from ..markdown import Heading, Line, Markdown, as_bullet, fence_for, field
from ..runs import Run
from ..value import Value
from ..wording import clean, counted, digest, one_line
from .guard import GuardResult
from .verdict import EvaluationVerdict, find_verdict, verdict_in

UNKNOWN = "none"
GUARD_FAILED = "The guard failed:"
_SEAL = re.compile(r"Judged in the cockpit: handoff (\w+), content (\w+)\.")
_RUN_RESULT = re.compile(r"  (passed|FAILED): (.*?), (.*)")


class RecordedRun(Value):
    command: str
    passed: bool
    status: str
    summary: str


class Evaluation(Value):
    line: int
    verdict: EvaluationVerdict
    reason: str = ""
    override: str = ""
    decided_by: str = ""
    # The rest is there only in the cockpit's own form. Anyone can copy that form: the log says who wrote it.
    runs: tuple[RecordedRun, ...] = ()
    handoff: str | None = None
    fingerprint: str | None = None
    seal_line: int | None = None
    text_digest: str = ""
    lines: frozenset[str] = frozenset()

    def names(self, finding: Finding) -> bool:
        """Whether the record shows that the lead had this finding before them."""
        forms = (finding.message, f"FAIL {finding.code} {finding.path}", _not_run(finding.message))
        return any(one_line(clean(form)) in self.lines for form in forms)


def record_digest(text: str) -> str:
    return digest(one_line(text))


def _block(lines: Sequence[str]) -> list[str]:
    safe = [clean(line).replace("\n", " ") for line in lines]
    fence = fence_for("\n".join(safe))
    return ["", f"{fence}text", *safe, fence, ""]


def _not_run(problem: str) -> str:
    return f"The guard could not run: {one_line(clean(problem))}."


def _diff_lines(base: str, guarded: GuardResult | None, problem: str) -> list[str]:
    if guarded is None:
        return [_not_run(problem), ""]
    changes = guarded.charged
    totals = f"+{sum(c.added or 0 for c in changes)} -{sum(c.removed or 0 for c in changes)}"
    width = max((len(change.path) for change in changes), default=0)
    stat = [f"{change.path:<{width}} | {change.stat} ({change.kind})" for change in changes]
    lines = [f"Diff from Base {base[:12]} to the working tree:"]
    lines += _block([*stat, f"{counted(len(changes), 'file')} changed, {totals}"])
    if guarded.failures:
        lines += [GUARD_FAILED, *_block(sorted(map(str, guarded.failures)))]
    if guarded.doubts:
        lines += ["The guard left open:", *_block([doubt.finding.message for doubt in guarded.doubts])]
    return lines if guarded.failures or guarded.doubts else [*lines, "The guard passed.", ""]


def evaluation_text(
    *,
    verdict: EvaluationVerdict,
    reason: str,
    override: str,
    decided_by: str,
    base: str,
    guarded: GuardResult | None,
    guard_problem: str,
    runs: Sequence[Run],
    not_run: Sequence[str],
    handoff: str | None,
    fingerprint: str | None,
    cautions: Sequence[str],
    comments: Sequence[Comment],
) -> str:
    lines = ["## Lead evaluation", "", *_diff_lines(base, guarded, guard_problem)]
    results = [line for run in runs for line in run.report()]
    lines += ["Verify, as the lead ran it:", *_block(results)] if runs else ["No Verify command was run.", ""]
    lines += ["In the brief's Verify, and not run:", *_block(not_run)] if not_run else []
    lines += ["Also known to the lead:", *_block(cautions)] if cautions else []
    remarks = [as_bullet(f"{one_line(clean(comment.label))}:", comment.text) for comment in comments]
    lines += ["Comments on the diff:", "", *remarks, "", "Decision:", ""] if comments else []
    lines += [f"- Verdict: {verdict}", as_bullet("Reason:", reason)]
    lines += [as_bullet("Override:", override)] if override else []
    lines += [
        f"- Decided by: {decided_by}",
        "",
        f"Judged in the cockpit: handoff {handoff or UNKNOWN}, content {fingerprint or UNKNOWN}.",
    ]
    return "\n".join(lines) + "\n"


def _quoted_value(lines: Sequence[Line], key: str) -> str:
    """A field's value, with the quoted lines that continue it."""
    for index, line in enumerate(lines):
        if (found := field(line)) and found.key == key:
            parts = [found.value]
            for following in lines[index + 1 :]:
                if not following.text.startswith("  >"):
                    break
                parts.append(following.text[3:].strip())
            return "\n".join(parts)
    return ""


def read_evaluation(page: Markdown, heading: Heading, end: int) -> Evaluation | None:
    """Parses the section. None when it gives no verdict; a line that offers both verdicts is a template."""
    lines = page.prose_between(heading.line + 1, end)
    seal = next(((line.number, match) for line in lines if (match := _SEAL.fullmatch(line.text.strip()))), None)
    if seal:
        lines = page.prose_between(heading.line + 1, seal[0])
        # In our own form only the field counts: comments and reasons are the lead's free text.
        found = verdict_in(_quoted_value(lines, "verdict"))
    else:
        found = find_verdict(heading, lines)
    if found is None:
        return None
    evaluation = Evaluation(
        line=heading.line,
        verdict=found.verdict,
        reason=_quoted_value(lines, "reason") or re.sub(r"(?i)^reason:\s*", "", found.reason),
        override=_quoted_value(lines, "override"),
        decided_by=_quoted_value(lines, "decided by"),
    )
    if seal is None:
        return evaluation
    own = page.lines[heading.line - 1 : seal[0]]
    runs = tuple(
        RecordedRun(command=command[2:], passed=result[1] == "passed", status=result[2], summary=result[3])
        for command, following in pairwise(own)
        if command.startswith("$ ") and (result := _RUN_RESULT.fullmatch(following))
    )
    sealed = {
        "runs": runs,
        "handoff": seal[1][1],
        "fingerprint": None if seal[1][2] == UNKNOWN else seal[1][2],
        "seal_line": seal[0],
        "text_digest": record_digest("\n".join(own)),
        # Kept only for a return, to save memory: finished tasks are many, and none is returned.
        "lines": frozenset(map(one_line, own) if found.verdict is EvaluationVerdict.RETURNED else ()),
    }
    return evaluation.model_copy(update=sealed)
