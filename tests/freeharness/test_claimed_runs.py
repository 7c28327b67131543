import pytest

from harness_cockpit.models.freeharness import claimed_runs
from harness_cockpit.models.freeharness.handoff import ClaimedTest
from support.freeharness import hand_off, handoff, report_path
from support.transcripts import Transcript, dispatches_in

PASSED, FAILED, OUTDATED, NEVER, UNCHECKED = claimed_runs.ClaimedRunStatus
GREEN, RED = "12 passed in 0.3s", "1 failed, 11 passed in 0.3s"


@pytest.fixture
def lead(tmp_path):
    return Transcript.lead(tmp_path.resolve())


def heard(lead, claim="pytest"):
    root = lead.fields["cwd"]
    return claimed_runs.run_status(ClaimedTest(command=claim, result="pass", summary=""), dispatches_in(root), root)


@pytest.mark.parametrize(
    ("claim", "ran", "expected"),
    [
        ("pytest -q tests/a.py", "cd {root} && pytest 'tests/a.py' -vv --tb=short 2>&1 | tail -5", PASSED),
        ("pytest tests/a.py", "CI=1 timeout -k 5 60 uv run --with x python3 -m pytest ./tests/a.py", PASSED),
        ("`pytest tests/a.py` (12 tests)", "bash -lc '.venv/bin/pytest {root}/tests/a.py'", PASSED),
        ("pytest api/tests", "(cd api && pytest tests/)", PASSED),
        ("npm test", "cd web && npm run test", PASSED),
        ('pytest -k "a and b"', "pytest -k 'a and b'", PASSED),
        ("cd api && pytest", "cd web && pytest", NEVER),
        ("pytest -q", 'echo "pytest -q"', NEVER),
        ("pytest -q", "cat > notes <<'EOF'\npytest -q\nEOF", NEVER),
        ("pytest -q", "ls # ; pytest -q", NEVER),
        ("pytest tests/a.py", "pytest tests/b.py", NEVER),
        ("pytest tests/a.py", "pytest tests/a.py -k fast", NEVER),
        ("pytest tests/a.py", "pytest tests/a.py::test_one", NEVER),
        ("pytest", "pytest tests/a.py", NEVER),
        ("pytest", "pytest --collect-only", NEVER),
        ("npm test", "npm run build", NEVER),
        ("pytest && mypy", "pytest", NEVER),
        ("pytest tests/a.py", "pytest", PASSED),
        ("pytest", "pytest tests/", PASSED),
        ("pytest a.py b.py", "pytest a.py", NEVER),
        ("pytest a.py b.py", "pytest a.py && pytest b.py", PASSED),
        ("python -c '...'", "python -c 'import shop'", UNCHECKED),
        ("pytest", "make test", PASSED),
        ("pytest", "cd /tmp/copy && pytest", UNCHECKED),
        ("pytest tests/a.py", "for f in tests/*; do pytest $f; done", PASSED),
        ("Opened the page in a browser", "ls", UNCHECKED),
    ],
)
def test_commands_are_matched_as_a_person_would(lead, claim, ran, expected):
    lead.dispatch("impl-1_1").run(ran.format(root=lead.fields["cwd"]), GREEN)
    assert heard(lead, claim) is expected


@pytest.mark.parametrize(
    ("claim", "ran", "output", "status", "expected"),
    [
        ("pytest", "pytest | tail", RED, 0, FAILED),
        ("pytest", "pytest", GREEN, 1, FAILED),
        ("mypy", "cd . && mypy", "Found 1 error", 1, FAILED),
        ("mypy", "mypy && pytest", GREEN, 0, PASSED),
        ("pytest", "pytest; grep x y", GREEN, 1, PASSED),
        ("mypy", "mypy && pytest", RED, 1, PASSED),
        ("mypy", "mypy | tail", "Found 1 error", 0, UNCHECKED),
        ("mypy", "(mypy) || true", "", 0, UNCHECKED),
        ("pytest", "pytest | grep FAILED", "", 1, UNCHECKED),
        ("pytest", "pytest", None, 0, UNCHECKED),
    ],
)
def test_a_command_answers_only_for_its_own_part_of_a_call(lead, claim, ran, output, status, expected):
    lead.dispatch("impl-1_1").run(ran, output, status=status)
    assert heard(lead, claim) is expected


def test_the_last_run_of_a_worker_decides(lead):
    assert heard(lead) is UNCHECKED
    lead.dispatch("review-1_1").run("pytest", GREEN)
    assert heard(lead) is UNCHECKED
    worker = lead.dispatch("impl-1_1")
    worker.use("Bash", "Permission to use Bash has been denied.", failed=True, command="pytest")
    assert heard(lead) is NEVER
    worker.run("pytest", RED, status=1)
    assert heard(lead) is FAILED
    lead.dispatch("fix-review-findings-1_1").run("pytest", GREEN)
    assert heard(lead) is PASSED


def test_only_an_edit_of_the_repositorys_code_outdates_a_run(lead):
    worker, root = lead.dispatch("impl-1_1"), lead.fields["cwd"]
    worker.run("pytest", GREEN, at=10)
    for path in (f"{root}/.freeharness/sdd/c/1.1.review.md", f"{root}2/a.py"):
        worker.use("Write", file_path=path, at=20)
    assert heard(lead) is PASSED
    worker.use("Edit", file_path=f"{root}/a.py", at=30)
    assert heard(lead) is OUTDATED


def test_findings_are_for_claimed_passes(repo):
    worker = Transcript.lead(repo.root).dispatch("impl-1_1")
    worker.run("pytest", RED, status=1, at=1)
    worker.run("mypy", at=2)
    worker.use("Edit", file_path=f"{repo.root}/src/a.py", at=3)
    claims = {"pytest": "pass", "mypy": "pass", "ruff check": "pass", "tsc": "unavailable"}
    tests = [{"command": command, "result": result, "summary": ""} for command, result in claims.items()]
    hand_off(repo)
    repo.write(report_path(), handoff(tests_run=tests))
    item = repo.item("checkout/1.1")
    assert [(f["code"], f["severity"], f["line"]) for f in item["findings"] if f["code"].startswith("test-")] == [
        ("test-failed", "error", 8),
        ("test-never-ran", "error", 8),
        ("test-outdated", "warning", 8),
    ]
    assert [test["transcript"] for test in item["detail"]["tests"]] == [FAILED, OUTDATED, NEVER, NEVER]
