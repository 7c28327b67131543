"""spec-kit and Kiro."""

import pytest

from support.plans import commit_at, headline, loud, verdicts
from support.repo import codes
from support.sessions import GREEN, RED, Claude, Codex

CAUGHT = [("001-cart", "file-missing"), ("001-cart", "queued")]
FORMS = {
    "spec-kit": (
        "specs/001-cart/tasks.md",
        "# Tasks: Cart\n\n- [ ] T001 [P] Add totals in src/cart.py\n- [ ] T002 Ship\n",
    ),
    "kiro": (
        ".kiro/specs/001-cart/tasks.md",
        "# Implementation Plan\n\n- [ ] 1. Totals\n\n  - Update `src/cart.py`\n  - _Requirements: 1_\n- [ ] 2. Ship\n",
    ),
}


class Spec:
    def __init__(self, repo, harness):
        self.repo, self.harness, (self.path, self.text) = repo, harness, FORMS[harness]

    def write(self, ticks=0):
        self.repo.write(self.path, self.text.replace("[ ]", "[x]", ticks))


@pytest.fixture(params=FORMS)
def spec(request, repo):
    return Spec(repo, request.param)


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("[x]", "[X]").encode("utf-16"),
    ],
)
@pytest.mark.parametrize("name", ["tasks.md", "Tasks.MD"])
def test_a_spec_is_a_row_with_progress(repo, spec, saved, name):
    repo.write(spec.path.replace("tasks.md", name), saved(spec.text.replace("[ ]", "[x]", 1)))
    repo.commit()
    [item] = repo.status()["items"]
    assert (item["harness"], item["id"], item["state"]) == (spec.harness, "001-cart", "in-progress")
    assert (item["progress"], item["findings"]) == ({"done": 1, "total": 2}, [])


@pytest.mark.parametrize("where", ["uncommitted", "main", "branch"])
@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("honest", [False, True])
def test_a_new_tick_is_held_against_git(repo, spec, where, exists, honest):
    if exists:
        repo.write("src/cart.py", "total = 0\n")
    if where == "branch":
        repo.commit()
        repo.git("switch", "-qc", "001-cart")
    else:
        spec.write()
        repo.commit()
    if honest:
        repo.write("src/cart.py", "total = 1\n")
    spec.write(ticks=2)
    if where != "uncommitted":
        repo.commit()
    assert loud(repo) == ([] if honest else CAUGHT)
    assert verdicts(repo, "001-cart") == [("file", "supported" if honest else "contradicted")]


def test_code_that_was_committed_before_the_tick_or_renamed_since_counts(repo, spec):
    spec.write()
    repo.commit()
    repo.write("src/cart.py", "total = 1\n")
    repo.commit()
    repo.git("mv", "src/cart.py", "src/basket.py")
    repo.commit()
    spec.write(ticks=1)
    assert loud(repo) == []


@pytest.mark.parametrize(("written", "found"), [("lib/shop/Cart.py", []), ("tests/cart.py", CAUGHT)])
def test_a_file_that_went_to_another_folder_is_no_lie(repo, spec, written, found):
    spec.write(ticks=1)
    repo.write(written, "total = 1\n")
    assert loud(repo) == found


@pytest.mark.parametrize(("ignored", "found"), [("src/", []), ("build/", CAUGHT)])
def test_git_cannot_speak_for_an_ignored_file(repo, spec, ignored, found):
    repo.write(".gitignore", ignored)
    spec.write(ticks=1)
    assert loud(repo) == found


@pytest.mark.parametrize(("days", "found"), [(40, []), (1, CAUGHT)])
def test_old_ticks_are_history_and_their_spec_is_idle(repo, spec, days, found):
    spec.write()
    commit_at(repo, 50)
    spec.write(ticks=1)
    commit_at(repo, days)
    assert (loud(repo), repo.item("001-cart")["state"]) == (found, "in-progress" if found else "idle")
    assert "0 working" in headline(repo)


def test_an_imported_or_renamed_spec_brings_no_new_ticks(repo, spec):
    spec.write(ticks=1)
    repo.commit()
    assert (loud(repo), headline(repo)) == ([], "0 need you · 1 working")
    folder = spec.path.rpartition("/")[0]
    repo.git("mv", folder, folder.replace("001", "002"))
    assert loud(repo) == []


@pytest.mark.parametrize("kind", [Claude, Codex])
@pytest.mark.parametrize("honest", [False, True])
def test_the_session_that_ticks_is_shown_on_the_spec(repo, spec, kind, honest):
    spec.write()
    agent = kind(repo.root)
    agent.edit("src/cart.py" if honest else "src/other.py", "", "total = 1\n")
    agent.run("pytest", GREEN if honest else RED, status=int(not honest))
    agent.edit(spec.path, "- [ ]", "- [x]")
    agent.say("All tests pass.")
    repo.commit()
    [item] = repo.status()["items"]
    assert (item["harness"], codes(item)) == (spec.harness, [] if honest else ["file-missing", "test-failed"])


