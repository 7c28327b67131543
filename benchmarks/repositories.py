"""Generates a real repository of freeharness tasks: twenty in flight, and the rest finished. Or one long loop."""

import json
import subprocess
from pathlib import Path

IN_FLIGHT, PER_CHANGE = 20, 50
LIVE, LOOP = "current", "Harness/tasks/auto/PROGRESS.md"
_REPORT = "".join(
    f"- Step {n}: changed `src/part.py` as the brief asks, and ran its **tests** again.\n" for n in range(12)
)
_FINISHED = "\n## Lead evaluation\n\nVerdict: accepted for review\n\n## Review\n\n- P2: a name\n\nround 1/5: 1/0\n"
_AT_THE_CAP = "\n## Lead evaluation\n\nVerdict: accepted for review\n\n## Review\n\n- P1: a leak\n\nround 5/5: 0/1\n"


def report_path(number: int, change: str = LIVE) -> str:
    return f".freeharness/sdd/{change}/1.{number}.review.md"


def write(root: Path, path: str, text: str) -> None:
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(text)


def git(root: Path, *arguments: str) -> str:
    identity = ("-c", "user.name=lead", "-c", "user.email=lead@example.invalid", "-c", "gc.auto=0")
    return subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True, text=True).stdout


def write_change(root: Path, change: str, tasks: int, base: str) -> None:
    done = change != LIVE
    boxes = (f"- [{'x' if done else ' '}] 1.{n} Build part {n}\n" for n in range(1, tasks + 1))
    write(root, f"openspec/changes/{change}/tasks.md", "".join(boxes))
    for n in range(1, tasks + 1):
        code, report = f"src/{change}/part{n}.py", report_path(n, change)
        head = f"Change: {change}\nTask: 1.{n}\nSpec: {change}\nTier: fast\nBase: {base}\nReport: {report}\n"
        body = (
            f"## Why and rulings\nIt is needed.\n\n## Write scope\n- {code}\n\n## Depends\nnone\n\n## Verify\n`true`\n"
        )
        write(root, report.replace(".review.", ".brief."), f"# Brief 1.{n}: Build part {n}\n\n{head}\n{body}")
        handoff = {"task": f"1.{n}", "status": "completed", "files_changed": [code], "evidence": ["it works"]}
        handoff |= {"tests_run": [{"command": "true", "result": "pass", "summary": "3 passed"}], "concerns": []}
        handoff |= {"partial_output": None, "blocked_reason": None}
        ending = _FINISHED if done else _AT_THE_CAP if n == 1 else ""
        write(root, report, f"```json\n{json.dumps(handoff, indent=2)}\n```\n\n## Report\n\n{_REPORT}{ending}")
        write(root, code, f"part = {n}\n")


def generate_loop(root: Path, cycles: int) -> Path:
    cycle = (
        "## Cycle {0} (2026-01-05T10:00Z) — State: auto.internal\n\n- Source: internal (angle: correctness)\n"
        "- Finding: Fault {0} loses the last line of a file that has no line break, and the parser hides it\n"
        "- Files: src/part{0}.py, tests/test_part{0}.py\n- Review: PASS, with no finding left open\n"
        "- Verify: PASS, all of the suite and the linter\n- Reflector: PASS, the change does what the finding asks\n\n"
    )
    write(root, LOOP, "# Loop\n\n## Status: ACTIVE\n\n" + "".join(map(cycle.format, range(1, cycles + 1))))
    git(root, "init", "-q", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-q", "-m", "Start")
    return root


def generate(root: Path, tasks: int, ignored_files: int = 0) -> Path:
    write(root, ".gitignore", "node_modules/\n")
    git(root, "init", "-q", "-b", "main")
    git(root, "commit", "-q", "--allow-empty", "-m", "Start")
    base = git(root, "rev-parse", "HEAD").strip()
    for first in range(IN_FLIGHT, tasks, PER_CHANGE):
        write_change(root, f"earlier-{first}", min(PER_CHANGE, tasks - first), base)
    git(root, "add", "-A")
    git(root, "commit", "-q", "-m", "Finish the earlier work")
    write_change(root, LIVE, IN_FLIGHT, git(root, "rev-parse", "HEAD").strip())
    for number in range(ignored_files):
        write(root, f"node_modules/package{number // 20}/file{number}.js", "")
    return root
