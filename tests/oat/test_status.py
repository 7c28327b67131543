"""OAT projects in `cockpit status`, on real repositories."""

import codecs
import shutil

import pytest

from harness_cockpit.cockpit.opening import open_backend
from support.oat import FOLDER, REVIEWS, SHA, brief, phase, pointer, record, review, reviewed, state, write_project
from support.repo import codes


def test_a_brief_project(repo):
    head = repo.head()
    journal = pointer("p02-t01") + phase("p01", "completed", base=head, head=head, executor="root")
    write_project(
        repo, reviewed("p01", "p02"), journal + phase("p02", "in_progress") + record("p02-t01", "in_progress")
    )
    before, item = repo.files(), repo.item("search")
    assert (item["harness"], item["kind"], item["state"], item["findings"]) == ("oat", "project", "implementing", [])
    assert item["progress"] == {"done": 1, "total": 2}
    detail = item["detail"]
    assert [detail[key] for key in ("mode", "current", "strict_done", "pending_phases")] == ["brief", "p02", 1, []]
    assert detail["phases"][0]["head"] == {"sha": head, "check": "confirmed"}
    assert detail["phases"][1]["tasks"] == [{"id": "p02-t01", "status": "in_progress"}]
    assert repo.files() == before


def test_every_scope_and_a_slug_in_two(repo):
    for folder in ("shared/a", "local/a", "synced/b", "archived/b", "archived/c"):
        write_project(repo, folder=f".oat/projects/{folder}")
    repo.write(".oat/projects/synced/b.json", "{}")
    repo.write(".oat/projects/synced/far.json", '{"status": "active"}')
    repo.write(".oat/projects/shared/notes/idea.md", "not a project")
    assert [item["id"] for item in repo.status()["items"]] == ["shared/a", "local/a", "b", "far"]
    assert [item["id"] for item in repo.status("--all")["items"] if item["archived"]] == ["archived/b", "c"]
    assert (repo.item("far")["state"], codes(repo.item("far"))) == ("no-checkout", ["checkout-missing"])


def test_the_root_comes_from_the_environment_then_the_config_then_the_old_file(repo, monkeypatch):
    for name in ("old", "config", "env"):
        write_project(repo, folder=f"{name}/local/{name}")
    seen = []
    repo.write(".oat/projects-root", "old/shared\n")
    seen += repo.status()["items"]
    repo.write(".oat/config.json", '{"projects": {"root": "./config/shared/"}}')
    seen += repo.status()["items"]
    monkeypatch.setenv("OAT_PROJECTS_ROOT", str(repo.root / "env/shared"))
    seen += repo.status()["items"]
    assert [item["path"] for item in seen] == ["old/local/old", "config/local/config", "env/local/env"]


def test_a_broken_config_gets_a_row_and_hides_nothing(repo):
    write_project(repo)
    repo.write(".oat/config.json", '{\n"projects": ')
    broken, project = repo.status()["items"]
    assert (broken["state"], broken["findings"][0]["line"], project["id"]) == ("unreadable", 2, "search")


@pytest.mark.parametrize(
    ("name", "content", "code", "line"),
    [
        ("state.md", state(extra="oat_phase: plan\n"), "invalid-frontmatter", 4),
        ("state.md", state(extra="a: [1,\n"), "invalid-frontmatter", 4),
        ("state.md", "---\noat_workflow_mo", "invalid-frontmatter", 1),
        ("state.md", "---\n- a list\n---\n", "invalid-frontmatter", 2),
        ("state.md", state(extra='a: "\\U99999999"\n'), "invalid-frontmatter", 1),
        ("state.md", "", "unreadable", 1),
        ("state.md", state("brisk"), "unknown-mode", 2),
        ("state.md", None, "unreadable", None),
        ("plan.md", None, "plan-missing", None),
        ("plan.md", "---\na: 1\na: 2\n---\n" + brief("p01"), "invalid-frontmatter", 3),
        ("implementation.md", None, "journal-missing", None),
        ("implementation.md", "# Journal\n```\ncut", "unclosed-fence", 2),
        ("implementation.md", "\0", "unreadable", None),
        ("implementation.md", phase("p01", "in review"), "status-unknown", 3),
    ],
)
def test_a_bad_file_is_one_row_with_one_finding(repo, name, content, code, line):
    write_project(repo)
    (repo.root / FOLDER / name).unlink() if content is None else repo.write(f"{FOLDER}/{name}", content.encode())
    [finding] = repo.item("search")["findings"]
    assert (finding["code"], finding["path"], finding["line"]) == (code, f"{FOLDER}/{name}", line)


def test_a_journal_that_cannot_be_read_is_not_a_zero(repo):
    write_project(repo, journal=b"\0")
    item = repo.item("search")
    assert (item["state"], item["progress"], item["detail"]["strict_done"]) == ("unreadable", None, None)


