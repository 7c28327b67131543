import subprocess
import sys
import time

import pytest
from hypothesis import given, strategies as st

from harness_cockpit.cockpit.core.live.burn_alerts import BurnAlerts
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.models.document import Document
from harness_cockpit.models.errors import Unreadable
from harness_cockpit.models.settings import read_settings
from harness_cockpit.models.theme import read_theme
from harness_cockpit.themes import built_in
from harness_cockpit.widgets.gauges import burn_ink
from harness_cockpit.widgets.ink import Ink
from support.freeharness import dispatch, hand_off
from support.repo import write_settings
from support.transcripts import Transcript
from support.wf_loop import ACTIVE, JOURNAL


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("mouse = true\ntheme = dark\n", "2: not valid TOML"),
        ("\nmose = false", "2: mose: there is no such setting; did you mean mouse?"),
        ("mouse = 'no'", "1: mouse: it should be a valid boolean, not 'no'"),
        ("[thresholds]\nquiet_minutes = 0", "2: thresholds.quiet_minutes: it should be greater than or equal to 1"),
        ("[thresholds]\n\nnear_ceiling = 80", "3: thresholds.near_ceiling: it should be less than or equal to 1"),
        ("alerts = 3", "1: alerts: it should be a table"),
        ("[alerts]\ncommand = 3", "2: alerts.command: it should be a text or a list of texts"),
        ("theme = 'ligth'", "1: theme: there is no theme ligth; did you mean light?"),
        ("[keys]\nacept = 'i'", "2: keys.acept: there is no such action; did you mean accept?"),
        ("[keys]\ndiff = 'ctl+g'", "2: keys.diff: there is no key 'ctl+g'; did you mean ctrl+g?"),
        ("[keys]\ndiff = 'a'", "2: keys.diff: a would mean both diff and accept on the board"),
        ("[keys]\naccept = 'c'", "2: keys.accept: c would mean both accept and comment in the diff"),
        ("[keys]\nskip = 'ctrl+s'", "2: keys.skip: ctrl+s would mean both skip and submit in Verify"),
        ("[keys]\nsubmit = 'W'", "2: keys.submit: W is needed for typing"),
        ("[keys]\ndiff = 'ctrl+i'", "2: keys.diff: ctrl+i cannot be bound"),
        ("[keys]\nquit = []", "2: keys.quit: it needs a key"),
    ],
)
def test_a_bad_file_is_exit_2_with_file_line_and_cause(repo, text, said):
    path = write_settings(text)
    result = repo.cockpit("status")
    assert (result.code, f"{path}:{said}" in result.err) == (2, True), result.err


def test_a_listed_repository_that_is_gone_is_named_and_the_others_open(repo):
    repo.write(JOURNAL, ACTIVE)
    path = write_settings(f"\nrepositories = ['~nobody-here/x', '{repo.root}']")
    status, doctor = repo.cockpit("status"), repo.cockpit("doctor")
    assert status.code == 0 and "auto" in status.out and "there is no folder" in status.out + status.err
    assert doctor.code == 1 and f"{path}:2: repositories: there is no folder" in doctor.out


@pytest.mark.parametrize("keys", ["comment = 'd'", "promote = 'a'", "accept = 'x'\nreturn = 'a'", "recover = []"])
def test_keys_that_never_meet_do_not_clash(repo, keys):
    write_settings(f"[keys]\n{keys}")
    assert repo.cockpit("status").code == 0


WORDS = ["theme", "keys", "alerts", "thresholds", "command", "near_ceiling", "extends", "inks", "bad", "dark", "x"]
VALUES = ["1", "nan", "'dark'", "[1]", "{a = 1}", "[{}]", "true", "9" * 5000, "2026-01-01", "'"]
LINES = [f"[{w}]" for w in WORDS] + [f"[[{w}]]" for w in WORDS] + [f"{w} = {v}" for w in WORDS for v in VALUES]


@given(st.lists(st.sampled_from(LINES) | st.text(max_size=10), max_size=4))
def test_any_text_is_read_or_refused_by_name(lines):
    for read in (read_settings, lambda document: read_theme(document, built_in())):
        try:
            read(Document.of("\n".join(lines), "own.toml"))
        except Unreadable as problem:
            assert problem.path.startswith("own.toml")


def test_quiet_minutes_says_when_a_worker_is_quiet(repo):
    dispatch(repo)
    then = time.time() - 330
    Transcript.lead(repo.root).dispatch("impl-1_1", at=then).call(cache_read=1, at=then)
    assert repo.item("checkout/1.1")["needs_you"] is None
    write_settings("[thresholds]\nquiet_minutes = 3")
    assert repo.item("checkout/1.1")["needs_you"] == "quiet for 5m, with no handoff"


def test_a_loops_journal_may_be_silent_for_twice_as_long(repo):
    repo.write(JOURNAL, ACTIVE)
    [reader] = open_backend().readers
    reader.read_journals()
    assert reader.items(time.time() + 400)[0].need is None
    write_settings("[thresholds]\nquiet_minutes = 3")
    [reader] = open_backend().readers
    reader.read_journals()
    assert [bool(reader.items(time.time() + later)[0].need) for later in (300, 400)] == [False, True]


def test_near_ceiling_moves_the_alert_and_the_gauge(repo):
    dispatch(repo, Ceiling=100)
    Transcript.lead(repo.root).dispatch("impl-1_1").call(cache_read=55)
    assert burn_ink(open_backend().read_board().items[1].burn) is Ink.BUSY
    write_settings("[thresholds]\nnear_ceiling = 0.5")
    board = (backend := open_backend()).read_board()
    assert burn_ink(board.items[1].burn) is Ink.ATTENTION
    assert BurnAlerts(backend).new(board) == ["checkout/1.1 is at 55% of its ceiling of 100"]


def test_snooze_minutes_and_name(repo):
    hand_off(repo)
    write_settings("name = 'Ada'\n[thresholds]\nsnooze_minutes = 5")
    assert repo.cockpit("snooze", "1.1").code == 0
    [reader] = (backend := open_backend()).readers
    assert backend.read_board().items[1].snooze is not None
    assert reader.items(time.time() + 301)[1].snooze is None
    assert backend.who(reader.workspace) == "Ada"


def test_a_file_that_is_a_link_to_the_users_dotfiles_is_read(repo, tmp_path):
    path = write_settings("")
    path.rename(tmp_path / "kept.toml").write_text("name = 'Ada'")
    path.symlink_to(tmp_path / "kept.toml")
    assert open_backend().settings.name == "Ada"


def test_nothing_in_a_repository_is_read_as_settings(repo, monkeypatch):
    for folder in ("", "harness-cockpit/", ".config/harness-cockpit/"):
        repo.write(f"{folder}settings.toml", "not toml")
        repo.write(f"{folder}themes/ours.toml", "extends = 'dark'")
    monkeypatch.setenv("XDG_CONFIG_HOME", ".config")
    assert repo.cockpit("status").code == 0
    for name in ("ours", repo.root / "themes/ours"):
        assert "there is no theme" in repo.cockpit("--theme", name).err


def test_without_keys_no_unused_harness_is_imported(repo):
    program = (
        "import sys, harness_cockpit.cockpit.app as app, harness_cockpit.cockpit.opening as opening;"
        "app.CockpitApp(opening.open_all([])); print(any(name.endswith('oat.adapter') for name in sys.modules))"
    )
    for text, imported in (("mouse = false", "False"), ("[keys]\ndiff = 'i'", "True")):
        write_settings(text)
        assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == imported
