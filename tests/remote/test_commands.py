"""`status`, `doctor` and `on`, through a real ssh and sshd."""

import fcntl
import os
import signal
import subprocess
import sys

import pytest

from support.freeharness import brief_path, hand_off, report_path
from support.repo import COCKPIT, Repo, codes, is_running, wait_for, write_settings

SHOP = "box:~/shop"


def status(repo, *places):
    return repo.cockpit("status", *places, "--json").json


def only_row(repo, place=SHOP):
    [row] = status(repo, place)["items"]
    assert (row["harness"], row["kind"], row["id"]) == ("ssh", "machine", "box")
    return row


def test_two_machines_make_one_queue_and_json_is_as_it_is_there(repo, there):
    hand_off(repo)
    far, near = (item for item in status(repo, ".", SHOP)["items"] if item["needs_you"])
    assert (near["root"], "host" in near) == (str(repo.root), False)
    own = repo.cockpit("on", SHOP, "status", "--json").json["items"][0]
    assert far == own | {"root": f"box:{there.root}", "host": "box"}
    assert codes(far, "error") == ["scope"]
    assert repo.cockpit("status", ".", SHOP, "--line").out.startswith("2 need you")


def test_the_settings_list_a_machine_and_a_command_that_cannot_show_it_says_so(repo, there):
    write_settings(f'repositories = ["{SHOP}"]\n')
    assert [root["root"] for root in status(repo)["roots"]] == [str(repo.root), f"box:{there.root}"]
    assert f"{SHOP}: 1 needs you" in repo.cockpit("doctor").out
    assert f"left out {SHOP}" in repo.cockpit("log").err
    assert f"cockpit on {SHOP} COMMAND" in repo.cockpit("log", SHOP).err


def test_a_local_folder_with_a_colon_is_still_a_folder(repo, capsys):
    hand_off(Repo.create(repo.root / "box:shop", capsys))
    assert [item["id"] for item in status(repo, "box:shop")["items"]] == ["checkout/1.1", "checkout"]


@pytest.mark.parametrize("host", ["-oProxyCommand=touch pwned", "me@-oX", "a b", "$(touch pwned)", "a;b"])
def test_a_host_name_is_never_an_option_or_a_command(repo, box, host):
    for words in (("status", "--", f"{host}:shop"), ("on", "--", f"{host}:shop", "status")):
        refused = repo.cockpit(*words)
        assert (refused.code, "is not a host name" in refused.err) == (2, True)
    assert "Connection" not in (box.folder / "sshd.log").read_text()


def test_a_path_and_a_reason_stay_text(repo, box, capsys):
    odd = "it's a $(touch pwned) `touch pwned`; é *"
    far = Repo.create(box.home / odd, capsys)
    hand_off(far)
    ran = repo.cockpit("on", f"box:~/{odd}", "evaluate", "1.1", "--return", "--yes", "--reason", odd)
    assert ran.code == 0, ran.err
    assert "it's a $(touch pwned)" in far.read(report_path())
    assert not list(box.home.rglob("pwned"))


def test_a_forwarded_command_keeps_its_exit_code_and_a_long_one_is_refused(repo, there):
    assert repo.cockpit("on", SHOP, "status", "--check").code == 1
    assert repo.cockpit("on", SHOP, "close", "9.9").code == 2
    assert "may have about 90,000 characters" in repo.cockpit("on", SHOP, "tell", "1.1", "x" * 100_000).err


def test_what_comes_back_cannot_drive_the_terminal(repo, box, there):
    there.write(brief_path(), there.read(brief_path()).replace("Do the work", "Do \x1b]0;owned\x07 it"))
    there.write("openspec/changes/checkout/tasks.md", "- [ ] 1.1 Do \x1b]0;owned\x07 it\n")
    out = repo.cockpit("status", SHOP).out
    assert ("owned" in out, "\x1b" in out) == (True, False)
    box.install(r"printf 'a\033]0;owned\007\n'; printf 'b\033[2J\n' >&2; exit 1")
    for ran in (repo.cockpit("on", SHOP, "log"), repo.cockpit("status", SHOP)):
        assert "[2J" in ran.out + ran.err
        assert "\x1b" not in ran.out + ran.err


