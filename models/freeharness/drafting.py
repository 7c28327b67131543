"""A brief, drafted from a task's box in `tasks.md`."""

import re
from collections.abc import Mapping
from itertools import takewhile
from textwrap import dedent

from ..tasklist import Box
from .brief import REPORT_SUFFIX, SDD

SCOPE_PLACEHOLDER = "- <each file, folder/ or glob that the worker may write>"
_TITLE_LENGTH = 70
_HANDOFF = """\
Write your handoff to the Report path as a fenced json block, with your report after it. It has exactly these keys:
- `task`: this task's number
- `status`: completed, partial or blocked
- `files_changed`: a list of every path that you changed
- `tests_run`: a list of objects, each with `command`, `result` (pass, fail or unavailable) and `summary`
- `evidence`: a list of texts
- `partial_output`: what is done and what is left if the status is partial, else null
- `blocked_reason`: why, if the status is blocked, else null
- `concerns`: a list of texts, which may be empty"""


def _whole_text(task_list: str, box: Box) -> str:
    """The box's text, with the indented lines that continue it."""
    first, *later = task_list.split("\n")[box.line - 1 :]
    margin = len(first) - len(first.lstrip())
    beneath = takewhile(lambda line: len(line) - len(line.lstrip()) > margin and line.strip(), later)
    return "\n".join([box.text, dedent("\n".join(beneath))]).strip()


def brief_text(title: str, headers: Mapping[str, object], sections: Mapping[str, str]) -> str:
    head = "".join(f"{key}: {value}\n" for key, value in headers.items() if value)
    return f"# Brief {title}\n\n{head}" + "".join(f"\n## {name}\n{body}\n" for name, body in sections.items())


def drafted_brief(change: str, box: Box, task_list: str, base: str) -> str:
    """A new brief's text. Its write scope is a placeholder, which is an error: a draft must not look ready."""
    text = _whole_text(task_list, box)
    title = re.split(r"[.;] ", box.text)[0]
    title = title if len(title) <= _TITLE_LENGTH else title[:_TITLE_LENGTH].rpartition(" ")[0] + "…"
    verify = re.findall(r"`[^`\n]+`", "".join(re.split(r"(?i)\bverify\b", text, maxsplit=1)[1:]))
    headers = {"Change": change, "Task": box.id, "Spec": change, "Tier": "standard", "Base": base}
    headers["Report"] = f"{SDD}/{change}/{box.id}{REPORT_SUFFIX}"
    sections = {
        "Task": text,
        "Why and rulings": f"<one sentence of why; then a line for each ruling, as R:{box.id}.1: the decision>",
        "Write scope": SCOPE_PLACEHOLDER,
        "Interfaces": "- Consumes: <names from earlier tasks>\n- Produces: <names that later tasks need>",
        "Boundary": "<what must not change>",
        "Depends": "none",
        "Verify": "\n".join(f"- {command}" for command in verify) or "<commands that prove the task>",
        "Handoff": _HANDOFF,
    }
    return brief_text(f"{box.id}: {title}", headers, sections)
