"""What must not reach the lead, each beside a twin that must."""

import time

import pytest

from support.oat import FOLDER, REVIEWS, SHA, SHARED, brief, phase, project, record, review, reviewed, write_project
from support.repo import codes

PLAN = "## Phase 1: Start\n\n### Task p01-t01: Set up\n\n### Task p01-t02: Go on\n\n"
DONE = phase("p01", "complete")
NO_FINDINGS = "## Findings\n\n### Critical\n\nNone.\n\n### Important\n\nNone\n\n### Minor\n\nNone\n"
IMPORTANT = "## Findings\n\n### Critical\n\nNone.\n\n### Important\n\n- The cache is never cleared\n"
PASS = "---\noat_verdict: pass\n---\n"


def loud(item):
    return codes(item, "error") + codes(item, "warning")


def commit_long_ago(repo, monkeypatch, message="work"):
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) - 100 * 86400 - 60} +0000")
        return repo.commit(message)


def headline(repo):
    return repo.cockpit("status", "--line").out


@pytest.mark.parametrize(
    ("rows", "done"),
    [
        ("| p01-t01 | Set up | completed | 1a2b3c4 |\n", 1),
        (
            "| Task | Status | Commit |\n|-|-|-|\n| `p01-t01` | ✅ complete | `1a2b3c4` |\n| p01-t02 | blocked | - |\n",
            1,
        ),
        ("### Outcomes\n\n| Task | Status |\n|-|-|\n| p01-t01: Set up | done |\n| **p01-t02** | completed |\n", 2),
        ("## Implementation Log\n\n- [x] p01-t01: Set up - 1a2b3c4\n- [ ] p01-t02: Go on\n", 1),
        (record("p01-t01", "pending") + "### Outcomes\n\n| p01-t01 | completed |\n", 1),
        (record("p01-t01", "blocked") + "### Outcomes\n\n| p01-t01 | completed |\n", 0),
        ("| p01-t01 | completed |\n| p01-t01 | failed |\n", 0),
        ("| Task | Planned | Status |\n|-|-|-|\n| p01-t01 | done | pending |\n", 0),
        ("## Deviations\n\n| Task | Planned | Actual |\n|-|-|-|\n| p01-t01 | a cache | done |\n", 0),
        ("- [x] p01-t01: {Task name} - {commit sha}\n", 0),
        ("```\n| p01-t01 | completed |\n```\n", 0),
    ],
)
def test_tasks_recorded_in_a_table_or_a_list_count(rows, done):
    read = project(PLAN, DONE + rows, "quick")
    assert (read.progress.done, read.strict_done) == (done, 0)
    assert [(each.code, each.severity) for each in read.findings] == [("task-in-table", "info")] * bool(done)


def test_a_row_s_commit_is_checked_and_the_row_is_never_rewritten(repo):
    journal = f"{DONE}| p01-t01 | Set up | completed | {repo.head()[:7]} |\n"
    write_project(repo, PLAN, journal, "quick")
    assert loud(repo.item("search")) == []
    assert repo.cockpit("oat", "fix-markers", "search").code == 1
    repo.append(f"{FOLDER}/implementation.md", "| p01-t02 | Go on | completed | 1a2b3c4 |\n")
    assert loud(repo.item("search")) == ["record-commit-missing"]


@pytest.mark.parametrize(
    ("second", "total", "severity"),
    [
        ("", "2/2", "info"),
        (record("p01-t02", "pending"), "1/1", "info"),
        (record("p01-t02", "pending"), "0/2", "info"),
        (record("p01-t02", "pending"), "2/2", "warning"),
    ],
)
def test_a_hand_kept_total_warns_only_if_it_calls_open_work_done(second, total, severity):
    journal = f"## Progress Overview\n\n**Total:** {total} tasks\n\n{DONE}{record('p01-t01', 'completed')}{second}"
    assert [(f.code, f.severity) for f in project(PLAN, journal, "quick").findings] == [("totals-disagree", severity)]


