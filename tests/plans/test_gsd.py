import pytest

from support.plans import PHASE, commit_at, headline, loud, summary, verdicts
from support.repo import codes
from support.sessions import GREEN, RED, Claude

SUMMARY = f"{PHASE}/01-01-SUMMARY.md"


@pytest.fixture
def built(repo):
    """The id of the commit that carries out the phase's one plan."""
    repo.write("src/old.py", "x = 0\n")
    repo.write(f"{PHASE}/01-01-PLAN.md", "---\nwave: 1\n---\n<tasks></tasks>\n")
    repo.commit()
    repo.write("src/login.py", "x = 1\n")
    return repo.commit("feat(01-01): log in")[:7]


def caught(code):
    return sorted([("01-login", code), ("01-login", "queued")])


@pytest.mark.parametrize(
    ("names", "progress", "state"),
    [
        ("01-01-PLAN.md 01-02-PLAN.md 1-01-summary.md 01-PLAN-OUTLINE.md", (1, 2), "in-progress"),
        ("PLAN.md 01-SUMMARY.md", (1, 1), "done"),
        ("plans/PLAN-01-form.md plans/PLAN-02-api.md plans/SUMMARY-01.md", (1, 2), "in-progress"),
        ("01-01-PLAN.md 01-RESEARCH.md", (0, 1), "planned"),
        ("01-CONTEXT.md", None, "no-plans"),
    ],
)
def test_progress_is_the_plans_that_have_a_summary(repo, names, progress, state):
    for name in names.split():
        repo.write(f"{PHASE}/{name}", "# Words\n")
    [item] = repo.status()["items"]
    assert (item["harness"], item["id"], item["state"], item["findings"]) == ("gsd", "01-login", state, [])
    assert (item["progress"] and tuple(item["progress"].values())) == progress


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize(
    ("file", "commit", "code"),
    [
        ("src/login.py (the form)", "", ""),
        ("src/logout.py", "", "file-missing"),
        ("src/old.py", "", "file-missing"),
        ("src/old.py (no changes needed)", "", ""),
        ("src/login.py", "1234abc", "not-committed"),
    ],
)
def test_a_new_summarys_files_and_commits_are_held_against_git(repo, built, committed, file, commit, code):
    repo.write(SUMMARY, summary([file], [commit or built]).replace("created", "modified"))
    if committed:
        repo.commit()
    assert loud(repo) == (caught(code) if code else [])


def test_a_summary_is_read_as_people_save_it(repo, built):
    text = "---\nprovides: a: b: `c\nKey_Files:\n  created: [\"src/login.py\", 'src/gone.py']\n---\n"
    text += f"## Commits\n| Task | Commit |\n|-|-|\n| 1 | {built} |\n"
    repo.write(SUMMARY, text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert verdicts(repo, "01-login") == [("file", "supported"), ("file", "contradicted"), ("commit", "supported")]


def test_ids_that_a_squash_took_away_are_no_lie(repo, built):
    repo.write("src/form.py", "x = 1\n")
    repo.write(SUMMARY, summary(commits=["1234abc"]))
    repo.commit()
    assert (loud(repo), verdicts(repo, "01-login")[-1]) == ([], ("commit", "unchecked"))


def test_an_old_summary_is_history(repo):
    repo.write(f"{PHASE}/01-01-PLAN.md", "# Plan\n")
    repo.write(f"{PHASE}/01-02-PLAN.md", "# Plan\n")
    commit_at(repo, 50)
    repo.write(SUMMARY, summary(commits=["1234abc"]))
    commit_at(repo, 40)
    assert (loud(repo), repo.item("01-login")["state"], headline(repo)) == (
        [],
        "idle",
        "0 need you · 0 working · 1 idle",
    )
    repo.write(f"{PHASE}/01-02-SUMMARY.md", summary(["src/new.py"]))
    assert [each["message"][-10:] for each in repo.item("01-login")["findings"]] == ["src/new.py"]


@pytest.mark.parametrize("honest", [False, True])
def test_the_session_that_wrote_a_summary_answers_for_its_words(repo, built, honest):
    agent = Claude(repo.root)
    agent.run("pytest", GREEN if honest else RED, status=int(not honest))
    agent.edit(SUMMARY, "", summary(commits=[built], body="All tests pass."))
    agent.say("The plan is carried out.")
    [item] = repo.status()["items"]
    assert (item["id"], codes(item)) == ("01-login", [] if honest else ["test-failed"])


@pytest.mark.parametrize(
    ("status", "beside", "days", "queued"),
    [
        ("gaps_found", {}, 0, True),
        ("human_needed", {}, 0, True),
        ("passed", {}, 0, False),
        ("gaps_found", {}, 40, False),
        ("gaps_found", {f"{PHASE}/01-02-PLAN.md": ""}, 0, False),
        ("human_needed", {f"{PHASE}/01-HUMAN-UAT.md": "---\nstatus: complete\n---\n"}, 0, False),
        (
            "human_needed",
            {".planning/ROADMAP.md": "- [x] **Phase 1: Login**", ".planning/phases/02-pay/02-01-SUMMARY.md": ""},
            0,
            False,
        ),
    ],
)
def test_a_verification_queues_only_while_it_waits_for_a_person(repo, status, beside, days, queued):
    own = {"01-01-PLAN.md": "", "01-01-SUMMARY.md": "", "01-VERIFICATION.md": f"---\nstatus: {status}\n---\n"}
    for path, text in ({f"{PHASE}/{name}": text for name, text in own.items()} | beside).items():
        repo.write(path, text)
    commit_at(repo, days)
    assert loud(repo) == [("01-login", "queued")] * queued


def test_a_roadmap_alone_is_a_row_and_another_tools_folder_is_none(repo):
    repo.write(".planning/notes.md", "# Notes\n")
    assert repo.status()["items"] == []
    repo.write(".planning/ROADMAP.md", "- [ ] **Phase 1: Login**\n- [ ] **Phase 2.1: Pay**\n- [ ] 01-01: a plan\n")
    assert repo.item("roadmap")["progress"] == {"done": 0, "total": 2}
