"""What an agent wrote reaches no receiver of events with its control characters."""

import os
import re
import sys

import pytest

from harness_cockpit.cockpit.workspace.notices import APPLESCRIPT, notify_desktop
from history.test_telling import lines_of, watching
from support.repo import wait_for, write_settings

DRIVING = "\x1b]2;owned\x07\x1b[2J\x9b2J\x08\x7f\u202e"
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202e]")


def texts_in(value):
    if isinstance(value, dict | list):
        return [text for each in (value.values() if isinstance(value, dict) else value) for text in texts_in(each)]
    return [value] * isinstance(value, str)


@pytest.mark.parametrize(("written", "told"), [(DRIVING, "\ufffd]2;owned\ufffd\ufffd[2J"), ("“é” 日本", "“é” 日本")])
def test_in_every_field_of_an_alert_of_watch_and_of_the_log(repo, tmp_path, written, told):
    called, variables, output = (tmp_path / name for name in ("called", "variables", "output"))
    write_settings(f"[alerts]\ncommand = 'env > {variables}; cat >> {called}'\n")
    ledger = f".superpowers/sdd/a{written}/progress.md"
    repo.write(ledger, "Task 1: BLOCKED — before\nTask 2: dispatched\n")
    with watching(output):
        repo.append(ledger, f"Task 2: BLOCKED — no {written} key\n")
        [alert] = wait_for(lambda: lines_of(called))
        wait_for(lambda: len(lines_of(output)) > 1)
    assert repo.cockpit("rule", f"a{written}/2", "--finding", "f", "--decision", "d", "--cost", "c").code == 0
    log = repo.cockpit("log", "--json").json
    assert [text for text in texts_in([alert, lines_of(output), log]) if CONTROL.search(text)] == []
    assert all(told in text for text in (alert["text"], alert["id"], log["entries"][0]["id"]))
    assert written not in variables.read_text()
    for form in ((), ("--markdown",)):
        assert not CONTROL.search(repo.cockpit("log", *form).out.replace("\n", ""))


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    """Programs of the two names, which write down their arguments."""
    for name in ("notify-send", "osascript"):
        (tmp_path / name).write_text(f"#!/bin/sh\nprintf '%s\\n' \"$@\" > {tmp_path}/arguments\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    return lambda *words: notify_desktop(*words) and (tmp_path / "arguments").read_text().splitlines()


def test_a_desktop_notification(desktop):
    assert not CONTROL.search("".join(desktop(DRIVING, DRIVING)))
    assert desktop("a", "no key")[-1] == "no key"


@pytest.mark.skipif(sys.platform == "darwin", reason="osascript takes a backslash as it is")
def test_notify_send_is_given_no_escape_to_expand(desktop):
    assert desktop("a", r"\033[2J in C:\new")[-1] == r"\\033[2J in C:\\new"


def test_the_applescript_names_no_variable_after_an_element_of_text():
    assert not re.search(r"\b(words|characters|paragraphs|text|items)\b", " ".join(APPLESCRIPT))