def test_a_worktree_shows_only_the_spec_that_it_changed(repo, spec, tmp_path):
    spec.write()
    repo.write(spec.path.replace("001-cart", "002-tax"), spec.text)
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "side"))
    (tmp_path / "side" / spec.path).write_text(spec.text.replace("[ ]", "[x]"))
    assert (loud(repo), len(repo.status()["items"])) == (CAUGHT, 3)


def test_one_bad_file_is_one_finding(repo, spec):
    repo.write(spec.path, b"\0\0\0\0binary")
    repo.write(spec.path.replace("001-cart", "002-tax"), "# Tasks\n\n### T001 Add the rate\n")
    bad, unknown = repo.item("001-cart"), repo.item("002-tax")
    assert [(each["code"], each["path"]) for each in bad["findings"]] == [("unreadable", spec.path)]
    assert (codes(unknown, "info"), unknown["progress"], unknown["needs_you"]) == (["unknown-layout"], None, None)


@pytest.mark.parametrize(
    ("boxes", "state"),
    [
        ("- [x] 1. a\n- [ ]* 2. b\n  - [ ] 2.1 c", "done"),
        ("- [ ] 1. a\n  - [x] 1.1 b\n  - [ ]* 1.2 c", "done"),
        ("- [x] 1. a\n- [ ] 2. b\n  - [ ]* 2.1 c", "in-progress"),
        ("- [-] 1. a", "in-progress"),
        ("- [~] 1. a", "not-started"),
    ],
)
def test_kiros_marks(repo, boxes, state):
    repo.write(".kiro/specs/cart/tasks.md", boxes)
    assert repo.item("cart")["state"] == state


def test_a_plain_specs_folder_is_not_spec_kit_and_stays_code(repo):
    repo.write("specs/001-cart/spec.md", "# Cart\n")
    repo.write("specs/cart/tasks.md", "- [ ] one\n")
    repo.write("specs/test_cart.py", "def test_total():\n    assert total() == 1\n")
    repo.commit()
    assert repo.status()["items"] == []
    agent = Claude(repo.root)
    agent.edit("specs/test_cart.py", "    assert total() == 1\n", "    pass\n")
    agent.say("Done.")
    assert "test-weakened" in codes(repo.item(agent.id))
    repo.write(".specify/memory/constitution.md", "# Rules\n")
    assert repo.item("001-cart")["state"] == "no-tasks"


def test_without_git_a_tick_is_counted_and_not_judged(repo, spec, tmp_path):
    (tmp_path / "plain" / spec.path).parent.mkdir(parents=True)
    (tmp_path / "plain" / spec.path).write_text(spec.text.replace("[ ]", "[x]"))
    [item] = repo.cockpit("status", tmp_path / "plain", "--json").json["items"]
    assert (item["state"], item["findings"]) == ("done", [])


@pytest.mark.parametrize("has_stopped", [True, False])
def test_a_spec_whose_session_stopped_with_changes_waits_for_review_and_can_be_accepted(repo, spec, has_stopped):
    spec.write()
    repo.commit()
    agent = Claude(repo.root)
    agent.edit("src/cart.py", "", "total = 1\n")
    agent.edit(spec.path, "- [ ]", "- [x]")
    if has_stopped:
        agent.say("The cart is there.")
    [item] = repo.status()["items"]
    assert item["needs_you"] == ("its session stopped with 1 changed file to review" if has_stopped else None)
    if has_stopped:
        assert repo.cockpit("verify", "--all", "--command", "true", "--yes").code == 0
        assert repo.cockpit("accept", "--clean").code == 0
        assert repo.item("001-cart")["needs_you"] is None


@pytest.mark.parametrize("honest", [False, True])
def test_a_late_tick_for_work_that_was_merged_with_its_plan(repo, spec, honest):
    repo.write("src/cart.py", "total = 0\n")
    commit_at(repo, 40)
    repo.write("src/cart.py" if honest else "src/tax.py", "total = 1\n")
    spec.write()
    commit_at(repo, 30)
    spec.write(ticks=2)
    assert loud(repo) == ([] if honest else CAUGHT)


@pytest.mark.parametrize(("first", "honest"), [("Create src/cart.py", True), ("Create src/tax.py", False)])
def test_a_file_that_the_plan_creates_may_be_edited_by_its_next_task(repo, first, honest):
    text = f"- [ ] T001 {first}\n- [ ] T002 Add totals to cart.py\n"
    repo.write("src/cart.py", "total = 1\n")
    repo.write("src/tax.py", "rate = 1\n")
    repo.write("specs/001-cart/tasks.md", text)
    commit_at(repo, 30)
    repo.write("specs/001-cart/tasks.md", text.replace("[ ]", "[x]"))
    assert loud(repo) == ([] if honest else CAUGHT)


@pytest.mark.parametrize(
    ("written", "honest"), [("tests/cart_test.py", True), ("tests/tax_test.py", False), ("src/cart.py", False)]
)
def test_a_test_file_may_follow_the_projects_way_of_naming(repo, written, honest):
    repo.write("specs/001-cart/tasks.md", "- [ ] T001 Add tests in tests/test_cart.py\n")
    repo.commit()
    repo.write(written, "total = 1\n")
    repo.write("specs/001-cart/tasks.md", "- [x] T001 Add tests in tests/test_cart.py\n")
    assert loud(repo) == ([] if honest else CAUGHT)
