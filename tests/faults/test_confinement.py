"""Nothing in a repository runs a command, makes us write outside it, or drives the terminal.

Each trap would leave a file in `outside`, which is in the test's own folder.
"""

import json
import os
import re
import subprocess
import threading

import pytest

from harness_cockpit.cockpit.workspace.git import GitError, commit_only
from harness_cockpit.cockpit.workspace.notices import notification_sequence
from harness_cockpit.models.history.events import TimeSource
from support import policy
from support.freeharness import SDD, TASKS, block, dispatch, hand_off, handoff, report_path
from support.repo import COCKPIT, Repo
from support.transcripts import Transcript

COMMAND_KEYS = [
    *("core.fsmonitor", "core.pager", "core.editor", "core.sshCommand", "core.askPass", "core.alternateRefsCommand"),
    *("pager.log", "pager.diff", "diff.external", "diff.x.command", "diff.x.textconv", "merge.x.driver"),
    *("filter.x.clean", "filter.x.smudge", "filter.x.process", "gpg.program", "gpg.ssh.program", "credential.helper"),
]
SWITCHES = {
    **dict.fromkeys(("log.showSignature", "log.mailmap", "filter.x.required", "diff.x.cachetextconv"), "true"),
    "format.pretty": "%G?",
    "log.diffMerges": "remerge",
    "diff.submodule": "diff",
}
HOOKS = ("pre-commit", "commit-msg", "post-commit", "post-index-change", "reference-transaction", "pre-auto-gc")
RULE = ("--finding", "f", "--cost", "c", "--outcome", "scope", "--decision", "d")


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    return tmp_path / "outside"


@pytest.fixture
def trap(tmp_path, outside):
    script = tmp_path / "trap"
    script.write_text(f'#!/bin/sh\necho "$0 $*" >> {outside}/ran\nexit 1\n')
    script.chmod(0o755)
    return script


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def sign_head(repo):
    """Only a commit that seems signed makes git call gpg."""
    signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n x\n -----END PGP SIGNATURE-----\n\n"
    signed = repo.git("cat-file", "commit", "HEAD").replace("\n\n", signature, 1)
    hashing = ["git", "hash-object", "-w", "-t", "commit", "--stdin"]
    repo.git("update-ref", "HEAD", subprocess.check_output(hashing, input=signed, text=True).strip())


def set_hooks(repo, trap):
    (repo.root / ".git/hooks").mkdir(exist_ok=True)
    for hook in HOOKS:
        (repo.root / ".git/hooks" / hook).symlink_to(trap)


def test_no_reading_of_any_harness_runs_what_git_is_configured_to(demo, tmp_path, trap, outside):
    demo.commit()
    demo.git("worktree", "add", "-q", "--detach", str(tmp_path / "side"))
    hand_off(Repo(tmp_path / "side", None), "7.7")
    sign_head(demo)
    set_hooks(demo, trap)
    demo.write(".git/info/attributes", "* diff=x filter=x merge=x\n")
    demo.write(".mailmap", "Other <lead@example.invalid>\n")
    demo.git("config", "include.path", "more")
    for key, value in (dict.fromkeys(COMMAND_KEYS, str(trap)) | SWITCHES).items():
        demo.git("config", "--file", ".git/more", key, value)
    os.utime(demo.root / "README.md", (1, 1))
    events = demo.cockpit("log", "--json").json["events"]
    assert TimeSource.COMMIT in {event["time_from"] for event in events}
    assert ["git" in str(root["cannot_check"]) for root in demo.status()["roots"]] == [False, False]
    for command in (
        *(f"diff {item}" for item in ("checkout/1.3", "search-v2", "vouchers/1", "auto")),
        *("scope search-v2 final", "promote search-v2 --to quick --dry-run", "policy risk --base HEAD~3"),
        *("policy revision", "policy imports shop", "draft-brief checkout --task 2.5 --dry-run"),
    ):
        result = demo.cockpit(*command.split())
        assert result.code < 2 and result.out, (command, result.err)
    assert contents(outside) == {}
    subprocess.run(["git", "log", "-1"], capture_output=True)
    assert contents(outside), "plain git falls into the trap"


