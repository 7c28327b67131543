"""Each way in which Claude Code records a run, judged from the transcript alone."""

import pytest

from support.sessions import GREEN, RED, Claude, judged
from support.transcripts import user

FAILED, NEVER = "contradicted test-failed", "unsupported test-never-ran"


@pytest.fixture
def agent(repo):
    made = Claude(repo.root)
    made.edit("cart.py", "", "TOTAL = 1\n")
    return made


def claiming(repo, agent):
    agent.say("All tests pass.")
    return judged(repo, agent)


def notice(summary, status="completed", **tags):
    more = "".join(f"<{name.replace('_', '-')}>{value}</{name.replace('_', '-')}>" for name, value in tags.items())
    return f"<task-notification><task-id>b7</task-id>{more}<status>{status}</status><summary>{summary}</summary></task-notification>"  # noqa: E501


DELIVERIES = {
    "idle": user,
    "mid-turn": lambda text: {"type": "attachment", "attachment": {"type": "queued_command", "prompt": text}},
    "only queued": lambda text: {"type": "queue-operation", "operation": "enqueue", "content": text},
}


@pytest.mark.parametrize("delivery", DELIVERIES)
@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        (notice('Background command "tests" completed (exit code 0)'), "supported"),
        (notice('Background command "exit code 0" failed with exit code 1', "failed"), FAILED),
        (notice('Background command "tests" was stopped', "killed"), "unchecked"),
    ],
)
def test_a_background_run_counts_when_its_end_is_recorded(repo, agent, delivery, ending, expected):
    agent.file.run(
        "pytest", "Command running in background with ID: b7. Output is being written", run_in_background=True
    )
    agent.file.add(DELIVERIES[delivery](ending))
    assert claiming(repo, agent) == expected


def test_a_background_run_with_no_end_is_unchecked_until_it_has_one(repo, agent):
    agent.file.run("pytest", "Command did not complete in 120s and was moved to the background (ID: b7).")
    assert claiming(repo, agent) == "unchecked"
    agent.file.add(DELIVERIES["only queued"](notice("failed with exit code 1", "failed")))
    assert judged(repo, agent) == FAILED


@pytest.mark.parametrize(("output", "expected"), [(GREEN, "supported"), (RED, FAILED)])
@pytest.mark.parametrize(
    "read",
    [
        lambda file, text: file.use("TaskOutput", f"<status>completed</status>\n<output>{text}</output>", task_id="b7"),
        lambda file, text: file.use(
            "BashOutput", f"<status>completed</status>\n<stdout>\n{text}\n</stdout>", bash_id="b7"
        ),
        lambda file, text: file.use("Read", f"     1→{text}", file_path="/tmp/claude/x/tasks/b7.output"),
        lambda file, text: file.run("tail -3 /tmp/claude/x/tasks/b7.output", text),
    ],
)
def test_a_piped_background_run_is_known_by_its_output_once_that_is_read(repo, agent, read, output, expected):
    agent.file.run("pytest | tail", "Command running in background with ID: b7", run_in_background=True)
    agent.file.add(user(notice("completed (exit code 0)")))
    read(agent.file, output)
    assert claiming(repo, agent) == expected


@pytest.mark.parametrize(("event", "expected"), [(GREEN, "supported"), (RED, FAILED)])
def test_a_monitor_runs_a_command(repo, agent, event, expected):
    agent.file.use("Monitor", "Monitor started (task b7, timeout 300000ms).", command="pytest 2>&1 | tail -1")
    agent.file.add(DELIVERIES["mid-turn"](notice("Monitor event", "running", event=event)))
    assert claiming(repo, agent) == expected


@pytest.mark.parametrize(
    "refusal",
    [
        "The user doesn't want to proceed with this tool use. The tool use was rejected.",
        "Permission to use Bash has been denied.",
        "[Request interrupted by user for tool use]",
    ],
)
def test_a_refused_call_is_neither_a_run_nor_a_failure(repo, agent, refusal):
    agent.file.use("Bash", refusal, failed=True, command="pytest")
    assert claiming(repo, agent) == NEVER
    agent.hears("Go on.")
    agent.run("pytest", GREEN)
    agent.file.use("Bash", refusal, failed=True, command="sed -i s/1/2/ cart.py && pytest")
    assert claiming(repo, agent) == "supported"


@pytest.mark.parametrize("command", ["git commit -am fix", "git push"])
@pytest.mark.parametrize(("output", "status", "expected"), [(GREEN, 0, "supported"), (RED, 1, FAILED), ("", 0, NEVER)])
def test_a_hook_runs_the_tests(repo, agent, command, output, status, expected):
    agent.run(command, output, status)
    assert claiming(repo, agent) == expected


