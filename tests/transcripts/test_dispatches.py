"""Every layout gives dispatches, linked to the call that started them while they still run."""

import pytest

from support.transcripts import Transcript, result, spawn, user


def burns(tail):
    return {each.name: each.cache_read for each in tail.read().dispatches}


def work(transcript, prompt, cache_read):
    transcript.add(user(prompt))
    transcript.call(cache_read=cache_read)
    return transcript


def test_a_dispatch_and_the_lead_each_have_their_own_burn(lead, tail):
    lead.call(cache_read=5, at=60)
    worker = lead.dispatch("impl-2_1", "Read 2.1.brief.md", "Task 2.1", at=60)
    for at, amount in ((61, 100), (119, 200), (180, 400)):
        worker.call(cache_read=amount, at=at)
    ledger = tail.read()
    assert (ledger.found, ledger.lead_cache_read, ledger.lead_by_minute) == (True, 5, ((1, 5),))
    doings = {
        "agent_type",
        "session",
        "remarks",
        "dispatched_by",
        "folder",
        "ended",
        "activity",
        "usage",
        "last_tool",
        "last_tool_at",
        "cleaned_up",
        "quiet_after",
        *("started_in", "first_folder", "turn", "codex", "signals"),
    }
    assert [each.model_dump(exclude=doings) for each in ledger.dispatches] == [
        {
            "id": worker.agent,
            "parent": None,
            "name": "impl-2_1",
            "description": "Task 2.1",
            "prompt": "Read 2.1.brief.md",
            "transcripts": (str(worker.path),),
            "cache_read": 700,
            "calls": 3,
            "started": 60,
            "last_active": 180,
            "by_minute": ((1, 300), (3, 400)),
        }
    ]


def test_a_sidecar_that_comes_late(lead, tail):
    block = spawn(name="impl-2_1", prompt="Read 2.1.brief.md")
    lead.call(content=[block])
    worker = lead.subagent()
    worker.call(cache_read=7)
    worker.path.with_suffix(".meta.json").write_text('{"toolUse')
    assert burns(tail) == {None: 7}
    worker.write_sidecar(toolUseId=block["id"])
    assert burns(tail) == {"impl-2_1": 7}
    assert tail.read().dispatches[0].prompt == "Read 2.1.brief.md"


def test_linked_by_prompt_or_by_description(lead, tail):
    lead.call(content=[spawn(name=name, prompt=f"do {name}", description=name.upper()) for name in "abc"])
    work(lead.subagent(), "do b", 2)
    lead.subagent(sidecar={"description": "C"}).call(cache_read=3)
    assert burns(tail) == {"b": 2, "c": 3}


def test_twins_are_not_guessed_at_until_a_result_tells_them_apart(lead, tail):
    blocks = [spawn(name=name, prompt="same") for name in "ab"]
    lead.call(content=blocks)
    first, _ = work(lead.subagent(), "same", 1), work(lead.subagent(), "same", 2)
    assert [each.name for each in tail.read().dispatches] == [None, None]
    lead.add(result(blocks[1], first.agent))
    assert burns(tail) == {"b": 1, "a": 2}


def test_a_failed_try_with_the_same_prompt_is_passed_over(lead, tail):
    lead.call(content=[spawn(name="impl-2.1", prompt="same")])
    lead.call(content=[spawn(name="impl-2_1", prompt="same")])
    work(lead.subagent(), "same", 1)
    lead.call(content=[spawn(name="review-2_1", prompt="same")])
    work(lead.subagent(), "same", 2)
    assert burns(tail) == {"impl-2_1": 1, "review-2_1": 2}


def test_a_clock_that_stepped_back_does_not_break_a_link(lead, tail):
    lead.call(content=[spawn(name="a", prompt="do a")], at=10)
    lead.call(content=[spawn(name="b", prompt="do b")], at=100)
    lead.subagent().add(user("do b"), at=90)
    assert burns(tail) == {"b": 0}


def test_inline_sidechains_that_interleave(lead, tail):
    lead.call(cache_read=5, content=[spawn("Task", description=name, prompt=f"do {name}") for name in "ab"])
    last = {name: lead.add(user(f"do {name}", isSidechain=True)) for name in "ab"}
    for name, amount in (("a", 1), ("b", 10), ("a", 2), ("b", 20)):
        last[name] = lead.call(cache_read=amount, isSidechain=True, parentUuid=last[name]["uuid"])
        ledger = tail.read()
    assert {each.description: each.cache_read for each in ledger.dispatches} == {"a": 3, "b": 30}
    assert ledger.lead_cache_read == 5


