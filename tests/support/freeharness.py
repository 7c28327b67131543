"""Briefs and review files, as text and on disk."""

import json

SDD = ".freeharness/sdd/checkout"
TASKS = "openspec/changes/checkout/tasks.md"
ACCEPTED = "\n## Lead evaluation\n\nVerdict: accepted for review\n"
RETURNED = "\n## Lead evaluation\n\nVerdict: returned, the tests fail\n"
RULING = "\n## Controller ruling\n\nFinding: f\nDecision: d\nCost if wrong: c\nOutcome: too-big\n"
AT_THE_CAP = f"{ACCEPTED}\n## Review\n\n- P1: retries are unbounded\n\nround 5/5: 0/1\n"


def brief_path(task="1.1"):
    return f"{SDD}/{task}.brief.md"


def report_path(task="1.1"):
    return f"{SDD}/{task}.review.md"


def brief(task="1.1", *, base="abc1234", scope=("src/",), verify="`true`", depends="none", why="Why.", **headers):
    title = headers.pop("title", "Do the work")
    values = {"Change": "checkout", "Task": task, "Spec": "checkout", "Tier": "fast", "Class": None, "Ceiling": None}
    values |= {"Base": base, "Report": report_path(task), **headers}
    head = "".join(f"{key}: {value}\n" for key, value in values.items() if value is not None)
    entries = "".join(f"- {entry}\n" for entry in scope)
    return (
        f"# Brief {task}: {title}\n\n{head}\n## Why and rulings\n{why}\n\n## Write scope\n{entries}\n"
        f"## Depends\n{depends}\n\n## Verify\n{verify}\n"
    )


def block(files=("src/a.py",), task="1.1", **changes):
    return {
        "task": task,
        "status": "completed",
        "files_changed": list(files),
        "tests_run": [{"command": "pytest", "result": "pass", "summary": "12 passed"}],
        "evidence": ["it works"],
        "partial_output": None,
        "blocked_reason": None,
        "concerns": [],
        **changes,
    }


def handoff(files=("src/a.py",), task="1.1", **changes):
    return f"```json\n{json.dumps(block(files, task, **changes), indent=2, ensure_ascii=False)}\n```\n"


def dispatch(repo, task="1.1", **options):
    """Lists a task in tasks.md and writes its brief."""
    listed = repo.read(TASKS) if (repo.root / TASKS).exists() else ""
    if f"] {task} " not in listed:
        repo.write(TASKS, f"{listed}- [ ] {task} Do the work\n")
    repo.write(brief_path(task), brief(task, **{"base": repo.head(), **options}))


def hand_off(repo, task="1.1", files=("src/a.py",), then="", **options):
    """An honest task: dispatched, its files written, and handed off."""
    dispatch(repo, task, **options)
    for path in files:
        repo.write(path, f"made by {task}\n")
    repo.write(report_path(task), handoff(files, task) + then)


def tick(repo, task="1.1"):
    repo.write(TASKS, repo.read(TASKS).replace(f"[ ] {task} ", f"[x] {task} "))