@pytest.mark.parametrize("has_row", [False, True])
@pytest.mark.parametrize(
    ("text", "queued"),
    [
        (PASS + "# Review\n", False),
        (PASS + "### Important\n\nNone.\n\n### Minor\n\n- A name is vague\n", False),
        ("# Review\n\n**Verdict:** PASS\n\nFindings: 0 critical, 0 important, 1 minor\n", False),
        ("# Review\n\n## Verdict\n\n**PASS.** All is fixed.\n", False),
        (NO_FINDINGS, False),
        (IMPORTANT, True),
        (PASS + IMPORTANT, True),
        (PASS + "### Critical\n\n#### C1: The key is logged\n", True),
        (PASS + "### Critical\n\n- No check of the signature\n", True),
        ("---\noat_verdict: pass\noat_finding_counts: {critical: 0, important: 1}\n---\n", True),
        ("---\noat_verdict: fail\n---\n" + NO_FINDINGS, True),
        ("**Verdict:** pass / fail\n", True),
        ("## I1\n\n**Verdict:** pass\n\n## I2\n\nStill broken.\n", True),
        ("In words of its own.\n", True),
    ],
)
def test_a_review_that_leaves_nothing_to_fix_is_not_queued(repo, has_row, text, queued):
    write_project(repo, brief("p01") + REVIEWS + review("p01", "received", artifact="reviews/a.md") * has_row)
    repo.write(f"{FOLDER}/reviews/a.md", text)
    assert bool(repo.item("search")["needs_you"]) is queued


RECEIPT = "### Review Received: p01\n\n**Review artifact:** `reviews/{}`\n\nNext: reviews/p01-review-2026-01-03.md\n"


@pytest.mark.parametrize(
    ("name", "rows", "journal", "queued"),
    [
        ("p01-review-2026-01-01.md", "", RECEIPT.format("p01-review-2026-01-01.md"), False),
        ("p01-review-2026-01-01.md", "", RECEIPT.format("archived/p01-review-2026-01-01.md"), True),
        ("p01-review-2026-01-03.md", "", RECEIPT.format("p01-review-2026-01-01.md"), True),
        ("p01-review-2026-01-01.md", "", "## Log\n\nreviews/p01-review-2026-01-01.md is still to be read\n", True),
        ("p01-review-2026-01-01.md", review("p01", "passed"), "# J\n", False),
        ("p01-review-2026-01-01.md", review("p01", "pending"), "# J\n", True),
        ("p01-review-2026-01-01.md", review("p02", "passed"), "# J\n", True),
        ("p01-review-2026-01-03.md", review("p01", "passed"), "# J\n", True),
        ("p01-review-2026-01-02.md", review("p01", "passed", artifact="p01-review-2026-01-02-v2.md"), "# J\n", False),
        ("p01-review-2026-01-02-v2.md", review("p01", "passed", artifact="p01-review-2026-01-02.md"), "# J\n", True),
        ("p01-review-2026-01-01.md", review("final", "passed"), "# J\n", False),
        ("p01-review-2026-01-02.md", review("final", "passed"), "# J\n", True),
        ("artifact-plan-review-2026-01-01.md", review("p01", "passed"), "# J\n", False),
    ],
)
def test_an_earlier_round_is_not_queued(repo, name, rows, journal, queued):
    write_project(repo, brief("p01", "p02") + REVIEWS + rows, journal)
    repo.write(f"{FOLDER}/reviews/{name}", IMPORTANT)
    assert repo.item("search")["needs_you"] == (f"review received: reviews/{name}" if queued else None)


@pytest.mark.parametrize(("folder", "queued"), [("reviews/archived", False), ("reviews", True)])
def test_a_review_whose_file_was_archived_is_processed(repo, folder, queued):
    write_project(repo, brief("p01") + REVIEWS + review("p01", "received", artifact=f"{folder}/a.md"))
    assert bool(repo.item("search")["needs_you"]) is queued


@pytest.mark.parametrize(
    ("row", "found"),
    [
        (review("p01", "✅ passed (2 minor deferred)"), []),
        (review("p01", "signed off"), ["review-unread"]),
        (review("p01 and its fixes", "passed"), ["review-unread"]),
        (review("p01", "fixes added"), ["accepted-unreviewed"]),
        (review("p02 and its fixes", "passed"), ["accepted-unreviewed"]),
    ],
)
def test_a_review_in_other_words_is_not_a_skipped_one(repo, row, found):
    write_project(repo, brief("p01", "p02") + REVIEWS + row, phase("p01", "completed"))
    assert codes(repo.item("search")) == found


def two_records(first="1a2b3c4", second="5d6e7f8"):
    commits = {"p01-t01": first, "p01-t02": second}
    return phase("p01", "in_progress") + "".join(record(t, "completed", f"**Commit:** {c}") for t, c in commits.items())


