"""What real transcripts add to a story, and when that stops waiting."""

import os
import time
from datetime import UTC, datetime

import pytest

from support.pennyfarthing import review, session
from support.repo import codes
from support.transcripts import Transcript, user

TO_DEV = "Tests are red.\n\n<!-- CYCLIST:HANDOFF:/dev -->\n\nRun `/dev` to continue"
BLOCK = '---\nAGENT_COMMAND:\n  marker: "<!-- CYCLIST:HANDOFF:/dev -->"\n  fallback: "Run `/dev` to continue"\n---'
BLOCKED = 'HANDOFF_RESULT:\n  status: blocked\n  next_agent: dev\n  error: "no assessment: write one"  # why'
RELAY = (
    'AGENT_COMMAND:\n  relay: true\n  invoke: "/pf-dev"\n  fallback: "Run `/pf-dev` to continue"\n  context_percent: 40'
)


def ago(minutes):
    return time.time() - 60 * minutes


def write(repo, phase="green", story="7-1", minutes=20, **more):
    file = repo.write(f".session/{story}-session.md", session(phase, story=story, **more))
    os.utime(file, (ago(minutes), ago(minutes)))
    return str(file)


def start(repo, typed="/tea", minutes=30, **more):
    name, _, arguments = typed.partition(" ")
    chat = Transcript.lead(repo.root, **more)
    chat.add(user(f"<command-name>{name}</command-name><command-args>{arguments}</command-args>"), at=ago(minutes))
    return chat


def seen(repo, story="7-1"):
    item = repo.item(story)
    assert (item["needs_you"] is None) == (item["state"] == "active")
    return item["state"], item["detail"]["next_command"]


@pytest.mark.parametrize(
    ("text", "state", "reason"),
    [
        (TO_DEV, "handoff", "handoff waiting: run /dev"),
        ("Done. <!--cyclist:Handoff: /dev   -->", "handoff", "run /dev"),
        ("> <!-- CYCLIST:HANDOFF:/dev -->", "handoff", "run /dev"),
        ("`<!-- CYCLIST:HANDOFF:/dev -->`", "handoff", "run /dev"),
        ("<!-- CYCLIST:CONTEXT_CLEAR:/dev -->", "handoff", "run /clear, then /dev"),
        ("<!-- CYCLIST:INVOKE:/dev -->", "handoff", "run /dev"),
        ("<!-- CYCLIST:QUESTION:open -->\n<!-- CYCLIST:HANDOFF:/dev --><!-- CYCLIST:NEW:x -->", "handoff", "run /dev"),
        (BLOCK, "handoff", "run /dev"),
        ("HANDOFF_RESULT:\n  status: success\n  next_agent: dev", "handoff", "run /dev"),
        (BLOCKED, "blocked", "handoff blocked: no assessment: write one"),
        ("Shall I go on?\n<!-- CYCLIST:QUESTION:yesno -->", "question", "tea asks: Shall I go on?"),
        ("<!-- CYCLIST:QUESTION:open -->\nWhich Paper?", "question", "Which Paper?"),
        ("Pick one.\n<!-- CYCLIST:CHOICES:1,2,3 -->", "question", "Pick one."),
        ("<!-- CYCLIST:CONTINUE -->", "paused", "continue"),
        (TO_DEV + "\n\nOne more thing.", "after-marker", "text after the handoff marker"),
        ("<!-- CYCLIST:HANDOFF:/reviewer -->", "wrong-phase", "handed to reviewer, but green is dev's: run /dev"),
    ],
)
def test_what_joins_the_queue(repo, text, state, reason):
    write(repo)
    start(repo).say(text, at=ago(10))
    item = repo.item("7-1")
    assert (item["state"], item["detail"]["waiting"]["on"]) == (state, state)
    assert reason in item["needs_you"]


@pytest.mark.parametrize(
    "text",
    [
        "```\n<!-- CYCLIST:QUESTION:open -->\n```",
        "~~~\n<!-- CYCLIST:QUESTION:open -->\n~~~",
        "```\n<!-- CYCLIST:QUESTION:open -->",
        "Like ```<!-- CYCLIST:QUESTION:open -->``` here.",
        f"```yaml\n{BLOCK}\n```",
        "<!-- CYCLIST:DANCE:now -->",
        "<!-- CYCLIST:CHOICES:a>b -->",
        "HANDOFF_RESULT:\n  status: success|blocked\n  next_agent: {agent_name}",
    ],
)
def test_what_signals_nothing(repo, text):
    write(repo)
    start(repo, "/dev").say(text, at=ago(10))
    assert seen(repo) == ("active", "/dev")


