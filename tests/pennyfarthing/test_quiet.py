"""What the lead can do nothing about is a note, and its honest twin still warns."""

import os
import time

import pytest

from support.ageing import commit_days_ago, headline, loud
from support.pennyfarthing import review, session, story_of
from support.repo import codes

DEV = ".pennyfarthing/agents/dev.md"
SHIPPED = "<role>\nBuilds\n</role>\n<team-mode>\nLeads\n</team-mode>\n</output>\n"


@pytest.fixture
def install(repo):
    repo.write(DEV, SHIPPED)
    repo.write(".pennyfarthing/agents/tea.md", "<role>\nTests\n</role>\n<delegation>\nHaiku\n</delegation>\n")
    repo.write(".pennyfarthing/guides/taxonomy/xml-tags.md", "# Tags\n\n### `<team-mode>`\n")
    return repo


@pytest.mark.parametrize("committed", [True, False])
def test_an_installed_file_is_not_work(install, committed):
    if committed:
        install.commit()
    item = install.item("agents/dev")
    assert (item["state"], item["needs_you"], loud(item)) == ("installed", None, [])
    assert ("tag-unopened" in codes(item), "tag-unknown" in codes(item)) == (True, False)


@pytest.mark.parametrize("committed", [True, False])
def test_an_edited_file_is_linted_with_the_installs_own_tags(install, committed):
    install.commit()
    install.append(DEV, "<delegation>\nHaiku\n</delegation>\n<critcal>\nNever\n</critcal>\n")
    if committed:
        install.commit()
    item = install.item("agents/dev")
    assert (loud(item), bool(item["needs_you"])) == (["tag-unknown", "tag-unopened"], True)
    assert install.item("agents/tea")["state"] == "clean"


def test_outside_git_an_edit_is_a_write_after_set_up(install):
    os.utime(install.root / DEV, (time.time() + 600,) * 2)
    assert loud(install.item("agents/dev")) == ["tag-unopened"]


def test_an_update_of_pennyfarthing_is_no_edit(install):
    install.commit()
    install.append(DEV, "More.\n")
    install.write(".pennyfarthing/init-manifest.json", '{"pf_version": "13.4.0"}')
    install.commit()
    assert headline(install) == "0 need you · 0 working"


def test_the_lint_on_request(install):
    install.commit()
    result = install.cockpit("pf", "lint")
    assert (result.code, f"error tag-unopened {DEV}:7" in result.out) == (1, True)
    install.write(DEV, "<role>\nBuilds\n</role>\n")
    assert install.cockpit("pf", "lint").out == "2 agent files checked: 0 errors\n"


@pytest.mark.parametrize(("days", "working"), [(90, 0), (2, 1)])
def test_an_abandoned_story_is_idle(repo, days, working):
    repo.write(".session/7-1-session.md", session("red"))
    commit_days_ago(repo, days)
    assert headline(repo) == f"0 need you · {working} working"


BLOCKER = "- [HIGH] The total is wrong\n"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (session("finish", review("Ship it")), ["warning verdict-ambiguous"]),
        (session("finish", "## Reviewer Assessment\n\nAll good, merge away.\n"), []),
        (session("finish"), ["warning finish-unapproved"]),
        (session("finish", review("REJECTED")), ["error finish-unapproved"]),
        (session("finish", review("REJECTED") + review("APPROVED")), ["error finish-unapproved"]),
        (session("finish", review("APPROVE")), []),
        (session("review", review("APPROVE")), ["warning verdict-spelling"]),
        (session("review", review("APPROVED", body=BLOCKER)), ["warning approved-with-blockers"]),
        (session("review", review("APPROVED", body=BLOCKER), tracking="**Round-Trip Count:** 1"), []),
        (session("polish", workflow="home-made", path="setup build"), []),
    ],
)
def test_what_a_story_warns_of(text, found):
    assert [f"{each.severity} {each.code}" for each in story_of(text).findings if each.severity != "info"] == found