def test_a_commit_runs_the_users_hooks_and_neither_runs_nor_skips_the_repositorys_checks(
    repo, trap, outside, empty_home
):
    set_hooks(repo, trap)
    with pytest.raises(GitError, match="own pre-commit hook"):
        commit_only([repo.write("a", "0")], "unchecked")
    for check in ("pre-commit", "commit-msg"):
        (repo.root / ".git/hooks" / check).unlink()
    repo.git("config", "core.fsmonitor", str(trap))
    commit_only([repo.write("a", "1")], "first")
    repo.git("config", "core.hooksPath", ".git/hooks")
    commit_only([repo.write("a", "2")], "second")
    assert contents(outside) == {}
    (empty_home / "pre-commit").symlink_to(trap)
    (empty_home / ".gitconfig").write_text("[core]\nhooksPath = ~/\n")
    with pytest.raises(GitError):
        commit_only([repo.write("a", "3")], "third")
    assert (outside / "ran").read_text().split() == [str(empty_home / "pre-commit")]


@pytest.mark.parametrize("key", ["filter.x.clean", "gpg.program", "gpg.ssh.defaultKeyCommand"])
def test_a_commit_that_needs_a_command_of_the_repositorys_is_left_to_the_user(repo, trap, outside, key):
    head = repo.head()
    repo.write(".gitattributes", "a filter=x\n")
    repo.git("config", "commit.gpgSign", str(key.startswith("gpg")))
    repo.git("config", key, str(trap))
    with pytest.raises(GitError, match=f"own {key.lower()}"):
        commit_only([repo.write("a", "secret")], "ours")
    assert (contents(outside), repo.head(), repo.git("ls-files")) == ({}, head, "README.md\n")


@pytest.mark.parametrize("base", ["--output={}/x", "$(touch {}/x)", "HEAD --output={}/x", "HEAD;touch {}/x"])
def test_a_base_is_only_ever_a_revision(repo, outside, base):
    hand_off(repo, base=base.format(outside))
    repo.status()
    for command in (["diff", "1.1"], ["handoff", report_path(), f"--base={base.format(outside)}"]):
        repo.cockpit(*command)
    assert contents(outside) == {}


@pytest.mark.parametrize("report", ["../outside/r.md", "{}/r.md", "link/r.md"])
def test_a_report_header_leads_no_decision_outside(repo, outside, report):
    (repo.root / "link").symlink_to(outside)
    (outside / "r.md").write_text(handoff())
    before = contents(outside)
    hand_off(repo, Report=report.format(outside))
    repo.cockpit("evaluate", "1.1", "--return", "--reason", "no", "--yes")
    assert contents(outside) == before


PROJECTS = ".oat/projects/shared"
LINKED = {
    f"{SDD}/2.4.review.md": ["rule", "2.4", *RULE],
    SDD: ["draft-brief", "checkout", "--task", "2.5"],
    f"{PROJECTS}/search-v2": ["promote", "search-v2", "--to", "quick"],
    f"{PROJECTS}/accounts/implementation.md": ["anchor", "accounts", "--phase", "p03", "--base"],
    ".superpowers": ["rule", "vouchers/3", *RULE],
    "Harness/tasks/auto": ["loop", "stop"],
    ".claude/agents": ["policy", "render"],
    ".codex/agents/implementer.toml": ["policy", "render"],
}