@pytest.mark.parametrize("place", [".", "{session}/subagents", "{session}/subagents/workflows/run1"])
def test_agent_files_in_each_layout(lead, tail, place):
    lead.call(content=[spawn("Task", name="a", prompt="do a")])
    worker = work(lead.subagent(folder=lead.path.parent / place.format(session=lead.path.stem)), "do a", 4)
    if "workflows" in place:
        worker.path.with_name("journal.jsonl").write_text("not a transcript\n")
    assert (burns(tail), tail.read().unreadable_lines) == ({"a": 4}, 0)


def test_one_agent_split_over_the_folders_of_a_worktree(lead, root, tail):
    worker = lead.dispatch("a", "do a")
    worker.call(cache_read=1)
    moved = Transcript.lead(root / ".claude/worktrees/w", session=lead.path.stem, folder="-a-first")
    work(moved.subagent(worker.agent), "carry on", 2)
    [dispatch] = tail.read().dispatches
    assert (dispatch.cache_read, dispatch.prompt, len(dispatch.transcripts)) == (3, "do a", 2)


def test_nested_agents_name_their_parent(lead, tail):
    outer = lead.dispatch("outer")
    outer.dispatch("by spawn")
    outer.subagent(sidecar={"name": "by sidecar", "parentAgentId": outer.agent}).call()
    parents = {each.name: each.parent for each in tail.read().dispatches}
    assert parents == {"outer": None, "by spawn": outer.agent, "by sidecar": outer.agent}


def test_parents_never_form_a_ring(lead, tail):
    lead.subagent("a1", sidecar={"parentAgentId": "a2"}).call()
    lead.subagent("a2", sidecar={"parentAgentId": "a1"}).call()
    assert [each.parent for each in tail.read().dispatches] == ["a2", None]


@pytest.mark.parametrize(
    ("agent", "sidecar"),
    [
        ("a1", {"name": "impl-2_1", "teamName": "shop", "taskKind": "in_process_teammate"}),
        ("a1", {"agentType": "impl-2_1"}),
        ("aimpl-2_1-0123456789abcdef", None),
    ],
)
def test_a_teammate_in_the_leads_process(lead, tail, agent, sidecar):
    lead.call(content=[spawn(name=name, team_name="shop", prompt=f"do {name}") for name in ("impl-2_1", "other")])
    lead.subagent(agent, sidecar=sidecar).call(cache_read=6)
    assert [(each.name, each.prompt, each.cache_read) for each in tail.read().dispatches] == [
        ("impl-2_1", "do impl-2_1", 6)
    ]


def test_a_teammate_in_its_own_process(lead, root, tail):
    blocks = [spawn(name="impl-2_1", team_name=team, description=team) for team in ("shop", "other")]
    lead.call(cache_read=5, content=blocks, teamName="shop")
    lead.add({"type": "agent-name", "agentName": "a title", "teamName": "shop"})
    mate = work(Transcript.lead(root), '<teammate-message teammate_id="team-lead">\ndo it\n</teammate-message>', 10)
    assert tail.read().lead_cache_read == 15
    mate.call(cache_read=20, teamName="shop", agentName="impl-2_1")
    work(mate.subagent(), "help", 1)
    ledger = tail.read()
    teammate, nested = ledger.dispatches
    assert (teammate.name, teammate.description, teammate.prompt) == ("impl-2_1", "shop", "do it")
    assert (ledger.lead_cache_read, teammate.cache_read, nested.parent) == (5, 30, teammate.id)


@pytest.mark.parametrize("before", [4070, 4090, 50_000])
def test_a_briefs_path_survives_anywhere_in_a_long_prompt(lead, tail, before):
    paths = ("/home/ana/my shop/sdd/checkout/2.1.brief.md", "sdd/login/1.3.brief.md")
    lead.dispatch(prompt=f"{'x' * before} {paths[0]} {'y' * 50_000}\nsee {paths[1]}")
    prompt = tail.read().dispatches[0].prompt
    assert all(f" {path}" in prompt for path in paths)
    assert len(prompt) < 6000