def test_markers_from_tools_subagents_and_the_session_file_do_not_count(repo):
    write(repo, body=TO_DEV)
    chat = start(repo, "/dev")
    chat.run("cat notes", TO_DEV, at=ago(12))
    chat.dispatch("handoff", at=ago(11)).say(TO_DEV, at=ago(10))
    assert seen(repo) == ("active", "/dev")


@pytest.mark.parametrize(
    ("tool", "output", "expected"),
    [
        ("Agent", BLOCKED, ("blocked", "/tea")),
        ("Task", "```\nHANDOFF_RESULT:\n  status: success\n  next_agent: dev\n```", ("handoff", "/dev")),
        ("Bash", BLOCK, ("handoff", "/dev")),
        ("Bash", RELAY.replace("relay: true\n  invoke", "relay_mode: false\n  x"), ("handoff", "/pf-dev")),
        ("Bash", RELAY, ("handoff", "/pf-dev")),
        ("Bash", 'AGENT_COMMAND:\n  error: true\n  fallback: "The gate failed"', ("blocked", "/tea")),
    ],
)
def test_blocks_come_back_from_tools(repo, tool, output, expected):
    write(repo)
    chat = start(repo)
    chat.use(tool, output, at=ago(11), command="x", prompt="x")
    chat.say("That is all from me.", at=ago(10))
    assert seen(repo) == expected


def test_a_relay_is_given_time_and_ends_when_the_agent_starts(repo):
    write(repo)
    chat = start(repo)
    chat.run("pf handoff marker dev", RELAY, at=ago(0.2))
    assert seen(repo)[0] == "active"
    chat.use("Skill", skill="pf-dev", at=ago(0.1))
    assert (seen(repo), repo.item("7-1")["detail"]["agent"]) == (("active", "/pf-dev"), "dev")


def test_an_agent_that_is_mending_a_blocked_handoff_does_not_wait(repo):
    write(repo, "red")
    chat = start(repo)
    chat.run("pf handoff", BLOCKED, at=ago(11))
    chat.run("pytest", at=ago(10))
    assert seen(repo)[0] == "active"
    chat.say("I cannot mend it.\n<!-- CYCLIST:CONTINUE -->", at=ago(9))
    assert seen(repo)[0] == "blocked"


@pytest.mark.parametrize("go_on", [lambda chat: chat.say("Also this."), lambda chat: chat.run("make")])
def test_going_on_after_the_marker(repo, go_on):
    write(repo)
    chat = start(repo)
    chat.say(TO_DEV, final=False, at=ago(10))
    go_on(chat)
    assert (seen(repo), codes(repo.item("7-1"))) == (("after-marker", "/dev"), ["text-after-marker"])


def test_an_answer_ends_the_wait_and_housekeeping_does_not(repo):
    write(repo, "red")
    chat = start(repo)
    chat.say("Which?\n<!-- CYCLIST:CHOICES:Red, Gold -->", at=ago(10))
    chat.add(user("<command-name>/cost</command-name>"), at=ago(9))
    assert repo.item("7-1")["detail"]["waiting"]["signal"]["choices"] == ["Red", "Gold"]
    chat.add(user("Gold"), at=ago(8))
    assert seen(repo)[0] == "active"


def test_a_handoff_taken_up_in_another_session(repo):
    write(repo)
    start(repo).say(TO_DEV, at=ago(10))
    start(repo, "/dev", minutes=5)
    assert seen(repo)[0] == "active"


def test_a_signal_that_the_story_has_moved_past(repo):
    start(repo).say(TO_DEV, at=ago(10))
    write(repo, "review", minutes=5)
    assert seen(repo) == ("active", "/reviewer")
    write(repo, "green", minutes=5, tracking=f"**Phase Started:** {datetime.fromtimestamp(ago(5), UTC).isoformat()}\n")
    assert seen(repo) == ("active", "/dev")
    write(repo, "green", minutes=5)
    assert seen(repo) == ("handoff", "/dev")


def test_the_wrong_agent_at_work(repo):
    write(repo, "review")
    start(repo, "/dev", minutes=10)
    assert (seen(repo), codes(repo.item("7-1"))) == (("wrong-phase", "/reviewer"), ["wrong-phase"])
    write(repo, "review", tracking="**Tandem:** dev (files)\n")
    assert seen(repo)[0] == "active"