def test_no_action_of_any_harness_follows_a_link_out(demo, outside, monkeypatch):
    monkeypatch.setenv("OAT_PROJECTS_ROOT", PROJECTS)
    for path, command in LINKED.items():
        inside = demo.root / path
        moved = inside.rename(outside / inside.name)
        inside.symlink_to(moved)
        before, result = (contents(outside), demo.files()), demo.cockpit(*command)
        assert (result.code, "outside the repository" in result.err) == (1, True), (path, result.err)
        assert (contents(outside), demo.files()) == before
        inside.unlink()
        moved.rename(inside)
    (demo.root / "Harness/tasks/auto/STOP").symlink_to(outside / "STOP")
    assert (demo.cockpit("loop", "stop").code, contents(outside)) == (1, {})


def test_the_name_of_the_half_made_copy_is_no_way_out(repo, outside):
    dispatch(repo)
    repo.append(TASKS, "- [ ] 1.2 More work\n")
    (repo.root / SDD / ".1.2.brief.md.cockpit-new").symlink_to(outside / "x")
    assert (repo.cockpit("draft-brief", "checkout", "--task", "1.2").code, contents(outside)) == (0, {})


def test_recover_follows_no_linked_folder_out(repo, outside):
    worker = Transcript.lead(repo.root).dispatch("impl-1_1")
    worker.say(handoff())
    (repo.root / ".freeharness").symlink_to(outside)
    result = repo.cockpit("recover", worker.path, report_path())
    assert (result.code, "outside the repository" in result.err, contents(outside)) == (1, True, {})


def test_evidence_stays_inside_whatever_its_task_or_its_folder(repo, outside):
    policy.adopt(repo)
    policy.add_agents(repo)

    def record(task):
        return policy.piped(repo, policy.verdict(repo, task_id=task), "verdict", "-", "--record")

    assert [record(task).code for task in ("../../../outside", str(outside))] == [1, 1]
    (repo.root / ".harness/evidence").symlink_to(outside)
    assert ("outside the repository" in record("T-1").err, contents(outside)) == (True, {})


def test_a_cases_id_names_no_file(repo, outside):
    case = "../" * 20 + f"{outside}/x"
    graders = [{"type": "regex", "expected": "done"}]
    repo.write("cases.yaml", json.dumps({"cases": [{"id": case, "input": "Go.", "graders": graders}]}))
    repo.write("run.jsonl", json.dumps({"type": "assistant", "message": {"content": "done"}}) + "\n")
    repo.cockpit("evals", "grade", "cases.yaml", case, "run.jsonl")
    assert contents(outside) == {}


DRIVING = "\x1b]2;owned\x07\x1b[2J\x9b2J\x1bP+q\x1b\\\x08\u202e"
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


def test_no_command_prints_an_agents_control_characters(repo):
    hand_off(repo, title=f"Title{DRIVING}", verify="`cat src/a.py; false`")
    repo.write("src/a.py", f"Output{DRIVING}\n")
    repo.write(f"Stray{DRIVING}", "")
    repo.write(report_path(), f"```json\n{json.dumps(block(status='blocked', blocked_reason=f'Why{DRIVING}'))}\n```\n")
    repo.git("config", "user.name", f"Name{DRIVING}")
    with subprocess.Popen([COCKPIT, "watch"], stdout=subprocess.PIPE, text=True) as watch:
        limit = threading.Timer(30, watch.kill)
        limit.start()
        printed = [next(line for line in watch.stdout if "Why" in line)]
        limit.cancel()
        watch.kill()
    for command, shown in {
        "verify 1.1 --yes": "Output",
        "evaluate 1.1 --return --reason no --yes": "Output",
        "status": "Title",
        "diff 1.1": "Stray",
        "log": "Name",
        "log --markdown": "Why",
        "log --json": "Why",
    }.items():
        result = repo.cockpit(*command.split())
        printed.append(result.out + result.err)
        assert shown in printed[-1], command
    assert [text for text in printed if CONTROL.search(text)] == []


def test_a_notification_holds_no_control_character_but_its_own(monkeypatch):
    monkeypatch.delenv("TMUX", raising=False)
    assert CONTROL.findall(notification_sequence(DRIVING, DRIVING)) == ["\x1b", "\x07"]
