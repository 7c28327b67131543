"""What the demo's agents write for one task, in the harness's own forms."""

import json
import re
from collections.abc import Callable, Sequence

from .....models.freeharness.brief import SDD
from .....models.freeharness.drafting import brief_text
from .....models.freeharness.names import dispatch_name
from .....models.freeharness.report import read_report
from .....models.freeharness.standing import State, standing_of
from ....api import DemoSession, DemoTranscript, Document

CHANGE = "checkout"
_CALL = 170_000


class DemoTask:
    def __init__(self, session: DemoSession, task: str, title: str, module: str, change: str = CHANGE) -> None:
        self.session, self.task, self.title, self._change = session, task, title, change
        self.stage = session.stage
        self.code, self.tests = f"shop/{module}.py", f"tests/test_{module}.py"
        self.files = [self.code, self.tests]
        self.verify = f"python3 -m unittest -v tests.test_{module}"
        self.brief_path, self.report_path = (f"{SDD}/{change}/{task}.{kind}.md" for kind in ("brief", "review"))
        self._tier = "standard"
        self._agent: DemoTranscript = session.lead

    def brief(
        self,
        why: str,
        rulings: Sequence[str] = (),
        *,
        tier: str = "standard",
        ceiling: int | None = None,
        also: Sequence[str] = (),
        depends: str = "none",
        base: str = "",
    ) -> None:
        self._tier = tier
        headers = {
            "Change": self._change,
            "Task": self.task,
            "Spec": self._change,
            "Tier": tier,
            "Class": "feature",
            "Ceiling": ceiling,
            "Base": base or self.stage.head(),
            "Report": self.report_path,
        }
        sections = {
            "Task": self.title,
            "Why and rulings": "\n".join([why, *(f"R:{self.task}.{n}: {text}" for n, text in enumerate(rulings, 1))]),
            "Write scope": "\n".join(f"- {path}" for path in (*self.files, *also)),
            "Depends": depends,
            "Verify": f"`{self.verify}`",
        }
        self.stage.write(self.brief_path, brief_text(f"{self.task}: {self.title}", headers, sections))

    def dispatch(self, role: str, tokens: int = 0) -> None:
        prompt = f"You are the {role} agent. Read {self.brief_path} and carry it out."
        self._agent = self.session.dispatch(dispatch_name(f"{role}-{self.task}"), prompt, self._tier)
        self.think(tokens)

    def think(self, tokens: int) -> None:
        for spent in range(0, tokens, _CALL):
            given = {"file_path": str(self.stage.root / self.code)}
            self._agent.uses("Read", given, cache_read=min(_CALL, tokens - spent))

    def edit(self, path: str, text: str) -> None:
        self.stage.write(path, text)
        self._agent.uses("Write", {"file_path": str(self.stage.root / path)})

    def run(self, command: str, output: str = "") -> None:
        self._agent.uses("Bash", {"command": command}, output)

    def run_tests(self, count: int) -> None:
        self.run(self.verify, f"Ran {count} tests in 0.001s\n\nOK")

    def handoff_block(self, passed: int, also: Sequence[str] = (), concerns: Sequence[str] = ()) -> str:
        handoff = {
            "task": self.task,
            "status": "completed",
            "files_changed": [*self.files, *also],
            "tests_run": [{"command": self.verify, "result": "pass", "summary": f"{passed} passed"}],
            "evidence": [f"Verify {self.task}: {self.tests} passes"],
            "partial_output": None,
            "blocked_reason": None,
            "concerns": list(concerns),
        }
        return f"```json\n{json.dumps(handoff, indent=2)}\n```\n"

    def hand_off(
        self, passed: int, *, also: Sequence[str] = (), concerns: Sequence[str] = (), written: bool = True
    ) -> None:
        """A later handoff replaces the block and keeps the rest of the file."""
        block = self.handoff_block(passed, also, concerns)
        if (self.stage.root / self.report_path).exists():
            old = re.match(r"```json\n.*?\n```\n", self.stage.read(self.report_path), re.DOTALL)
            self.stage.replace(self.report_path, old[0] if old else "", block)
        elif written:
            report = f"- `{self.code}`: {self.title.lower()}.\n- `{self.tests}`: written first, and seen to fail.\n"
            self.stage.write(self.report_path, f"{block}\n## Report\n\n{report}")
        self.replies(f"{block}{self.report_path}")

    def replies(self, text: str) -> None:
        """Ends the dispatch."""
        self._agent.says(text)

    def add(self, heading: str, *lines: str) -> None:
        self.stage.append(self.report_path, "\n".join(["", f"## {heading}", "", *lines, ""]))
        if "review" in heading.lower():
            self.replies(f"See {self.report_path}.")

    def accept_as_lead_agent(self, passed: int) -> None:
        self.add("Lead evaluation", f"Ran `{self.verify}`: {passed} passed.", "", "Verdict: accepted for review")

    def reaches(self, *states: State) -> Callable[[], bool]:
        def condition() -> bool:
            exists = (self.stage.root / self.report_path).exists()
            return exists and standing_of(read_report(Document.of(self.stage.read(self.report_path)))).state in states

        return condition