def test_an_agent_that_has_just_moved_the_phase_on_is_wrong_only_if_it_stops_there(repo):
    path, chat = write(repo, minutes=1), start(repo)
    chat.use("Edit", file_path=path, at=ago(0.9))
    assert seen(repo)[0] == "active"
    chat.say("Run /dev next.")
    assert seen(repo) == ("wrong-phase", "/dev")


@pytest.mark.parametrize("name", ["dev", "dev\n"])
def test_the_register_of_agents_names_one_only_for_a_session_with_a_transcript(repo, name):
    write(repo, "review")
    repo.write(".session/agents/abc", name)
    assert seen(repo)[0] == "active"
    Transcript.lead(repo.root, session="abc").say("Editing.")
    assert seen(repo) == ("wrong-phase", "/reviewer")


def test_other_business_is_left_alone(repo):
    write(repo)
    Transcript.lead(repo.root).say("Hello.")
    start(repo, "/pm", minutes=5)
    assert seen(repo)[0] == "active"


@pytest.mark.parametrize(
    ("path", "content", "command"),
    [
        (".claude/commands/pf-dev.md", "x", "/pf-dev"),
        (".pennyfarthing/init-manifest.json", '{"pf_version": "13.4.0"}', "/pf-dev"),
        (".pennyfarthing/init-manifest.json", '{"pf_version": "7.6.0"}', "/dev"),
        (".pennyfarthing/peloton-state.json", '{"active": true}', "/dev"),
    ],
)
def test_the_command_is_the_installs(repo, path, content, command):
    write(repo)
    repo.write(path, content)
    assert seen(repo) == ("active", command)


@pytest.mark.parametrize("sign", ["argument", "edit", "command", "words"])
def test_among_several_stories_a_session_goes_to_the_one_it_names(repo, sign):
    path = write(repo, story="7-1")
    write(repo, story="7-10", minutes=15)
    chat = start(repo, "/tea 7-1" if sign == "argument" else "/tea")
    if sign == "edit":
        chat.use("Edit", file_path=path, at=ago(20))
    if sign == "command":
        chat.run("cat .session/7-1-session.md", at=ago(20))
    chat.say("Story 7-1.\n" * (sign == "words") + TO_DEV, at=ago(10))
    assert (seen(repo, "7-1")[0], seen(repo, "7-10")[0]) == ("handoff", "active")
    assert "burn" in repo.item("7-1")["detail"] and "burn" not in repo.item("7-10")["detail"]


def test_one_that_names_none_gets_a_row_of_its_own_until_it_is_taken_up(repo):
    write(repo, story="7-1")
    write(repo, story="7-2")
    start(repo).say(TO_DEV, at=ago(10))
    start(repo, minutes=3000).say("Old?\n<!-- CYCLIST:QUESTION:open -->", at=ago(2990))
    waiting = [(item["kind"], item["detail"]["next_command"]) for item in repo.status()["items"] if item["needs_you"]]
    assert waiting == [("session", "/dev")]
    start(repo, "/dev", minutes=5)
    assert [item["needs_you"] for item in repo.status()["items"] if item["harness"] == "pennyfarthing"] == [None, None]


def test_a_session_of_a_story_that_is_gone_is_not_given_to_the_one_that_is_left(repo):
    write(repo)
    chat = start(repo)
    chat.use("Edit", file_path=str(repo.root / ".session/6-9-session.md"), at=ago(11))
    chat.say(TO_DEV, at=ago(10))
    assert [(item["kind"], item["needs_you"]) for item in repo.status()["items"]] == [
        ("session", None),
        ("story", None),
    ]


def test_the_example_in_a_printed_guide_is_no_handoff(repo):
    write(repo, "red")
    chat = Transcript.lead(repo.root)
    chat.run('pf agent start "tea"', f"Say this:\n```\n{BLOCK}\n```\n## Other phases\nCheck first.", at=ago(11))
    chat.say("Ready.", at=ago(10))
    assert (seen(repo), repo.item("7-1")["detail"]["agent"]) == (("active", "/tea"), "tea")


@pytest.mark.parametrize(
    ("more", "state"),
    [
        ({}, "wrong-phase"),
        ({"path": "setup red green review green"}, "active"),
        ({"body": review("REJECTED")}, "rework"),
    ],
)
def test_a_write_to_the_story_excuses_only_an_agent_whose_phase_has_been(repo, more, state):
    start(repo, "/reviewer", minutes=10).say("Reviewing.", at=ago(9))
    write(repo, "green", minutes=1, **more)
    assert repo.item("7-1")["state"] == state
