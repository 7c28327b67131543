"""A verdict that comes through `SubagentHandback`, and the rule that a stop is blocked once at most."""

import json

import pytest

from support.policy import REGISTRY, adopt, fenced, piped, verdict

RECORD = ".harness/evidence/T-1/gradle-runner.json"


class Subagent:
    def __init__(self, repo, transcript):
        self.repo, self.transcript, self.name = repo, transcript, "gradle-runner"
        self.hears("Run the tests.")

    def _line(self, role, content):
        with self.transcript.open("a") as file:
            print(json.dumps({"type": role, "message": {"role": role, "content": content}}), file=file)

    def _hook(self, name, **fields):
        event = {"hook_event_name": name, "cwd": str(self.repo.root), "agent_type": self.name, **fields}
        result = piped(self.repo, json.dumps(event), "hook", "claude")
        assert result.code == 0
        return result.json if result.out else None

    def hears(self, prompt):
        self._line("user", prompt)

    def hands_back(self, message, *, hooked=True):
        """The reason for a denial, if there is one."""
        given = {"message": message}
        self._line("assistant", [{"type": "tool_use", "id": "t", "name": "SubagentHandback", "input": given}])
        answer = hooked and self._hook("PreToolUse", tool_name="SubagentHandback", tool_input=given)
        self._line("user", [{"type": "tool_result", "tool_use_id": "t", "content": "ok"}])
        return answer["hookSpecificOutput"]["permissionDecisionReason"] if answer else None

    def stops(self, message="Handed back.", *, again=False):
        said = {"last_assistant_message": message, "stop_hook_active": again}
        return self._hook("SubagentStop", agent_transcript_path=str(self.transcript), **said)


@pytest.fixture
def agent(repo, tmp_path_factory):
    adopt(repo)
    return Subagent(repo, tmp_path_factory.mktemp("subagents") / "agent-1.jsonl")


def test_a_bad_one_is_denied_and_a_good_one_is_recorded_and_may_stop(repo, agent):
    assert "no command was run" in agent.hands_back(fenced(verdict(repo, commands=[])))
    assert "there is no verdict" in agent.hands_back("All is well.")
    assert RECORD not in repo.files()
    assert agent.hands_back(fenced(verdict(repo))) is None
    assert json.loads(repo.read(RECORD))["verdict"] == "ready"
    repo.write("README.md", "Another agent works on.\n")
    assert agent.stops() is None
    assert agent.stops("") is None


def test_with_no_hook_on_the_tool_it_is_found_at_the_stop(repo, agent):
    agent.hands_back(fenced(verdict(repo, commands=[])), hooked=False)
    assert "no command was run" in agent.stops()["reason"]
    agent.hands_back(fenced(verdict(repo)), hooked=False)
    assert agent.stops() is None
    assert RECORD in repo.files()


def test_it_does_not_answer_for_a_later_prompt_or_for_another_agent(repo, agent):
    agent.hands_back(fenced(verdict(repo)))
    agent.name = "implementer"
    assert "may not speak for" in agent.stops()["reason"]
    agent.name = "gradle-runner"
    agent.hears("Now the other module.")
    assert "there is no verdict" in agent.stops()["reason"]


def test_a_verdict_in_the_closing_words_comes_first(repo, agent):
    agent.hands_back("All is well.")
    assert agent.stops(fenced(verdict(repo))) is None
    assert RECORD in repo.files()


def test_a_stop_is_blocked_once_and_then_the_user_is_told(repo, agent):
    agent.transcript.unlink()
    assert agent.stops()["decision"] == "block"
    answer = agent.stops(again=True)
    assert list(answer) == ["systemMessage"] and "there is no verdict" in answer["systemMessage"]
    assert RECORD not in repo.files()
    assert agent.stops(fenced(verdict(repo)), again=True) is None
    assert RECORD in repo.files()


def test_plain_words_get_back_from_other_agents_and_past_a_broken_registry(repo, agent):
    agent.name = "Explore"
    assert agent.hands_back("Found it.") is None
    given = fenced(verdict(repo))
    repo.write(REGISTRY, "{")
    assert agent.hands_back("The registry is broken.") is None
    assert "cannot check" in agent.hands_back(given)
