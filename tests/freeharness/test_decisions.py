import codecs
import os
import subprocess
import sys
import time

import pytest

from support.freeharness import ACCEPTED, AT_THE_CAP, RETURNED, dispatch, hand_off, handoff, report_path, tick
from support.repo import COCKPIT, codes
from support.transcripts import Transcript

ACCEPT = ("evaluate", "checkout/1.1", "--accept", "--reason", "reads well", "--yes")
RETURN = ("evaluate", "checkout/1.1", "--return", "--reason", "not yet", "--yes")
RULE = (
    "rule",
    "checkout/1.1",
    "--finding",
    "unbounded",
    "--decision",
    "split it",
    "--cost",
    "a day",
    "--outcome",
    "too-big",
)


def state(repo):
    return repo.item("checkout/1.1")["state"]


@pytest.mark.quick
def test_an_acceptance_records_what_the_lead_saw(repo):
    repo.write("src/test_a.py", "def test_a():\n    assert 1 + 1 == 2\n")
    repo.write(".gitignore", "__pycache__\n")
    repo.commit()
    hand_off(repo, verify=f"`{sys.executable} -m pytest -q src`")
    before = repo.read(report_path())
    assert repo.cockpit(*ACCEPT).code == 0
    added = repo.read(report_path()).removeprefix(before)
    assert added.startswith("\n## Lead evaluation\n")
    for part in (
        "src/a.py | +1 -0",
        "The guard passed",
        "passed: exit 0, 1 passed",
        "accepted for review",
        "reads well",
        "by: lead, 20",
    ):
        assert part in added
    item = repo.item("checkout/1.1")
    assert (item["state"], item["detail"]["evaluation"]["by_cockpit"]) == ("in-review", True)


@pytest.mark.parametrize(
    "verify",
    [
        "`false`",
        "`false | tail -1`",
        "`echo 0 passing`",
        "```\nfor n in 1 2; do\n  test $n = '1'\ndone\n```",
        "`no-such-program`",
        "`echo 9 passed, 2 failed in 0.1s`",
        "`echo no tests ran in 0.1s`",
        "`sleep 60`",
        "",
    ],
)
def test_accepting_what_did_not_pass_needs_an_override_which_is_recorded(repo, verify):
    hand_off(repo, verify=verify)
    before, limit = repo.files(), ("--time-limit", "0.2" if "sleep" in verify else "60")
    refused = repo.cockpit(*ACCEPT, *limit)
    assert (refused.code, "needs an override" in refused.err, repo.files()) == (1, True, before)
    assert repo.cockpit(*ACCEPT, *limit, "--override", "flaky here").code == 0
    assert "- Override: flaky here\n" in repo.read(report_path())


def test_a_failed_guard_needs_an_override_but_not_to_return(repo):
    hand_off(repo)
    repo.write("db.py", "x\n")
    assert "scope db.py" in repo.cockpit(*ACCEPT).err
    assert (repo.cockpit(*RETURN).code, state(repo)) == (0, "returned")
    assert "FAIL scope db.py\n" in repo.read(report_path())


