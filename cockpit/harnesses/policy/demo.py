"""The shop's registry, its rendered agents, and one task's chain of verdicts."""

import json
from collections.abc import Sequence
from typing import Any

from ....models.policy.agents import AGENTS
from ....models.policy.evidence import judge, record_path, record_text
from ...api import DemoAgent, Document, Files, Scene, Stage
from . import REGISTRY
from .actions import plan_rendering
from .project import PolicyProject
from .reading import read_record
from .revisions import current_revision

# For each module: its path, its role, what it depends on, and an import that it must be refused.
_MODULES = {
    "checkout": ("shop", "application", ["storage", "vouchers", "mail"], "shop.search.rank"),
    "storage": ("shop/db.py", "persistence", [], "flask"),
    "search": ("shop/search", "inbound", ["storage"], "sqlalchemy"),
    # The search project's third phase imports the rest of the search here, and its diff shows that as forbidden.
    "ranking": ("shop/search/ranking.py", "domain", [], "shop.db"),
    "mail": ("shop/mail", "outbound", [], "shop.db"),
    "vouchers": ("shop/vouchers", "domain", [], "shop.mail"),
}
_AGENTS = {
    "implementer": "Builds one task, and sees a test fail before making it pass.",
    "spec-reviewer": "Holds the change against each requirement of its task.",
    "architecture-reviewer": "Holds the change against the module registry.",
    "quality-reviewer": "Reads the change for defects, once the other reviewers are ready.",
}
_TASK = "RATE-7"
_VERDICTS: dict[str, dict[str, Any]] = {
    "architecture-reviewer": {"violations": []},
    "spec-reviewer": {"spec": {"total": 3, "met": 3, "unmet": 0}},
    "quality-reviewer": {"upstream": ["architecture-reviewer", "spec-reviewer"]},
}
_CODE = "shop/rates.py"


def _registry() -> str:
    modules: list[dict[str, Any]] = [
        {
            "id": name,
            "path": path,
            "role": role,
            "packages": [path.removesuffix(".py").replace("/", ".")],
            "depends_on": depends_on,
            "mutation_import": mutation,
        }
        for name, (path, role, depends_on, mutation) in _MODULES.items()
    ]
    modules[0]["test"] = "python3 -m unittest discover -s tests -t ."
    return json.dumps({"modules": modules, "risk": {"migration": ["shop/db.py"]}}, indent=2) + "\n"


def lay_history(stage: Stage) -> None:
    stage.minutes_ago = 140
    stage.write(REGISTRY, _registry())
    # Otherwise rendering would put files outside every task's write scope.
    stage.append(".gitignore", ".claude/agents/\n.codex/\n.agents/\n")
    for name, job in _AGENTS.items():
        stage.write(f"{AGENTS}/{name}.md", f"{job}\n")
    for edit in plan_rendering(stage.root).edits:
        stage.write(edit.path, (edit.after or b"").decode())
    stage.write(_CODE, 'CENTS_PER_EURO = {"EUR": 100, "CHF": 94}\n')
    # The reviewers judge the uncommitted work, and then a person commits it.
    registry, revision = PolicyProject.at(stage.root).registry, current_revision(stage.root)
    for agent, fields in _VERDICTS.items():
        verdict = {"agent": agent, "verdict": "ready", "task_id": _TASK, "revision": revision.id, **fields}
        source = Document.of(json.dumps(verdict))
        judged = judge(registry, source, revision, lambda *name: read_record(Files(stage.root), registry, *name))
        stage.write(record_path(_TASK, agent), record_text(judged.values, source, revision))
    stage.commit("Adopt the module registry, and add exchange rates", ".harness", ".gitignore", _CODE)
    # Someone improves a prompt and forgets to render it.
    stage.minutes_ago = 130
    stage.append(f"{AGENTS}/implementer.md", "\nKeep every price in cents.\n")
    stage.commit("Tell the implementer about cents", AGENTS)


def set_up(_stage: Stage) -> Sequence[DemoAgent]:
    """Starts no agents: the other scenes keep changing the code, so no verdict would stay current."""
    return ()


SCENE = Scene(lay_history, set_up)