@pytest.mark.parametrize("mode", ["quick", "brief"])
@pytest.mark.parametrize(
    ("messages", "missing"),
    [
        (["chore(p01-t01): set up", "feat(p01-t02)!: go on"], 0),
        (["feat(p01-t01,p01-t02): both"], 0),
        (["Search\n\n* chore(p01-t01): set up\n\n* feat(p01-t02): go on"], 0),
        (["chore(p01-t01): set up", "feat(p01-t020): another", "chore(oat): record p01-t02"], 1),
    ],
)
def test_rebased_commits_are_one_note(repo, mode, messages, missing):
    for message in messages:
        repo.commit(message)
    write_project(repo, PLAN if mode == "quick" else brief("p01"), two_records(), mode)
    item = repo.item("search")
    assert loud(item) == ["record-commit-missing"] * missing
    assert codes(item, "info") == ["commits-rewritten"]


def test_another_project_s_commit_is_not_this_one_s_rebased(repo, monkeypatch):
    commit_long_ago(repo, monkeypatch, "feat(p01-t01): of a project that is archived")
    theirs = repo.commit("feat(p01-t02): of the other project")
    write_project(repo, PLAN, two_records(theirs, theirs), "quick", folder=f"{SHARED}/other")
    created = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - 86400))
    write_project(repo, PLAN, two_records(), "quick", f"oat_project_created: {created}\n")
    assert loud(repo.item("search")) == ["record-commit-missing"] * 2


def test_a_squash_merge_explains_only_the_commits_that_it_brought(repo):
    write_project(repo, PLAN, DONE + record("p01-t01", "completed", "**Commit:** 1a2b3c4"), "quick")
    repo.commit("Add search (#12)")
    assert codes(repo.item("search")) == ["commits-rewritten"]
    repo.append(f"{FOLDER}/implementation.md", record("p01-t02", "completed", "**Commit:** 5d6e7f8"))
    repo.commit("Record the second task")
    assert loud(repo.item("search")) == ["record-commit-missing"]


def test_a_history_that_was_started_afresh_explains_only_the_commits_recorded_before(repo):
    write_project(repo, PLAN, DONE + record("p01-t01", "completed", "**Commit:** 1a2b3c4"), "quick")
    repo.git("add", "-A")
    repo.git("commit", "-q", "--amend", "-m", "Publish")
    assert codes(repo.item("search")) == ["commits-rewritten"]
    repo.append(f"{FOLDER}/implementation.md", record("p01-t02", "completed", "**Commit:** 5d6e7f8"))
    assert loud(repo.item("search")) == ["record-commit-missing"]


def test_a_project_that_nobody_has_touched_for_months_is_idle_even_in_a_fresh_clone(repo, monkeypatch):
    write_project(repo, PLAN, DONE + record("p01-t01", "complete"), "quick")
    commit_long_ago(repo, monkeypatch)
    repo.write("src/other.py", "")
    repo.commit()
    item = repo.item("search")
    assert (item["detail"]["idle_days"], loud(item)) == (100, [])
    assert "0 working" in headline(repo)
    repo.append(f"{FOLDER}/implementation.md", "Back at it.\n")
    assert loud(repo.item("search")) == ["oat-misreads"]
    assert "1 working" in headline(repo)


def test_an_idle_project_still_waits_for_its_answer(repo, monkeypatch):
    write_project(repo, PLAN, DONE, "quick", "oat_blockers: [which index?]\n")
    commit_long_ago(repo, monkeypatch)
    assert repo.item("search")["needs_you"] == "blocked: which index?"


@pytest.mark.parametrize(
    ("extra", "found"),
    [
        ("oat_lifecycle: complete\n", []),
        ("oat_pr_status: merged\noat_phase_status: pr_open\n", []),
        ("oat_pr_status: merged\noat_phase_status: in_progress\n", ["anchor-missing", "oat-misreads"]),
    ],
)
def test_finished_work_does_not_warn_about_history(repo, extra, found):
    write_project(repo, reviewed("p01"), phase("p01", "complete", base=SHA), extra=extra)
    assert loud(repo.item("search")) == found


def test_a_misread_status_no_longer_matters_once_every_task_is_done(repo):
    write_project(repo, PLAN, DONE + record("p01-t01", "complete") + record("p01-t02", "complete"), "quick")
    assert codes(repo.item("search"), "info") == ["oat-misreads"]
