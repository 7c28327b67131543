import pytest

from harness_cockpit.models.landing.journals import merged_journal
from harness_cockpit.models.landing.search import Failure, search
from harness_cockpit.models.verifying.failures import failures_in
from harness_cockpit.models.verifying.suggestions import from_project
from support.repo import write_settings


@pytest.mark.parametrize(
    ("output", "failures"),
    [
        ("FAILED tests/a.py::test_x[a - b] - assert 1 == 2\n1 failed", ["tests/a.py::test_x[a - b]: assert 1 == 2"]),
        ("ERROR tests/a.py\n1 error in 0.1s", ["tests/a.py"]),
        ("FAIL: test_x (a.T)\n---\n  File 'a.py'\nAssertionError: no", ["a.T.test_x: AssertionError: no"]),
        ("--- FAIL: TestX (0.00s)\n    a_test.go:9: got 1\nFAIL", ["TestX: a_test.go:9: got 1"]),
        ("---- a::x stdout ----\nassertion `left == right` failed", ["a::x: assertion `left == right` failed"]),
        ("  ● cart › adds\n\n    expect(received).toBe(expected)", ["cart › adds: expect(received).toBe(expected)"]),
        (" FAIL  a.test.ts > adds\nAssertionError: expected 1", ["a.test.ts > adds: AssertionError: expected 1"]),
        ("not ok 1 - adds\n  error: 'no'\nnot ok 2 - later # TODO", ["adds: error: 'no'"]),
        ("ERROR could not reach the server\nFAILED (failures=1)\n  ● Console", []),
    ],
)
def test_the_failing_tests_and_their_first_lines(output, failures):
    assert list(map(str, failures_in(output.split("\n")))) == failures


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"Makefile": "lint:\ntest: lint\n", "go.mod": ""}, "make test"),
        ({"Makefile": "test := 1\n", "go.mod": ""}, "go test ./..."),
        ({"package.json": '{"scripts": {"test": "vitest run"}}', "pnpm-lock.yaml": ""}, "pnpm test"),
        ({"package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\""}}'}, ""),
        ({"package.json": "[", "pyproject.toml": "", "uv.lock": ""}, "uv run python -m pytest -q"),
        ({"README.md": ""}, ""),
    ],
)
def test_the_command_that_a_projects_files_suggest(files, command):
    assert from_project(files, files.get) == command


def test_ticks_on_neighbouring_lines_join_and_two_changes_of_one_line_do_not():
    assert merged_journal(b"[ ] a\n[ ] b\n", b"[x] a\n[ ] b\n", b"[ ] a\n[x] b\n") == b"[x] a\n[x] b\n"
    assert merged_journal(b"a\n", b"b\n", b"c\n") is None
    assert merged_journal(b"a\n", b"a\nb\n", b"c\n") is None


class Letters:
    """A commit is the letters of its branches. It fails if it holds all of one of the `bad` sets."""

    def __init__(self, bad=(), conflicts=()):
        self.bad, self.conflicts, self.runs = bad, conflicts, 0

    def merge(self, onto, branch):
        return Failure("conflict") if any(set(pair) <= set(onto + branch) for pair in self.conflicts) else onto + branch

    def test(self, commit, branches):
        self.runs += 1
        return Failure("red") if any(set(each) <= set(commit) for each in self.bad) else None

    def same_tests(self, one, other):
        return True


@pytest.mark.parametrize(
    ("merger", "left_out", "most_runs"),
    [
        (Letters(), "", 1),
        (Letters(["a"]), "a", 7),
        (Letters(["x"]), "x", 6),
        (Letters(["cq", "f"]), "fq", 13),
        (Letters([""]), "abcdefghijklmnopqrstuvwx", 6),
        # The one that it conflicts with is left out, so it lands after all.
        (Letters(["b"], ["bk"]), "b", 7),
        (Letters([], ["bk"]), "k", 1),
    ],
)
def test_of_24_branches_the_good_ones_land_in_few_runs(merger, left_out, most_runs):
    branches = "abcdefghijklmnopqrstuvwx"
    found = search(merger, "", "main", list(branches))
    assert "".join(sorted(each for each, _ in found.left_out)) == left_out
    assert (sorted(found.commit), merger.runs <= most_runs) == (sorted(set(branches) - set(left_out)), True)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            '[repository."~/shop"]\nverfy = "x"\n',
            ":2: repository.~/shop.verfy: there is no such setting; did you mean verify?",
        ),
        ('[repository."~/shop"]\nlinks = ["../x"]\n', "it should be a path inside the repository"),
        ('[repository]\nverify = "x"\n', 'such as [repository."~/code/shop"]'),
        ("[verify]\njobs = 0\n", "verify.jobs"),
    ],
)
def test_a_wrong_setting_is_named(repo, text, said):
    write_settings(text)
    result = repo.cockpit("status")
    assert (result.code, said in result.err) == (2, True), result.err