def test_crlf_and_a_bom_read_as_the_clean_file_with_warnings(repo):
    write_project(repo, reviewed("p01"), codecs.BOM_UTF8 + phase("p01", "completed").replace("\n", "\r\n").encode())
    item = repo.item("search")
    assert (item["progress"]["done"], item["detail"]["strict_done"], codes(item, "warning")) == (1, 0, ["bom", "crlf"])


@pytest.mark.parametrize("written", ["{:.8}", "`{}`", "{} (after the fix)"])
def test_a_near_miss_sha_is_an_anchor_with_a_finding(repo, written):
    head = repo.head()
    write_project(repo, reviewed("p01"), phase("p01", "completed", head=written.format(head)))
    item = repo.item("search")
    assert item["detail"]["phases"][0]["head"] == {"sha": head, "check": "confirmed"}
    assert [(each["code"], each["severity"], each["line"]) for each in item["findings"]] == [
        ("oat-misreads", "warning", 4)
    ]
    shutil.rmtree(repo.root / ".git")
    item = repo.item("search")
    assert item["detail"]["phases"][0]["head"]["check"] == "cannot-check"
    assert codes(item) == codes(item, "info")


def test_an_anchor_that_is_no_commit_is_missing_until_the_project_is_finished(repo):
    blob = repo.git("rev-parse", "HEAD:README.md").strip()
    journal = phase("p01", "completed", base=blob, head=SHA)
    write_project(repo, reviewed("p01"), journal)
    assert codes(repo.item("search"), "error") == ["anchor-missing", "anchor-missing"]
    write_project(repo, reviewed("p01"), journal, extra="oat_lifecycle: complete\n")
    assert codes(repo.item("search")) == []


def test_the_queue(repo):
    received = brief("p01") + REVIEWS + review("p01", "received")
    write_project(repo, received, folder=".oat/projects/shared/a")
    write_project(repo, received, phase("p01", "failed"), folder=".oat/projects/shared/b")
    write_project(repo, received, extra="oat_lifecycle: complete\noat_blockers: [x]\n", folder=".oat/projects/shared/c")
    needs = [(item["id"], item["needs_you"]) for item in repo.status()["items"]]
    assert needs == [("b", "phase p01 failed"), ("a", "review received: p01"), ("c", None)]


def test_blockers_are_readable_in_the_queue(repo):
    write_project(repo, extra="oat_blockers:\n  - {task_id: p01-t01, reason: no key, since: 2026-01-02}\n  - ask Ana\n")
    assert repo.item("search")["needs_you"] == "blocked: p01-t01: no key (+1)"


def test_only_a_review_of_a_descendant_head_supersedes(repo):
    older, newer = repo.head(), repo.commit()
    for first, second, need in ((older, newer, None), (newer, older, "review received: p01")):
        write_project(repo, brief("p01") + REVIEWS + review("p01", "received", first) + review("p01", "passed", second))
        assert repo.item("search")["needs_you"] == need


def test_a_review_file_with_no_row_is_received(repo):
    write_project(repo, brief("p01") + REVIEWS + review("p01", "passed", artifact="`reviews/old-a.md`"))
    repo.write(f"{FOLDER}/reviews/old-a.md", "x")
    assert repo.item("search")["needs_you"] is None
    repo.write(f"{FOLDER}/reviews/a.md", "x")
    assert repo.item("search")["needs_you"] == "review received: reviews/a.md"


def test_freestyle_has_no_progress(repo):
    repo.write(f"{FOLDER}/state.md", state("freestyle"))
    item = repo.item("search")
    assert (item["progress"], item["findings"]) == (None, [])


def test_a_board_changes_only_when_its_files_do(repo):
    write_project(repo, journal=phase("p01", "in_progress", base=repo.head()))
    backend = open_backend([repo.root])
    first = backend.read_board(transcripts=False)
    assert backend.read_board(transcripts=False) == first
    repo.write(f"{FOLDER}/implementation.md", phase("p01", "completed"))
    assert backend.read_board(transcripts=False).items[0].progress.done == 1


def test_archived_projects_follow_the_live_ones_and_are_read_again_when_their_folders_stir(repo):
    write_project(repo)
    for name in "abc":
        write_project(repo, folder=f".oat/projects/archived/{name}")
    reader = open_backend().readers[0]

    def states():
        return {item.key.id: item.state for item in reader.items(0.0)}

    reader.read_journals(allowance=0)
    assert list(states()) == ["search"]
    for read in "abc":
        assert reader.share_read is not None
        reader.read_journals((), allowance=1)
        assert list(states())[-1] == read
    assert reader.share_read is None
    repo.write(".oat/projects/archived/b/state.md", state(extra="oat_lifecycle: complete\n"))
    assert not reader.read_journals({repo.root / FOLDER})
    reader.read_journals({repo.root / ".oat/projects/archived/b"}, allowance=0)
    assert states() == {"search": "implementing", "a": "archived", "b": "complete", "c": "archived"}