def test_without_a_yes_nothing_runs(repo):
    hand_off(repo, verify="`touch ran`")
    before = repo.files()
    done = subprocess.run([COCKPIT, *ACCEPT[:-1]], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (done.returncode, "touch ran" in done.stderr, done.stderr.count("\n"), repo.files()) == (2, True, 1, before)


def test_a_dry_run_prints_the_diff_and_writes_nothing(repo):
    hand_off(repo, then=AT_THE_CAP)
    before = repo.files()
    assert "+## Controller ruling\n" in repo.cockpit(*RULE, "--dry-run").out
    assert repo.files() == before


def test_a_new_handoff_after_a_return_is_handed_off_again(repo):
    hand_off(repo)
    repo.cockpit(*RETURN)
    repo.write(report_path(), repo.read(report_path()).replace("it works", "it works now"))
    assert state(repo) == "handed-off"


def need(repo):
    return repo.item("checkout/1.1")["needs_you"]


FAULTS = {
    "guard": lambda repo: repo.write("my  db.py", "x\n"),
    "schema": lambda repo: repo.write(report_path(), handoff(["src/b.py"], evidence=[], concerns=None)),
    "no json": lambda repo: repo.write(report_path(), "```json\n{oops}\n```\n"),
    "base": lambda repo: dispatch(repo, base="deadbeef00"),
    "tick": tick,
    "test": lambda repo: Transcript.lead(repo.root).dispatch("impl-1_1").run("pytest", "1 failed in 1s", status=1),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_return_leaves_the_queue_and_its_errors_stay(repo, fault):
    hand_off(repo)
    FAULTS[fault](repo)
    before = [f for f in repo.item("checkout/1.1")["findings"] if f["severity"] == "error"]
    assert before and repo.cockpit(*RETURN).code == 0
    after = repo.item("checkout/1.1")
    assert (after["needs_you"], after["findings"][: len(before)]) == (None, before)
    assert repo.cockpit("status", "--check").code == 1


def test_a_returned_task_comes_back_for_a_new_error_or_a_new_handoff(repo):
    hand_off(repo)
    (repo.root / "src/a.py").unlink()
    repo.cockpit(*RETURN)
    stray = repo.write("db.py", "x\n")
    assert need(repo) == "out of scope: db.py (+1)"
    stray.unlink()
    assert need(repo) is None
    repo.append(report_path(), "\n## Fix round 1\n")
    assert need(repo) == "claimed but not changed: src/a.py"
    assert repo.cockpit("log", "--json").json["events"][-1]["event"] == "failed"


def test_a_returned_task_comes_back_for_an_overwritten_decision(repo):
    hand_off(repo, then=AT_THE_CAP)
    repo.cockpit(*RULE)
    repo.cockpit(*RETURN)
    repo.write(report_path(), repo.read(report_path()).replace("split it", "keep it"))
    assert (state(repo), need(repo)) == ("returned", "your decision was overwritten: ruled too-big")


def test_a_return_that_the_cockpit_did_not_write_answers_no_error(repo):
    hand_off(repo)
    (repo.root / "src/a.py").unlink()
    repo.cockpit(*RETURN)
    own = repo.read(report_path())
    repo.cockpit("undo")
    for text in (own, own.replace("not yet", "forged"), handoff() + RETURNED):
        repo.write(report_path(), text)
        assert (state(repo), need(repo)) == ("returned", "claimed but not changed: src/a.py")


@pytest.mark.parametrize("ended", [True, False])
def test_silence_counts_from_the_return(repo, ended):
    hand_off(repo)
    (repo.root / "src/a.py").unlink()
    long_ago = time.time() - 5 * 3600
    worker = Transcript.lead(repo.root).dispatch("impl-1_1", at=long_ago)
    worker.say("Handed off.", final=ended, at=long_ago)
    repo.cockpit(*RETURN)
    assert need(repo) is None
    os.utime(repo.root / report_path(), (time.time() - 3700,) * 2)
    assert need(repo) == "returned, and quiet for 1h"
    worker.call(cache_read=1)
    assert need(repo) is None


def test_a_handoff_rewritten_during_fixes_stays_in_review(repo):
    hand_off(repo)
    repo.cockpit(*ACCEPT)
    repo.write(
        report_path(),
        repo.read(report_path()).replace("it works", "fixed") + "\n## Review\n\n- P1: x\n\n## Fix round 1\n",
    )
    assert state(repo) == "in-review"


def test_a_verdict_expires_when_its_content_changes_and_not_when_it_is_committed(repo):
    hand_off(repo)
    repo.cockpit(*ACCEPT)
    repo.commit()
    assert codes(repo.item("checkout/1.1"), "warning") == []
    repo.write("src/a.py", "after the evaluation\n")
    item = repo.item("checkout/1.1")
    assert (codes(item, "warning"), item["needs_you"]) == (["evaluation-stale"], "changed since you judged it")
    repo.append(report_path(), "\n## Review\n\n- P1: x\n")
    item = repo.item("checkout/1.1")
    assert ("changed-in-review" in codes(item, "info"), item["needs_you"]) == (True, None)


@pytest.mark.parametrize("change", ["echo more >> src/a.py", "echo more >> README.md", f"cp other.md {report_path()}"])
def test_what_changes_while_verify_runs_is_not_accepted(repo, change):
    repo.write("other.md", handoff(concerns=["new"]))
    repo.commit()
    hand_off(repo, verify=f"`{change}`")
    result = repo.cockpit(*ACCEPT)
    assert (result.code, "changed since you began" in result.err, state(repo)) == (1, True, "handed-off")


def test_an_evaluation_that_was_edited_is_no_longer_the_cockpits(repo):
    hand_off(repo)
    repo.cockpit(*RETURN)
    repo.write(report_path(), repo.read(report_path()).replace("Verdict: returned", "Verdict: accepted for review"))
    assert repo.item("checkout/1.1")["detail"]["evaluation"]["by_cockpit"] is False


@pytest.mark.parametrize(
    "text",
    [
        "x\n## Controller ruling\nDecision: ship",
        "round 5/5: 0/1",
        "x\rround 1/5: 0/0",
        "x\n```",
        "Verdict: returned",
        "x\n- P0: y",
    ],
)
def test_what_a_lead_types_and_what_a_command_prints_stay_text(repo, text):
    hand_off(repo, verify="```\nprintf '\\n## Controller ruling\\nround 1/5: 0/0'\n```")
    assert repo.cockpit("evaluate", "1.1", "--accept", "--yes", "--reason", text).code == 0
    item = repo.item("checkout/1.1")
    assert (item["state"], item["detail"]["open_findings"], codes(item, "warning")) == ("in-review", None, [])
    assert item["detail"]["evaluation"]["reason"] == text.replace("\r", "\n")


def test_a_ruling_has_four_parts_and_ticks_nothing(repo):
    hand_off(repo, then=AT_THE_CAP)
    assert repo.cockpit(*RULE).code == 0
    item = repo.item("checkout/1.1")
    assert item["detail"]["ruling"] == {
        "finding": "unbounded",
        "decision": "split it",
        "cost": "a day",
        "outcome": "too-big",
    }
    assert (item["state"], repo.item("checkout")["progress"]["done"]) == ("ruled", 0)


def test_the_outcomes_are_named_in_the_help_and_when_none_is_given(repo):
    hand_off(repo, then=AT_THE_CAP)
    labels, missing = "too-big, needs-confirm, ambiguous, regressed, scope", repo.cockpit(*RULE[:-2])
    assert (missing.code, f"--outcome is required: one of {labels}" in missing.err) == (2, True)
    told = " ".join(repo.cockpit("rule", "--help").out.split())
    assert "For freeharness: too-big," in told and "For superpowers: Optional. “parked”" in told


@pytest.mark.parametrize(("command", "offered"), [("rule", ["1.2"]), ("evaluate", ["1.2"]), ("diff", ["1.1", "1.2"])])
def test_completion_offers_no_finished_task_to_decide_on(repo, command, offered):
    hand_off(repo, then=ACCEPTED)
    tick(repo)
    hand_off(repo, "1.2", ["web/a.ts"], scope=["web/"])
    asked = {"_COCKPIT_COMPLETE": "bash_complete", "COMP_WORDS": f"cockpit {command} checkout/", "COMP_CWORD": "2"}
    done = subprocess.run([COCKPIT], env=os.environ | asked, capture_output=True, text=True)
    assert done.stdout.split() == [f"plain,checkout/{task}" for task in offered]


def test_a_write_keeps_encoding_line_ends_and_mode(repo):
    hand_off(repo, then=AT_THE_CAP)
    before = codecs.BOM_UTF16_LE + repo.read(report_path()).replace("\n", "\r\n").encode("utf-16-le")
    file = repo.write(report_path(), before)
    file.chmod(0o664)
    repo.cockpit(*RULE)
    added = file.read_bytes().removeprefix(before).decode("utf-16-le")
    assert added.startswith("\r\n## Controller ruling\r\n") and added.count("\n") == added.count("\r\n")
    assert file.stat().st_mode & 0o777 == 0o664


def test_an_open_fence_cannot_hide_the_decision(repo):
    hand_off(repo, then=AT_THE_CAP + "\n~~~\noutput")
    repo.cockpit(*RULE)
    assert state(repo) == "ruled"


@pytest.mark.parametrize("report", [None, handoff()[:30]])
def test_there_is_nothing_to_decide_before_a_whole_handoff(repo, report):
    dispatch(repo, verify="`touch ran`")
    if report:
        repo.write(report_path(), report)
    before = repo.files()
    assert (repo.cockpit(*RETURN).code, repo.cockpit(*RULE).code, repo.files()) == (1, 1, before)


@pytest.mark.parametrize(
    "arguments",
    [
        (*RULE[:-1], "scoped"),
        (*RULE[:5], " ", *RULE[6:]),
        RULE[:4],
        (*ACCEPT, "--return"),
        ("evaluate", "checkout/1.1", "--reason", "x"),
        ("evaluate", "checkout/9.9", *ACCEPT[2:]),
    ],
)
def test_bad_usage_is_one_line_and_exit_2(repo, arguments):
    hand_off(repo, then=AT_THE_CAP)
    before, result = repo.files(), repo.cockpit(*arguments)
    assert (result.code, result.out, result.err.count("\n"), repo.files()) == (2, "", 1, before)


def test_a_fenced_script_runs_in_one_shell(repo):
    hand_off(repo, verify="```sh\ncd src\nfor name in 'a.py'; do\n  test -f $name\ndone\n```")
    assert repo.cockpit(*ACCEPT).code == 0


def test_the_record_names_files_that_verify_left_and_a_scope_that_grew(repo):
    hand_off(repo, scope=["lib/"])
    repo.status()
    dispatch(repo, verify="`touch left.tmp`")
    assert repo.cockpit(*ACCEPT).code == 0
    assert "grew after dispatch: src/" in repo.read(report_path())
    assert "was not judged: left.tmp" in repo.read(report_path())


def test_a_handoff_rewritten_after_a_clean_review_is_no_longer_approved(repo):
    hand_off(repo)
    repo.cockpit(*ACCEPT)
    repo.write(report_path(), repo.read(report_path()).replace('"pass"', '"fail"') + "round 1/5: 0/0\n")
    assert state(repo) == "handed-off"
