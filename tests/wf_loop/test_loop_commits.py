"""Which commits are a cycle's, in a real repository."""

import pytest

from harness_cockpit.cockpit.opening import open_backend
from support.repo import codes
from support.wf_loop import ACTIVE, JOURNAL, cycle, cycles


@pytest.fixture(autouse=True)
def started(repo):
    repo.write(JOURNAL, ACTIVE)
    repo.commit()


def change(repo, lines, message=None, path="src/a.py"):
    repo.write(path, "".join(f"line {number}\n" for number in range(lines)))
    return repo.commit(message) if message else None


def too_big(repo):
    return [(f["severity"], f["message"]) for f in repo.item("auto")["findings"] if f["code"] == "cycle-too-big"]


def diff(repo, number=1):
    return repo.cockpit("diff", "auto", "--range", number)


@pytest.mark.parametrize("lines", [50, 51])
@pytest.mark.parametrize("tie", ["named", "subject", "recorded", "before"])
def test_each_tie_measures_the_cycle_and_gives_its_diff(repo, tie, lines):
    commit = change(repo, lines, {"subject": "wf-auto: cycle 1", "recorded": None}.get(tie, "mend"))
    repo.append(JOURNAL, cycle(1, commit=commit[:8] if tie == "named" else None))
    if tie in ("recorded", "before"):
        repo.commit()
    message = "cycle 1: too big: +51 -0 in 1 file; the cap is 3 files, 50 lines"
    assert too_big(repo) == [("error", message)] * (lines > 50)
    assert f"+line {lines - 1}" in diff(repo).out


@pytest.mark.parametrize(
    "subject", ["Fix billing cycle 1", "wf-auto cycle 10", "Revert wf-auto cycle 1", "auto: cycle 1-3"]
)
def test_someone_elses_commit_is_not_the_cycles(repo, subject):
    change(repo, 200, subject, "src/billing.py")
    repo.append(JOURNAL, cycle(1))
    repo.commit()
    assert too_big(repo) == []
    assert diff(repo).code == 1
    assert "git cannot tell" in diff(repo).err


def test_work_swept_into_the_recording_commit_is_only_a_doubt(repo):
    change(repo, 5)
    change(repo, 200, path="src/theirs.py")
    repo.append(JOURNAL, cycle(1))
    repo.commit()
    [(severity, message)] = too_big(repo)
    assert (severity, "src/theirs.py may be someone else's" in message) == ("info", True)


def test_a_commit_of_two_cycles_is_neithers(repo):
    repo.append(JOURNAL, cycles(1, 2))
    commit = change(repo, 80, "a night's work")
    assert too_big(repo) == []
    repo.write(JOURNAL, cycles(1, 2, commit=commit))
    assert too_big(repo) == []
    assert "shares" in diff(repo).err


def test_a_commit_between_two_of_the_cycles_does_not_count(repo):
    change(repo, 10, "wf-auto cycle 1")
    change(repo, 200, "unrelated", "src/theirs.py")
    change(repo, 20, "wf-auto cycle 1: fix")
    repo.append(JOURNAL, cycle(1))
    assert too_big(repo) == []
    assert "+line 19" in diff(repo).out
    assert "+line 199" not in diff(repo).out


def test_a_rename_is_small_and_a_rewrite_is_a_doubt(repo):
    change(repo, 40, "earlier", "src/café.py")
    repo.git("mv", "src/café.py", "src/a.py")
    repo.commit("wf-auto cycle 1")
    repo.write("src/a.py", "other\n" * 40)
    repo.commit("wf-auto cycle 2")
    repo.append(JOURNAL, cycles(1, 2))
    assert too_big(repo) == [("info", "cycle 2: +40 -40 in 1 file: within 50 lines net, but not as a whole diff")]


def test_a_commit_that_is_not_there_and_a_cycle_that_is_not_there(repo):
    repo.append(JOURNAL, cycle(1, commit="abcdef1234"))
    assert codes(repo.item("auto")) == []
    assert "abcdef1234" in diff(repo).err
    assert diff(repo, 7).code == 2


@pytest.mark.parametrize(("files", "holds"), [("src/a.py", "verified"), ("src/a.py, src/b.py", "cannot check")])
def test_a_size_is_verified_only_if_the_commits_hold_every_listed_file(repo, files, holds):
    change(repo, 5, "wf-auto cycle 1")
    repo.append(JOURNAL, cycle(1, files=files))
    [item] = open_backend([repo.root]).read_board(transcripts=False).items
    assert item.detail.audit.cycles[0].checks[0][:2] == ("cycle-too-big", holds)
