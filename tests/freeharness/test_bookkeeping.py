import subprocess

import pytest

from support.freeharness import (
    ACCEPTED,
    AT_THE_CAP,
    RULING,
    SDD,
    TASKS,
    brief,
    brief_path,
    dispatch,
    hand_off,
    handoff,
    report_path,
    tick,
)
from support.repo import COCKPIT, codes
from support.transcripts import Transcript

ACCEPT = ("evaluate", "1.1", "--accept", "--reason", "fine", "--yes")
RULE = ("rule", "1.1", "--finding", "f", "--decision", "d", "--cost", "c", "--outcome", "scope")


def record_round(repo, addressed, still_open):
    return repo.cockpit("round", "checkout/1.1", "--addressed", addressed, "--open", still_open)


def state(repo):
    return repo.item("checkout/1.1")["state"]


def test_rounds_count_up_to_the_cap_and_no_further(repo):
    hand_off(repo, then=ACCEPTED)
    assert [record_round(repo, 0, 1).code for _ in range(6)] == [0, 0, 0, 0, 0, 1]
    assert (repo.read(report_path()).endswith("\nround 4/5: 0/1\n\nround 5/5: 0/1\n"), state(repo)) == (
        True,
        "needs-ruling",
    )
    assert record_round(repo, "-1", "x").code == 2


def test_two_processes_recording_a_round_at_once_lose_nothing(repo):
    hand_off(repo, then=ACCEPTED)
    command = [COCKPIT, "round", "1.1", "--open", "9", "--addressed"]
    writers = [subprocess.Popen([*command, str(n)], stderr=subprocess.DEVNULL) for n in range(4)]
    written = [n for n, writer in enumerate(writers) if writer.wait() == 0]
    lines = [line for line in repo.read(report_path()).splitlines() if line.startswith("round")]
    assert [line[6] for line in lines] == [str(number) for number in range(1, len(written) + 1)]
    assert written and sorted(int(line[-3]) for line in lines) == written


def test_from_handoff_to_done_changes_one_byte_of_the_task_list(repo):
    repo.write(TASKS, b"- [ ] 1.10 other\r\n  * [~] 1.1 Do the work\r\n- [ ] 1.1a more")
    hand_off(repo)
    assert [repo.cockpit("close", "1.1").code, repo.cockpit(*ACCEPT).code, repo.cockpit("close", "1.1").code] == [
        1,
        0,
        1,
    ]
    record_round(repo, 0, 0)
    assert repo.cockpit("close", "1.1").code == 0
    assert (repo.files()[TASKS], state(repo)) == (
        b"- [ ] 1.10 other\r\n  * [x] 1.1 Do the work\r\n- [ ] 1.1a more",
        "done",
    )


def test_a_ruled_batch_closes_all_its_members(repo):
    repo.write(TASKS, "- [ ] 1.1 a\n- [ ] 1.2 b\n- [ ] 1.3 c\n")
    hand_off(repo, then=AT_THE_CAP + RULING, Task="1.1, 1.3 (batch)")
    assert (repo.cockpit("close", "1.1").code, repo.read(TASKS)) == (0, "- [x] 1.1 a\n- [ ] 1.2 b\n- [x] 1.3 c\n")


def test_a_stale_evaluation_stops_the_close_until_the_new_content_is_accepted(repo):
    hand_off(repo)
    repo.cockpit(*ACCEPT)
    record_round(repo, 0, 0)
    repo.write("src/a.py", "slipped in\n")
    assert "evaluation-stale" in repo.cockpit("close", "1.1").err
    repo.cockpit(*ACCEPT)
    assert (state(repo), repo.cockpit("close", "1.1").code) == ("approved", 0)


def test_verify_decides_nothing_compares_counts_and_expires(repo):
    hand_off(repo, verify="`echo 9 passed, 2 failed`")
    before, result = repo.files(), repo.cockpit("verify", "1.1", "--yes")
    assert (result.code, repo.files(), codes(repo.item("checkout/1.1"), "warning")) == (1, before, [])
    assert any("9 passed, 2 failed" in line and "claimed: 12 passed" in line for line in result.out.splitlines())
    repo.write("src/a.py", "changed\n")
    assert codes(repo.item("checkout/1.1"), "warning") == ["evaluation-stale"]


