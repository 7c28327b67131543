"""A change that was finished earlier, so that the track record has cases."""

from .....models.freeharness.journals import ARCHIVE
from ....api import Stage
from .workers import DemoTask

_CHANGE = "catalogue"
# What each task listed, its tier, and the fix rounds that it took.
_TASKS = (
    *(("names", "fast", 2), ("photos", "fast", 3), ("sizes", "fast", 1), ("colours", "fast", 4), ("tags", "fast", 2)),
    *(("stock", "standard", 1), ("prices", "standard", 0), ("brands", "standard", 1), ("ratings", "standard", 0)),
    *(("bundles", "standard", 2), ("variants", "strong", 0)),
)


def lay_archive(stage: Stage) -> None:
    boxes, base = [], stage.head()
    for number, (what, tier, rounds) in enumerate(_TASKS, 1):
        job = DemoTask(stage.session, f"9.{number}", f"List each product's {what}", what, _CHANGE)
        job.brief("Shoppers ask for it.", tier=tier, base=base)
        stage.write(job.report_path, job.handoff_block(2))
        job.accept_as_lead_agent(2)
        lines = [f"round {each}/5: 1/{int(each < rounds)}" for each in range(1, rounds + 1)]
        stage.append(job.report_path, "\n".join(["", "## Review", "", *(lines or ["No findings."]), ""]))
        boxes.append(f"- [x] {job.task} {job.title}\n")
    stage.write(f"{ARCHIVE}/2026-01-15-{_CHANGE}/tasks.md", "".join(boxes))