def test_a_login_script_that_prints_does_no_harm(repo, box, there):
    box.install(f'printf "Welcome\\n{{no line break"; exec {COCKPIT} "$@"')
    assert status(repo, SHOP)["items"][0]["id"] == "checkout/1.1"


@pytest.mark.parametrize(
    ("script", "state", "words"),
    [
        (f'exec {COCKPIT} remote 99 "$3"', "other-version", "speaks protocol 1, and yours 99"),
        ("echo 'cockpit: remote is neither a command nor a folder' >&2; exit 2", "other-version", "older version"),
        ("""echo 'cockpit-board {"now": "soon"}'""", "other-version", "cannot read"),
        ("""echo 'cockpit-board {"now": 1, "order": [["a", "b", "c", "d"]]}'""", "other-version", "cannot read"),
        ("exit 0", "failed", "stopped"),
    ],
)
def test_a_cockpit_that_cannot_be_understood_is_one_row(repo, box, there, script, state, words):
    box.install(script)
    row = only_row(repo)
    assert (row["state"], words in row["needs_you"]) == (state, True)


def test_no_folder_no_cockpit_and_no_server_are_each_one_row(repo, box, there):
    assert "there is no folder" in only_row(repo, "box:~/gone")["needs_you"]
    box.program.unlink()
    assert only_row(repo)["state"] == "no-cockpit"
    assert "install it there" in repo.cockpit("on", SHOP, "log").err
    box.stop()
    assert "Connection refused" in only_row(repo)["needs_you"]
    assert repo.cockpit("status", ".", SHOP, "--check").code == 1
    assert repo.cockpit("doctor", SHOP).code == 1


@pytest.mark.skipif(sys.platform != "linux", reason="looks into /proc")
@pytest.mark.parametrize("moment", ["before", "at the lock"])
def test_an_action_whose_connection_drops_happens_once_or_not_at_all(repo, box, there, moment):
    started, go, pid = (box.home / name for name in ("started", "go", "pid"))
    os.mkfifo(go)
    box.install(f'echo $$ >{pid}; touch {started}; {f"cat {go};" * (moment == "before")} exec {COCKPIT} "$@"')
    # The cockpit's writers lock the journal's folder, so holding that stops the action just before its write.
    folder = os.open((there.root / report_path()).parent, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    words = ["on", SHOP, "return", "1.1", "--reason", "Stay in scope."]
    with subprocess.Popen([COCKPIT, *words], stderr=subprocess.PIPE, text=True) as lead:
        wait_for(started.exists)
        far = int(pid.read_text())
        if moment != "before":
            wait_for(lambda: _has_open(far, (there.root / report_path()).parent), 60)
        box.drop_connections()
        assert "once or not at all" in lead.communicate()[1]
    assert (lead.returncode, "Stay in scope." in there.read(report_path())) == (2, False)
    os.close(folder)
    if moment == "before":
        go.write_text("")
    wait_for(lambda: not is_running(str(far)), 60)
    box.install(f'exec {COCKPIT} "$@"')
    logged = repo.cockpit("on", SHOP, "log", "--json").json["entries"]
    assert [entry["outcome"] for entry in logged] == ["done"]
    assert there.read(report_path()).count("Stay in scope.") == 1


def _has_open(pid, path):
    return (
        str(path) in subprocess.run(["ls", "-l", f"/proc/{pid}/fd"], capture_output=True, text=True, check=False).stdout
    )


def test_two_addresses_of_one_repository_show_it_once(repo, there):
    assert repo.cockpit("status", SHOP, f"box:{there.root}/src", "--line").out.startswith("1 needs you")


def test_ctrl_c_stops_the_command_and_its_tests_over_there(repo, box, there):
    pid = box.home / "pid"
    words = ["on", SHOP, "verify", "1.1", "--yes", "--command", f"echo $$ >{pid}; exec sleep 600"]
    with subprocess.Popen([COCKPIT, *words], start_new_session=True) as lead:
        far = wait_for(lambda: pid.exists() and pid.read_text().strip(), 60)
        os.killpg(lead.pid, signal.SIGINT)
    assert lead.returncode == 130
    wait_for(lambda: not is_running(far))