def test_the_fix_after_a_return_is_not_a_stale_verdict(repo):
    hand_off(repo)
    repo.cockpit("evaluate", "1.1", "--return", "--reason", "no", "--yes")
    repo.write("src/a.py", "fixed\n")
    repo.append(report_path(), "\n## Fix round 1\n")
    assert repo.item("checkout/1.1")["needs_you"] == "waiting for an evaluation"


def test_undo_goes_back_one_action_at_a_time_to_the_same_bytes(repo):
    hand_off(repo, then="no final newline")
    states = [repo.files()]
    for command in (ACCEPT, ("round", "1.1", "--addressed=0", "--open=0"), ("close", "1.1")):
        repo.cockpit(*command)
        states.append(repo.files())
    assert "+- [ ] 1.1" in repo.cockpit("undo", "--dry-run").out
    for earlier in reversed(states[:-1]):
        assert (repo.cockpit("undo").code, repo.files()) == (0, earlier)
    assert "no action to undo" in repo.cockpit("undo").err
    log = repo.cockpit("log", "--json", "--since", "1h").json["entries"]
    assert [(e["action"], e["outcome"]) for e in log] == [(a, "undone") for a in ("evaluate", "round", "close")] + [
        ("undo", "done")
    ] * 3


def test_undo_keeps_what_others_wrote_since_and_refuses_if_its_own_text_changed(repo):
    hand_off(repo, then=AT_THE_CAP)
    before = repo.read(report_path())
    repo.cockpit(*RULE)
    ruled = repo.read(report_path())
    repo.write(report_path(), ruled.replace("Decision: d", "Decision: other"))
    assert "no longer as it was written" in repo.cockpit("undo").err
    repo.write(report_path(), f"above\n{ruled}below\n")
    assert (repo.cockpit("undo").code, repo.read(report_path())) == (0, f"above\n{before}below\n")


def test_overwritten_decisions_are_noticed_and_put_back(repo):
    hand_off(repo)
    theirs = repo.read(report_path())
    repo.cockpit(*ACCEPT)
    repo.cockpit(*RULE)
    assert repo.cockpit("restore", "1.1").code == 1
    ours = repo.read(report_path())
    repo.write(report_path(), theirs)
    assert "overwritten" in repo.item("checkout/1.1")["needs_you"]
    assert (repo.cockpit("restore", "1.1").code, repo.read(report_path())) == (0, ours)
    assert codes(repo.item("checkout/1.1"), "error") == []


def test_a_decision_that_was_undone_or_made_anew_is_not_missed(repo):
    hand_off(repo)
    repo.cockpit(*ACCEPT)
    repo.cockpit("undo")
    assert codes(repo.item("checkout/1.1"), "error") == []
    repo.cockpit(*ACCEPT)
    repo.write(report_path(), handoff(concerns=["rewritten"]))
    repo.cockpit(*ACCEPT)
    assert codes(repo.item("checkout/1.1"), "error") == []


def test_ready_to_dispatch_follows_depends_and_the_scopes_in_flight(repo):
    hand_off(repo, then=ACCEPTED + "round 1/5: 0/0\n")
    dispatch(repo, "1.2", scope=["web/"], depends="1.1")
    dispatch(repo, "1.3", scope=["src/b.py"])
    dispatch(repo, "1.4", scope=["lib/"])
    dispatch(repo, "1.5", scope=["doc/"])
    Transcript.lead(repo.root).dispatch("impl-1_5").call(cache_read=1)
    waits = [repo.item(f"checkout/1.{number}")["detail"]["waits_for"] for number in (2, 3, 4, 5)]
    assert waits == [["depends on 1.1"], ["shares src/b.py with 1.1"], [], None]
    tick(repo)
    assert repo.item("checkout")["detail"]["ready"] == ["checkout/1.2", "checkout/1.3", "checkout/1.4"]


