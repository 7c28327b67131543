from dataclasses import replace

import pytest

from harness_cockpit.cockpit.harnesses.freeharness.recover import Recover, recover_command
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.models.errors import BadInput, Refused
from harness_cockpit.models.forms import YES
from support.freeharness import ACCEPTED, dispatch, handoff, report_path
from support.transcripts import Transcript, spawn

OLD, NEW, REPORT = handoff(["old.py"], "0.9"), handoff(["new.py"]), report_path()


@pytest.fixture
def worker(repo):
    dispatch(repo)
    return Transcript.lead(repo.root).dispatch("impl-1_1")


def recover(worker, *options, report=REPORT):
    return recover_command.main([str(worker.path), str(report), *options], standalone_mode=False)


def log():
    return [(entry.key.id, entry.action) for entry in open_backend().readers[0].workspace.store.log()]


@pytest.mark.parametrize(
    ("tool", "field"), [("SendMessage", "message"), ("SendMessage", "content"), ("SubagentHandback", "message")]
)
def test_the_last_block_that_the_assistant_wrote_wins(repo, worker, capsys, tool, field):
    sent = spawn(tool, **{field: f"First:\n{OLD}Then:\n{NEW}Done."})
    worker.call(content=[sent, {"type": "text", "text": OLD}])
    worker.use("Write", OLD, content=OLD)
    worker.append(b"{torn\n")
    worker.say('Cut short:\n```json\n{"task":')
    assert recover(worker) == 0
    assert repo.read(REPORT) == f"{NEW}\nFirst:\n{OLD}Then:\n\nDone.\n"
    printed = capsys.readouterr()
    assert REPORT in printed.out
    assert "1 unreadable line" in printed.err
    assert log() == [("checkout/1.1", "recover")]


def test_a_valid_handoff_needs_force_and_no_other_byte_changes(repo, worker, capsys):
    def saved(block):
        return f"\ufeff# Café\n{block}{ACCEPTED}{OLD}end".replace("\n", "\r\n").encode()

    worker.say(f"{NEW}Prose.")
    file = repo.write(REPORT, saved(OLD))
    with pytest.raises(Refused, match=r"1\.1\.review\.md.*task 0\.9, status completed"):
        recover(worker)
    assert (recover(worker, "--force", "--dry-run"), file.read_bytes()) == (0, saved(OLD))
    assert (recover(worker, "--force"), file.read_bytes()) == (0, saved(NEW))
    assert "replaced the block of task 0.9, status completed" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("broken", "rest"),
    [
        ('```json\n{"task": "1.1"}\n```\n', ACCEPTED),
        ('```json\n{\n  "task": "1.1",\n', f"\nMy notes.\n{ACCEPTED}"),
        ('```json\n{\n  "task": "1.1",\n', "\nMy notes.\n```sh\nls\n```\nMore.\n"),
        ('```json\n{\n  "task": "1.1",\n', "\nMy notes.\n```\nls\n```\nMore.\n"),
        (OLD.removesuffix("```\n"), '"Quoted" notes.\n'),
    ],
)
def test_a_broken_block_is_replaced_and_the_text_after_it_stays(repo, worker, broken, rest):
    worker.say(NEW)
    repo.write(REPORT, (broken + rest).encode())
    assert (recover(worker), repo.read(REPORT)) == (0, NEW + rest)


def test_a_report_with_no_block_gets_one_at_its_head(repo, worker):
    worker.say(NEW)
    repo.write(REPORT, "Notes.\n")
    assert (recover(worker), repo.read(REPORT)) == (0, f"{NEW}\nNotes.\n")


def test_a_block_that_fails_the_schema_is_written_and_exits_1(repo, worker):
    worker.say(handoff(status="done"))
    assert (recover(worker), repo.read(REPORT)) == (1, handoff(status="done"))


def test_nothing_to_recover_and_unreadable_input(repo, worker):
    with pytest.raises(Refused, match=r"jsonl has no assistant line"):
        recover(worker)
    worker.say("Done.")
    with pytest.raises(Refused, match=r"jsonl has no complete fenced json block"):
        recover(worker)
    worker.path.unlink()
    with pytest.raises(BadInput, match="no such file"):
        recover(worker)
    assert not (repo.root / REPORT).exists()


def test_a_report_outside_any_repository(worker, tmp_path):
    worker.say(NEW)
    assert recover(worker, report="../new/folder/r.md") == 0
    assert (tmp_path / "new/folder/r.md").read_text() == NEW
    assert log() == [(str(tmp_path.resolve() / "new/folder/r.md"), "recover")]


def test_the_action_is_offered_once_the_worker_has_ended(repo, worker):
    backend, action = open_backend(), Recover()

    def task():
        return next(item for item in backend.read_board().items if action.concerns(item))

    worker.say(NEW, final=False)
    assert (action.is_due(task()), action.refusal(task()).code) == (False, "still-working")
    worker.say("Done.")
    assert action.is_due(task())
    request = backend.begin(action, task())
    assert str(worker.path) in [fact.text for fact in action.facts(request)]
    backend.carry_out(request.item.key, action.name, backend.plan(action, request))
    assert (repo.read(REPORT), action.is_due(task())) == (NEW, False)
    request = replace(request, known=backend.known(request.item.key))
    with pytest.raises(Refused, match="valid handoff"):
        backend.plan(action, request)
    assert "replaced" in backend.plan(action, replace(request, values={"force": YES})).summary
