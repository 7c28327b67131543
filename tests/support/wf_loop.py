"""A loop's journal as text: for the rules alone, or written into a real repository."""

from harness_cockpit.models.document import Document
from harness_cockpit.models.wf_loop.audit import audit_of
from harness_cockpit.models.wf_loop.journal import parse_journal
from harness_cockpit.models.wf_loop.measures import NO_COMMIT, Measures
from harness_cockpit.models.wf_loop.steering import Directions

FOLDER = "Harness/tasks/auto"
JOURNAL, PLAN, STOP = (f"{FOLDER}/{name}" for name in ("PROGRESS.md", "PLAN.md", "STOP"))
ACTIVE = "# Loop\n\n## Status: ACTIVE\n\n"
CHECKPOINT = "## Checkpoint — State: auto.checkpoint\n\n"


def cycle(number, state="auto.internal", **changes):
    """A sound, accepted cycle. None leaves a field out."""
    fields = {"source": "internal (angle: correctness)", "finding": f"Fault {number}", "files": "src/a.py"}
    fields |= {"review": "PASS", "verify": "PASS", "reflector": "PASS", **changes}
    lines = "".join(f"- {key.replace('_', ' ').capitalize()}: {value}\n" for key, value in fields.items() if value)
    return f"## Cycle {number} (2026-01-05T10:00Z){f' — State: {state}' * bool(state)}\n\n{lines}\n"


def cycles(first, last, **changes):
    return "".join(cycle(number, **changes) for number in range(first, last + 1))


def scan(strategy, coverage=0.9, findings=0, selected="goal/value, correctness/safety", skipped="security (no input)"):
    probes = f"selected: {selected}\nskipped: {skipped}\n"
    return f"{probes}strategy: {strategy}\ncoverage: {coverage}\nfindings: {findings}\n\n"


def journal(text):
    return parse_journal(Document.of(text, JOURNAL))


def audit(text, **directions):
    return audit_of(journal(text), Measures(otherwise=NO_COMMIT), Directions(**directions))
