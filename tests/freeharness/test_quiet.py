"""What must not reach the lead, each beside a twin that must."""

import os
import time

import pytest

from support.freeharness import ACCEPTED, TASKS, brief_path, dispatch, hand_off, handoff, report_path, tick
from support.repo import Repo, codes

LONG_AGO = int(time.time()) - 100 * 86400 - 60
CLEAN = "\n## Review\n\nNo findings.\n"


@pytest.fixture
def commit_long_ago(repo, monkeypatch):
    def commit():
        with monkeypatch.context() as patch:
            patch.setenv("GIT_COMMITTER_DATE", f"{LONG_AGO} +0000")
            repo.commit()

    return commit


def headline(repo):
    return repo.cockpit("status", repo.root, "--line").out


def loud(item):
    return codes(item, "error") + codes(item, "warning")


@pytest.mark.parametrize("touched", [TASKS, "openspec/changes/checkout/design.md"])
def test_a_change_that_nobody_has_touched_for_months_is_idle_even_in_a_fresh_clone(repo, commit_long_ago, touched):
    repo.write(TASKS, "- [x] 1.1 a\n- [ ] 1.2 b\n")
    commit_long_ago()
    repo.write("src/other.py", "")
    repo.commit()
    item = repo.item("checkout")
    assert (item["state"], item["detail"]["idle_days"], codes(item, "info")) == ("open", 100, ["idle"])
    assert "0 working" in headline(repo)
    repo.append(touched, "Back at it.\n")
    assert "1 working" in headline(repo)
    repo.commit()
    assert "1 working" in headline(repo)


def test_without_git_the_file_s_own_time_decides(tmp_path, capsys):
    folder = Repo(tmp_path, capsys)
    file = folder.write(TASKS, "- [ ] 1.1 a\n")
    assert "1 working" in headline(folder)
    os.utime(file, (LONG_AGO, LONG_AGO))
    assert "0 working" in headline(folder)


def test_the_tasks_of_an_idle_change_are_idle_until_one_hands_off(repo, commit_long_ago):
    dispatch(repo)
    dispatch(repo, "1.2", scope=("docs/",))
    commit_long_ago()
    assert "0 need you · 0 working" in headline(repo)
    repo.write("src/a.py", "made\n")
    repo.write(report_path(), handoff())
    assert "1 needs you · 1 working" in headline(repo)


def test_a_finished_task_does_not_warn_about_history(repo):
    hand_off(repo, then=ACCEPTED + CLEAN, Change="other")
    assert loud(repo.item("checkout/1.1")) == ["brief-change"]
    tick(repo)
    assert loud(repo.item("checkout/1.1")) == []


def test_a_missing_review_warns_until_the_change_is_old(repo, commit_long_ago):
    hand_off(repo, then=ACCEPTED)
    tick(repo)
    assert loud(repo.item("checkout/1.1")) == ["unreviewed"]
    commit_long_ago()
    assert loud(repo.item("checkout/1.1")) == []


def test_a_matter_of_form_is_a_note_on_the_board_and_a_warning_on_request(repo):
    hand_off(repo)
    repo.write(report_path(), handoff(notes="more"))
    assert loud(repo.item("checkout/1.1")) == []
    assert "warning" in repo.cockpit("handoff", report_path(), "--brief", brief_path()).err


@pytest.mark.parametrize(
    ("then", "said"),
    [
        ("\n## Lead evaluation\n\nShip it.\n", "the verdict of its lead evaluation could not be read"),
        ("", "no lead evaluation accepts it"),
    ],
)
def test_an_evaluation_in_other_words_is_unread_and_not_skipped(repo, then, said):
    hand_off(repo, then=then)
    tick(repo)
    item = repo.item("checkout/1.1")
    assert (loud(item), item["needs_you"]) == (["ticked-unverified"], f"ticked, but {said}")
