"""A SIGKILL after each system call of each kind of write."""

import itertools
import os
import shutil
import signal
import sys

import pytest

from harness_cockpit.cockpit.core.deciding.undo import carry_out_undo, last_actions, plan_undo
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.models.board import Key
from harness_cockpit.models.edits import Edit, Plan
from support.freeharness import SDD, hand_off
from support.repo import codes
from support.screen import cockpit

TASK, NOTES = "checkout/1.1", f"{SDD}/notes"
APPEND = Edit(path=f"{NOTES}/a", before=b"old\n", after=b"old\nand a decision\n")
REPLACE = Edit(path=f"{NOTES}/b", before=b"old\n", after=b"new\n")
GROW = Edit(path=f"{NOTES}/b", before=b"old\n", after=b"new, and longer\n")
SHRINK = Edit(path=f"{NOTES}/b", before=b"old\n", after=b"n\n")
CREATE = Edit(path=f"{NOTES}/sub/c", before=None, after=b"new\n")
DELETE = Edit(path=f"{NOTES}/d", before=b"old\n", after=None)
LINKED = Edit(path=f"{NOTES}/link", before=b"old\n", after=b"new\n")
KINDS = {
    "append": [APPEND],
    "replace": [REPLACE],
    "grow": [GROW],
    "shrink": [SHRINK],
    "create": [CREATE],
    "delete": [DELETE],
    "through a link": [LINKED],
    "several": [CREATE, APPEND, DELETE, REPLACE],
}
_CHANGING = {"open", "write", "pwrite", "ftruncate", "flush", "fsync", "mkdir", "replace", "unlink", "rmdir", "execute"}


class Bench:
    def __init__(self, repo):
        hand_off(repo)
        self.repo, self.backend, self.key = repo, open_backend(), Key(str(repo.root), "freeharness", "task", TASK)
        self.workspace = self.backend.readers[0].workspace
        self.backend.who(self.workspace)
        self.reset()

    def reset(self):
        shutil.rmtree(self.repo.root / NOTES, ignore_errors=True)
        for name in ("a", "b", "d", "real"):
            self.repo.write(f"{NOTES}/{name}", b"old\n")
        (self.repo.root / LINKED.path).symlink_to("real")
        with self.workspace.store.transaction(writing=True) as database:
            database.execute("DELETE FROM actions")
            database.execute("DELETE FROM edits")

    def write(self, *edits):
        self.backend.carry_out(self.key, "rule", Plan(summary="s", edits=edits))

    def undo(self):
        carry_out_undo(self.backend, plan_undo([self.workspace], last_actions([self.workspace])))

    def outcomes(self):
        return [entry.outcome for entry in self.workspace.store.log()]

    def errors(self):
        return codes(self.repo.item(TASK), "error")


@pytest.fixture
def bench(repo):
    return Bench(repo)


def killed(work, when):
    """Does the work in a child, which is killed once `when(name)` holds of a call that has just returned."""

    def watch(_frame, event, function):
        if event == "c_return" and when(function.__name__):
            os.kill(os.getpid(), signal.SIGKILL)

    if not (child := os.fork()):
        try:
            sys.setprofile(watch)
            work()
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return bool(code)


def at_step(step):
    steps = itertools.count()
    return lambda name: name in _CHANGING and next(steps) == step


@pytest.mark.parametrize("kind", KINDS)
def test_every_kill_leaves_all_or_nothing_or_a_finding_that_leads_to_either(bench, kind):
    repo, edits, seen = bench.repo, KINDS[kind], []
    before = repo.files()
    bench.write(*edits)
    after = repo.files()

    def kill(step):
        bench.reset()
        return killed(lambda: bench.write(*edits), at_step(step))

    for step in itertools.takewhile(kill, itertools.count()):
        if (state := (repo.files(), bench.outcomes())) in seen:
            continue
        seen.append(state)
        if state[0] in (before, after):
            assert bench.errors() == []
            assert bench.outcomes() in ([["done"]] if state[0] == after else [[], ["failed"]])
            continue
        assert bench.errors() == ["interrupted"]
        for command, files, outcome in (("finish", after, "done"), ("roll-back", before, "undone")):
            assert repo.cockpit(command, TASK).code == 0
            assert (repo.files(), bench.outcomes()) == (files, [outcome, "done"])
            kill(step)
    assert (before, ["started"]) in seen and (after, ["started"]) in seen


