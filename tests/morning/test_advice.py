"""What the commands say when they do nothing."""

import pytest

from support.morning import feature


@pytest.mark.parametrize("path", ["README.md", "shop/a.py"])
def test_a_dirty_target_names_its_files(morning, repo, path):
    morning.session("a")
    morning.accept_all()
    repo.write(path, "mine\n")
    assert morning.land().json == {"status": "refused", "reason": "target-dirty", "files": [path]}


@pytest.mark.parametrize("verified", [False, True])
def test_a_clean_accept_of_nothing_advises_a_run_only_if_one_is_missing(morning, repo, verified):
    assert repo.cockpit("accept", "--clean").out == "No work waits to be accepted.\n"
    morning.session("a", feature("a", 1, 2))
    if verified:
        morning.verify()
    said = repo.cockpit("accept", "--clean").out
    assert ("cockpit verify --all" in said, "cockpit return ID" in said) == (not verified, verified)
