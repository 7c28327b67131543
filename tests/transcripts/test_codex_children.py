"""A subagent's thread that replays its parent, and names it only as the one that spawned it."""

import json

import pytest

from harness_cockpit.cockpit.workspace.transcripts.scan import total_usage
from harness_cockpit.models.amounts import total_of
from support.transcripts import Rollout


@pytest.fixture
def parent(root, locations):
    return Rollout(root)


@pytest.fixture
def cached(locations, tail):
    """What `usage` counts, what the lead is charged, and what the dispatches are."""

    def read():
        ledger = tail.read()
        shares = (ledger.lead_usage, [each for dispatch in ledger.dispatches for each in dispatch.usage])
        charged = (total_of(each.amount for each in share).cache_read for share in shares)
        return total_of(total_usage(locations).rows.values()).cache_read, *charged

    return read


def replaying(parent, *, introduced=False):
    child = parent.subagent("worker")
    for line in map(json.loads, parent.path.read_text().splitlines()):
        if introduced or line["type"] != "session_meta":
            child.add(line["type"], line["payload"])
    child.total = parent.total
    return child


@pytest.mark.parametrize("recorded", [False, True])
@pytest.mark.parametrize("introduced", [False, True])
def test_the_replay_is_not_counted_again(parent, cached, recorded, introduced):
    parent.call(500, 500, 1, recorded=recorded)
    child = replaying(parent, introduced=introduced)
    child.call(20, 20, 1, recorded=recorded)
    assert cached() == (520, 500, 20)
    replaying(child).call(3, 3, 1, recorded=recorded)
    assert cached() == (523, 500, 23)


def test_a_child_that_replays_nothing_is_counted_whole(parent, cached, locations):
    parent.call(500, 500, 1)
    child = parent.subagent("worker")
    child.call(20, 20, 1)
    child.call(500, 500, 1)
    assert cached() == (1020, 500, 520)
    parent.path.unlink()
    assert total_usage(locations).orphan_forks == 0


@pytest.mark.parametrize("introduced", [False, True])
def test_a_parent_that_turns_up_later(parent, cached, locations, tmp_path, introduced):
    parent.call(500, 500, 1)
    replaying(parent, introduced=introduced).call(20, 20, 1)
    away = parent.path.rename(tmp_path / "away")
    assert (cached(), total_usage(locations).orphan_forks) == ((520, 0, 520), introduced)
    away.rename(parent.path)
    assert cached() == (520, 500, 20)
