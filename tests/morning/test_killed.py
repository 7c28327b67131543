import subprocess

import pytest

from support.repo import COCKPIT, is_running, wait_for


@pytest.mark.parametrize("start", ["", "exec env -i"])
def test_a_kill_of_verify_ends_its_tests_and_nothing_else(morning, tmp_path, start):
    agent, began = morning.session("a"), tmp_path / "began"
    command = f"{start} /bin/sh -c 'echo $$ > {began}.new; mv {began}.new {began}; exec sleep 100'"
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=agent.tree.root) as bystander:
        with subprocess.Popen([COCKPIT, "verify", "--all", "--yes", "--command", command]) as verify:
            wait_for(began.exists, 60)
            verify.kill()
        wait_for(lambda: not is_running(began.read_text().strip()))
        assert bystander.poll() is None