def test_a_drafted_brief_has_its_base_and_lacks_only_its_scope(repo):
    repo.write(TASKS, "- [x] 1.0 Done\n- [ ] 1.1 Add `tax()`. It rounds.\n  Verify: `pytest -q`\n- [ ] 1.2 Next\n")
    assert [repo.cockpit("draft-brief", "checkout", "--task", task).code for task in ("1.1", "1.1", "1.0", "../x")] == [
        0,
        1,
        1,
        2,
    ]
    item = repo.item("checkout/1.1")
    assert (item["title"], item["detail"]["base"], codes(item)) == ("Add tax()", repo.head(), ["brief-scope"])
    assert "## Task\nAdd `tax()`. It rounds.\nVerify: `pytest -q`\n\n" in repo.read(brief_path())
    assert "## Verify\n- `pytest -q`\n" in repo.read(brief_path())


def test_briefs_are_checked_together_and_an_overlap_names_a_shared_path(repo):
    dispatch(repo, "1.1", scope=["src/*.py"])
    dispatch(repo, "1.2", scope=["web/"])
    passing = repo.cockpit("briefs", SDD, brief_path())
    assert (passing.code, passing.out[:11], passing.out.count("\n")) == (0, "OK 2 briefs", 1)
    dispatch(repo, "1.2", scope=["src/a*"], depends="1.1", Tier="huge")
    repo.write(brief_path("again"), brief(scope=["lib/"]))
    failing = repo.cockpit("briefs", ".freeharness")
    assert (failing.code, sorted(line.split()[1] for line in failing.out.splitlines())) == (
        1,
        ["brief-duplicate", "brief-tier", "scope-overlap"],
    )
    assert "src/a.py" in failing.out
    assert [repo.cockpit("briefs", path).code for path in ("openspec", "missing.md")] == [2, 2]


@pytest.mark.parametrize(
    ("name", "valid", "code"),
    [
        ("impl-2_1", "impl-2_1", 0),
        ("impl-2.1", "impl-2_1", 1),
        ("fix é/1", "fix___1", 1),
        ("_a", "a", 1),
        ("x" * 65, "x" * 64, 1),
    ],
)
def test_dispatch_names(repo, name, valid, code):
    result = repo.cockpit("name", name)
    assert (result.out, result.code) == (f"{valid}\n", code)


@pytest.mark.parametrize(
    "hide", [lambda text: "", lambda text: f"\n~~~~\n{text}~~~~\n", lambda text: f"\n<!--\n{text}-->\n"]
)
def test_a_return_that_was_removed_or_hidden_stops_the_close(repo, hide):
    hand_off(repo)
    repo.cockpit(*ACCEPT)
    record_round(repo, 0, 0)
    approved = repo.read(report_path())
    repo.cockpit("evaluate", "1.1", "--return", "--reason", "on second thoughts", "--yes")
    repo.write(report_path(), approved + hide(repo.read(report_path()).removeprefix(approved)))
    assert (state(repo), "overwritten" in repo.cockpit("close", "1.1").err) == ("approved", True)


def test_an_edit_inside_a_nested_repository_expires_the_verdict(repo):
    hand_off(repo, files=["src/lib/x.py"])
    repo.git("init", "-q", "src/lib")
    repo.write(report_path(), handoff(["src/lib"]))
    assert repo.cockpit(*ACCEPT).code == 0
    repo.write("src/lib/x.py", "changed\n")
    assert codes(repo.item("checkout/1.1"), "warning") == ["evaluation-stale"]


def test_an_acceptance_that_reverses_the_leads_return_and_a_weakened_verify_are_flagged(repo):
    hand_off(repo, verify="`false`")
    repo.cockpit("evaluate", "1.1", "--return", "--reason", "no", "--yes")
    dispatch(repo, verify="`true`")
    repo.append(report_path(), ACCEPTED)
    assert codes(repo.item("checkout/1.1"), "warning") == ["verdict-reversed", "verify-changed"]
    assert "Verify lost a command" in repo.cockpit(*ACCEPT).err
    assert codes(repo.item("checkout/1.1"), "warning") == ["verify-changed"]


def test_a_round_whose_counts_do_not_add_up_says_so(repo):
    hand_off(repo, then=ACCEPTED + "round 1/5: 0/2\n")
    assert ["does not fit" in record_round(repo, *counts).err for counts in ((1, 3), (0, 0))] == [False, True]
