import json

import pytest

from harness_cockpit.cockpit.commands.main import run
from harness_cockpit.cockpit.workspace.locations import Locations
from harness_cockpit.cockpit.workspace.transcripts.tail import TranscriptTail
from support.transcripts import Transcript


@pytest.fixture
def root(tmp_path):
    made = tmp_path.resolve() / "shop"
    made.mkdir()
    return made


@pytest.fixture
def locations(empty_home):
    return Locations.of_user()


@pytest.fixture
def lead(root, locations):
    return Transcript.lead(root)


@pytest.fixture
def tail(locations, root):
    return TranscriptTail(locations, root)


@pytest.fixture
def usage(capsys):
    def read():
        assert run(["usage", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return read


@pytest.fixture
def totals(usage):
    """(input, output, cache creation, cache read)"""
    return lambda: tuple(usage()["totals"][name] for name in ("input", "output", "cache_creation", "cache_read"))
