"""The detail pane's tabs, and the demo scene that they first show."""

import shutil

import pytest

from harness_cockpit.cockpit.demo.repository import HOME
from harness_cockpit.cockpit.demo.stage import Stage
from harness_cockpit.cockpit.harnesses.oat.adapter import ADAPTER
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.widgets.sheet import Sheet
from support.oat import REVIEWS, SHA, brief, phase, review, write_project
from support.repo import codes


def drawn(repo, slug, width=76):
    [item] = [item for item in open_backend([repo.root]).read_board(transcripts=False).items if item.key.id == slug]
    sheets = {view.title: Sheet(width, 0) for view in ADAPTER.views(item)}
    for view in ADAPTER.views(item):
        view.draw(item, sheets[view.title])
    assert all(row.content.cell_length <= width for sheet in sheets.values() for row in sheet.rows)
    return sheets


@pytest.fixture
def agents(repo):
    repo.write(".git/info/exclude", f"{HOME}/\n")
    stage = Stage(repo.root)
    ADAPTER.scene().lay_history(stage)
    return ADAPTER.scene().set_up(stage)


@pytest.mark.parametrize("width", [76, 120])
def test_the_overview_and_where_its_rows_lead(repo, agents, width):
    sheet = drawn(repo, "search-v2", width)["Overview"]
    assert str(sheet).startswith("● p01 ── ● p02 ── ◐ p03 ── ○ p04 ── ◌ p05\n")
    assert all(words in str(sheet) for words in ("2/5 phases accepted", "worker:w2", "Break ties by stock"))
    for start, heading in (("p02 ", "## Phase p02"), ("p05 ", "## Phase p05"), ("p03-t02", "### Task p03-t02")):
        place = next(row.target for row in sheet.rows if row.content.plain.startswith(start))
        assert repo.read(place.path).split("\n")[place.line - 1].startswith(heading)


def test_the_brief_and_the_milestones_are_readable_in_place(repo, agents):
    sheets = drawn(repo, "accounts")
    assert all(words in str(sheets["Brief"]) for words in ("Outcomes", "we store no passwords", "Known Unknowns"))
    assert all(words in str(sheets["Goal"]) for words in ("delivered", "d01", "Save addresses", "→ loyalty"))


def test_only_git_earns_a_tick(repo):
    head = repo.head()
    write_project(repo, journal=phase("p01", "completed", base=head, head=SHA))
    assert f"✓{head[:7]}..✗{SHA[:7]}" in str(drawn(repo, "search")["Overview"])
    shutil.rmtree(repo.root / ".git")
    overview = str(drawn(repo, "search")["Overview"])
    assert f"?{head[:7]}..?{SHA[:7]}" in overview
    assert "cannot check: not a git repository" in overview
    assert "✓" not in overview


def test_reviews_tell_received_from_superseded(repo):
    write_project(repo, brief("p01") + REVIEWS + review("p01", "received") * 2)
    rows = str(drawn(repo, "search")["Reviews"]).split("\n")[2:]
    assert [row.split()[3] for row in rows[:2]] == ["superseded", "received"]
    assert rows[-1] == "superseded: a later review took its place"


def test_rows_with_little_to_show_still_say_why(repo):
    repo.write(".oat/projects/synced/far.json", "{}")
    repo.write(".oat/config.json", "[")
    assert "checkout is missing" in str(drawn(repo, "far")["Overview"])
    assert "not valid JSON" in str(drawn(repo, ".oat/config.json")["Overview"])


def test_the_demo_agents_write_only_journals_and_leave_only_the_broken_anchor(repo, agents):
    head = repo.head()
    for agent in agents:
        for _ in agent:
            found = {item["id"]: codes(item) for item in repo.status()["items"]}
            assert found == {"accounts": ["anchor-not-ancestor"], "search-v2": [], "licence-audit": []}
    assert repo.head() == head
    assert all(line[3:].startswith(".oat/") for line in repo.git("status", "--porcelain").splitlines())
    assert repo.item("search-v2")["needs_you"] == "review received: p03"
    assert repo.item("licence-audit")["progress"] == {"done": 4, "total": 5}


def test_the_demo_brief_can_be_promoted_and_its_agent_then_stops(repo, agents):
    next(agents[0])
    assert repo.cockpit("promote", "search-v2", "--to", "quick").code == 0
    before = repo.files()
    assert (list(agents[0]), repo.files()) == ([], before)
    assert "3 phases not in that count: p03, p04, p05" in str(drawn(repo, "search-v2")["Overview"])
