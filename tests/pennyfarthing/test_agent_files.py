"""The rules, gates and lint of agent files."""

import pytest

from harness_cockpit.models.document import Document
from harness_cockpit.models.pennyfarthing.agent_files import parse_agent
from support.repo import codes


def tags(*names):
    return "".join(f"<{name}>\nwords\n</{name}>\n" for name in names)


CLEAN = tags("persona", "role", "helpers", "critical", "gate", "info", "parameters", "exit")


def found(text, notes=False):
    return [(f.code, f.line) for f in parse_agent(Document.of(text)).findings if (f.severity == "info") == notes]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            CLEAN + tags("critical", "responsibilities", "skills", "context", "reasoning-mode", "adversarial-mindset"),
            [],
        ),
        ("<role>Tests</role>\n<critical>Mind `<gate>`, <story-id> and List<str>.\n<br>\n</critical>\n", []),
        ("```\n<critical>\n```\n<!--\n<gate>\n-->\n", []),
        ("<agent-exit-protocol>\n" + tags("info") + "</agent-exit-protocol>\n" + tags("critical"), []),
        ("<critical>\nwords\n" + tags("gate"), [("tag-unclosed", 1)]),
        ("<critical>\nwords\n" + tags("critical"), [("tag-unclosed", 1)]),
        ("<role>\n<critical>\n</role>\n", [("tag-unclosed", 2)]),
        ("words\n</gate>\n", [("tag-unopened", 2)]),
        (tags("role", "critcal"), [("tag-unknown", 4)]),
    ],
)
def test_the_lint(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Dev\n" + CLEAN, []),
        (tags("role"), ["tag-missing"]),
        (tags("role", "helpers", "exit"), ["tag-missing"]),
        ("---\nname: handoff\n---\n" + tags("gate"), ["tag-missing"]),
        ("---\nname: handoff\n---\n" + tags("arguments"), []),
        ("\n" * 30 + CLEAN, ["tag-late"]),
        (CLEAN + "\n" * 100 + tags("on-activation"), ["tag-late"]),
        (CLEAN + "\n" * 300, ["agent-too-long"]),
        (tags("role", "persona", "helpers", "parameters", "exit"), ["tag-order"]),
        (CLEAN + "stray\n", ["text-outside-tags"]),
    ],
)
def test_the_rules_of_later_releases_are_notes(text, expected):
    assert [code for code, _ in found(text, notes=True)] == expected


def test_only_a_broken_file_counts_or_queues(repo):
    repo.write(".pennyfarthing/agents/dev.md", CLEAN)
    repo.write(".pennyfarthing/agents/tea.md", tags("role", "gaet"))
    repo.write(".pennyfarthing/agents/README.md", "<critical>\n")
    assert repo.cockpit("status", "--line").out.strip() == "0 need you · 0 working"
    detail = repo.item("agents/dev")["detail"]
    assert (detail["critical"], detail["gates"]) == ([{"line": 10, "text": "words"}], [{"line": 13, "text": "words"}])
    repo.write(".pennyfarthing/project/agents/dev.md", "<critical>\nwords\n")
    repo.write(".pennyfarthing/agents/sm.md", b"\0")
    assert repo.cockpit("status", "--line").out.strip() == "2 need you · 0 working"
    assert codes(repo.item("agents/dev"), "error") == ["tag-unclosed"]
    assert [each["state"] for each in repo.item("agents")["detail"]["agents"]] == ["broken", "unreadable", "untidy"]
