import pytest

from harness_cockpit.cockpit.core.reading.boards import assemble
from harness_cockpit.cockpit.opening import open_backend
from support.freeharness import ACCEPTED, SDD, TASKS, dispatch, hand_off, tick
from support.screen import cockpit

pytestmark = pytest.mark.on_disk


def states(backend):
    return {
        item.key.id: item.state for item in assemble(backend.opened, backend.clock()).items if item.key.kind == "task"
    }


def test_a_pass_reads_only_the_folders_that_stirred_and_a_full_one_reads_all(repo):
    dispatch(repo)
    backend = open_backend()
    backend.readers[0].read_journals()
    hand_off(repo)
    assert not backend.readers[0].read_journals({repo.root / "openspec/changes"})
    assert states(backend) == {"checkout/1.1": "briefed"}
    assert backend.readers[0].read_journals({repo.root / SDD})
    repo.append(f"{SDD}/1.1.review.md", ACCEPTED)
    assert (backend.readers[0].read_journals(), states(backend)) == (True, {"checkout/1.1": "in-review"})


def finish(repo, tasks):
    base = repo.head()
    for number in range(1, tasks + 1):
        hand_off(repo, f"2.{number}", files=(), then=f"{ACCEPTED}\nround 1/5: 0/0\n", base=base)
    repo.write(TASKS, repo.read(TASKS).replace("[ ] 2.", "[x] 2."))


def test_work_in_flight_comes_first_and_finished_work_in_later_passes(repo):
    finish(repo, 6)
    dispatch(repo, "3.1")
    backend = open_backend()
    reader, shares = backend.readers[0], []
    reader.read_journals(allowance=0)
    assert states(backend) == {"checkout/3.1": "briefed"}
    while reader.share_read is not None:
        shares.append(reader.share_read)
        reader.read_journals((), allowance=2)
    assert shares == sorted(set(shares)) and len(shares) > 2
    whole = open_backend()
    whole.readers[0].read_journals()
    assert states(backend) == states(whole) and len(states(backend)) == 7


async def test_a_false_tick_among_much_finished_work_still_reaches_the_queue(repo):
    finish(repo, 130)
    dispatch(repo, "9.1")
    tick(repo, "9.1")
    async with cockpit(repo.root) as lead:
        await lead.sees("ticked, but no lead evaluation", "130 finished")
        await lead.no_longer_sees("reading finished work")
