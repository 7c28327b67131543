import pytest

from support.hooks import Hooked
from support.sessions import Claude, Codex


def _at_work(repo, kind):
    repo.write("shop/cart.py", "total = 1\n")
    repo.commit()
    agent = kind(repo.root)
    agent.edit("shop/cart.py", "total = 1", "total = 2")
    return Hooked(agent)


@pytest.fixture(params=[Claude, Codex])
def either(request, repo):
    """A session that has edited a file."""
    return _at_work(repo, request.param)


@pytest.fixture
def claude(repo):
    return _at_work(repo, Claude)