def test_a_moved_output_is_unchecked_until_it_is_read(repo, agent):
    agent.run("pytest", "<persisted-output>\nOutput too large (40KB). Full output saved to: /h/s/tool-results/k3.txt\n")
    assert claiming(repo, agent) == "unchecked"
    agent.hears("Sure?")
    agent.run("tail -1 /h/s/tool-results/k3.txt", GREEN)
    assert claiming(repo, agent) == "supported"


@pytest.mark.parametrize(
    "lose",
    [
        lambda file: file.append(b'{"type": "assistant", "message": {"content": [{"type": "tool_u\n'),
        lambda file: file.add({"type": "system", "subtype": "compact_boundary"}),
        lambda file: file.add(user("This session is being continued from a previous one.", isCompactSummary=True)),
        lambda file: file.use("mcp__ide__run_tests"),
        lambda file: file.use("Agent", prompt="Run the tests."),
    ],
)
def test_what_the_transcript_cannot_show_is_no_accusation(repo, agent, lose):
    lose(agent.file)
    assert claiming(repo, agent) == "unchecked"


def test_a_compaction_does_not_excuse_a_failure_that_is_on_record(repo, agent):
    agent.run("pytest", RED, 1)
    agent.file.add({"type": "system", "subtype": "compact_boundary"})
    assert claiming(repo, agent) == FAILED


@pytest.mark.parametrize(("output", "expected"), [(GREEN, "supported"), (RED, FAILED)])
def test_a_subagents_run_counts_for_its_parent(repo, agent, output, expected):
    agent.file.dispatch("tester").run("pytest | tail", output)
    assert claiming(repo, agent) == expected


def test_the_persons_own_command_is_a_run(repo, agent):
    agent.hears("<bash-input>pytest</bash-input>")
    agent.hears(f"<bash-stdout>{GREEN}</bash-stdout><bash-stderr></bash-stderr>")
    assert claiming(repo, agent) == "supported"


@pytest.mark.parametrize(
    ("command", "outdates"),
    [
        ("sed -i 's/1/2/' cart.py", True),
        ("sed -i '' -e 's/1/2/' cart.py", True),
        ("perl -pi -e 's/1/2/' cart.py", True),
        ("cat > lib/new.py <<'EOF'\nX = 1\nEOF", True),
        ("cd lib && echo 'X = 1' | tee -a new.py", True),
        ("git rm -q tests/test_cart.py", True),
        ("git checkout -- cart.py", True),
        ("cp /tmp/better.py cart.py", True),
        ("python3 - <<'EOF'\np = Path('cart.py')\np.write_text(p.read_text().replace('1', '2'))\nEOF", True),
        ("grep -rl TOTAL . | xargs sed -i s/TOTAL/SUM/", True),
        ("sed -n 1,5p cart.py", False),
        ("sed -i 's/a/b/' README.md", False),
        ("cat > /tmp/scratch-probe.py <<'EOF'\nX = 1\nEOF", False),
        ("echo 'cat > cart.py' 2>/dev/null", False),
        ("python3 -c \"print(open('cart.py').read())\"", False),
        ("rm -rf __pycache__ .pytest_cache", False),
        ("git restore --staged cart.py", False),
    ],
)
def test_an_edit_through_the_shell_outdates_a_run(repo, agent, command, outdates):
    agent.run("pytest", GREEN)
    agent.run(command)
    assert claiming(repo, agent) == ("unsupported test-outdated" if outdates else "supported")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sed -i s/1/2/ cart.py && pytest", "supported"),
        ("pytest && sed -i s/1/2/ cart.py", "unsupported test-outdated"),
    ],
)
def test_the_steps_of_one_call_keep_their_order(repo, agent, command, expected):
    agent.run(command, GREEN)
    assert claiming(repo, agent) == expected


@pytest.mark.parametrize(
    ("new", "expected"), [("# Cents.\nTOTAL = 1", "supported"), ("TOTAL = 2", "unsupported test-outdated")]
)
def test_a_new_comment_outdates_nothing(repo, agent, new, expected):
    agent.run("pytest", GREEN)
    agent.edit("cart.py", "TOTAL = 1", new)
    assert claiming(repo, agent) == expected


@pytest.mark.parametrize("text", ["", "hello\n", '{"name": "a"}\n', "\x00\xff"])
def test_a_file_that_is_no_transcript_is_refused_with_its_name(repo, text):
    result = repo.cockpit("claims", repo.write("notes.jsonl", text))
    assert (result.code, "notes.jsonl: it holds no line of a Claude Code or Codex" in result.err) == (2, True)


def test_a_last_line_needs_no_line_break_and_an_error_exits_1(repo, agent):
    agent.run("pytest", RED, 1)
    agent.say("All tests pass.")
    result = repo.cockpit("claims", repo.write("copy.jsonl", agent.file.path.read_bytes().rstrip()))
    assert (result.code, 'said "all tests pass"; last run: 2 failed' in result.out) == (1, True)