@pytest.mark.parametrize(("command", "content"), [("finish", APPEND.after), ("roll-back", APPEND.before)])
def test_half_an_append_does_not_pass_for_the_whole(bench, command, content):
    assert killed(lambda: bench.write(APPEND), lambda name: name == "fsync")
    os.truncate(bench.repo.root / APPEND.path, 9)  # as a kill inside the call, or a power cut, leaves it
    assert bench.errors() == ["interrupted"]
    assert bench.repo.cockpit("undo", "--json").json["reason"] == "interrupted"
    assert bench.repo.cockpit(command, TASK).code == 0
    assert (bench.repo.files()[APPEND.path], bench.errors()) == (content, [])


@pytest.mark.parametrize(("edit", "call"), [(GROW, "write"), (SHRINK, "pwrite")])
@pytest.mark.parametrize("command", ["finish", "roll-back"])
def test_what_an_agent_appends_to_a_half_written_file_is_kept(bench, edit, call, command):
    with (bench.repo.root / edit.path).open("ab", buffering=0) as agent:
        assert killed(lambda: bench.write(edit), lambda name: name == call)
        agent.write(b"before the repair\n")
        assert bench.errors() == ["interrupted"]
        assert bench.repo.cockpit(command, TASK).code == 0
        agent.write(b"after it\n")
    content = edit.after if command == "finish" else edit.before
    assert (bench.repo.files()[edit.path], bench.errors()) == (content + b"before the repair\nafter it\n", [])


@pytest.mark.parametrize("edit", [APPEND, REPLACE, GROW, SHRINK, LINKED])
@pytest.mark.parametrize("undone", [False, True])
def test_an_agent_that_holds_the_file_open_loses_nothing(bench, edit, undone):
    lines = [f"line {number}\n".encode() for number in range(20)]
    with (bench.repo.root / edit.path).open("ab", buffering=0) as agent:
        bench.write(edit)
        if undone:
            bench.undo()
        agent.writelines(lines)
    assert (bench.repo.root / edit.path).read_bytes() == (edit.before if undone else edit.after) + b"".join(lines)


@pytest.mark.parametrize(("edit", "call"), [(GROW, "tell"), (GROW, "write"), (SHRINK, "pwrite"), (REPLACE, "pwrite")])
def test_a_line_that_is_appended_in_the_middle_of_a_write_is_kept(bench, edit, call):
    lines = [b"the agent's\n"]

    def append_once(name):
        if name == call and lines:
            with (bench.repo.root / edit.path).open("ab") as agent:
                agent.write(lines.pop())

    assert not killed(lambda: bench.write(edit), append_once)
    assert bench.repo.files()[edit.path] == edit.after + b"the agent's\n"


def test_what_an_agent_adds_after_a_kill_does_not_pass_for_the_decision(bench):
    assert killed(lambda: bench.write(APPEND), lambda name: name == "tell")
    bench.repo.append(APPEND.path, "the agent goes on\n")
    assert (bench.errors(), bench.outcomes()) == ([], ["failed"])


def test_undo_straight_after_a_kill_takes_back_that_action_and_not_the_one_before(bench):
    bench.write(REPLACE)
    before = bench.repo.files()
    assert killed(lambda: bench.write(APPEND), lambda name: name == "fsync")
    assert (bench.repo.cockpit("undo").code, bench.repo.files()) == (0, before)


def test_an_undo_that_was_killed_after_its_write_still_counts(bench):
    bench.write(REPLACE)
    assert killed(bench.undo, lambda name: name == "pwrite")
    assert (bench.errors(), bench.outcomes()) == ([], ["undone", "done"])


@pytest.mark.parametrize(
    ("key", "verb", "edit", "other"), [("F", "writes", REPLACE, CREATE), ("B", "deletes", CREATE, REPLACE)]
)
async def test_the_form_after_a_kill_says_which_files_are_in_question(bench, key, verb, edit, other):
    assert killed(lambda: bench.write(CREATE, REPLACE), lambda _name: (bench.repo.root / CREATE.path).exists())
    async with cockpit(bench.repo.root, size=(80, 24)) as lead:
        await lead.sees("rule was interrupted")
        await lead.press(key)
        await lead.sees("once written", f"{verb:15}{edit.path}")
        assert f"{other.path} " not in lead.text
        await lead.confirm()
    assert bench.errors() == []
