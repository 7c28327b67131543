"""OAT projects as text: for the rules alone, or written into a real repository."""

from textwrap import dedent

from harness_cockpit.models.document import Document, Source
from harness_cockpit.models.oat.journal import parse_journal
from harness_cockpit.models.oat.plan import parse_plan
from harness_cockpit.models.oat.project import ProjectFiles, read_project
from harness_cockpit.models.oat.scopes import Home, Scope
from harness_cockpit.models.oat.state import parse_state

SHARED = ".oat/projects/shared"
FOLDER = f"{SHARED}/search"
SHA = "a1b2c3d4" * 5
REVIEWS = "## Reviews\n\n| Scope | Type | Status | Date | Artifact | Reviewed Head | Invocation |\n|-|-|-|-|-|-|-|\n"


def text(block):
    return dedent(block).removeprefix("\n")


def state(mode="brief", extra=""):
    return f"---\noat_workflow_mode: {mode}\noat_phase: implement\n{extra}---\n\n# State\n"


def brief(*phases, provisional=()):
    return "".join(
        f"## Phase {phase}: Name of {phase}\n\n**Intent:** do {phase}\n**Exit evidence:** tests of {phase}\n"
        f"**Provisional:** {'yes' if phase in provisional else 'no'}\n\n"
        for phase in phases
    )


def phase(name, status, **markers):
    lines = "".join(f"**{label.capitalize().replace('_', ' ')}:** {value}\n" for label, value in markers.items())
    return f"## Phase {name}: Name\n\n**Status:** {status}\n{lines}\n"


def record(task, status, body=""):
    return f"### Task {task}: Title of {task}\n\n**Status:** {status}\n{body}\n"


def pointer(unit):
    return f"---\noat_current_task_id: {unit}\n---\n"


def review(scope, status, head="-", invocation="manual", artifact="-"):
    return f"| {scope} | code | {status} | 2026-01-02 | {artifact} | {head} | {invocation} |\n"


def reviewed(*phases):
    """A brief whose every phase has passed its review."""
    return brief(*phases) + REVIEWS + "".join(review(each, "passed") for each in phases)


def project(plan, journal="\n# Journal\n", mode="brief", extra=""):
    def source(name, content, parse):
        return Source(f"{FOLDER}/{name}", parse(Document.of(content, f"{FOLDER}/{name}")))

    return read_project(
        ProjectFiles(
            Home(folder=FOLDER, scope=Scope.SHARED),
            source("state.md", state(mode, extra), parse_state),
            source("plan.md", plan, parse_plan),
            source("implementation.md", journal, parse_journal),
        )
    )


def write_project(repo, plan=None, journal="# Journal\n", mode="brief", extra="", folder=FOLDER):
    """`journal=None` leaves the journal out."""
    files = {"state.md": state(mode, extra), "plan.md": brief("p01") if plan is None else plan}
    for name, content in (files | {"implementation.md": journal}).items():
        if content is not None:
            repo.write(f"{folder}/{name}", content if isinstance(content, bytes) else content.encode())
