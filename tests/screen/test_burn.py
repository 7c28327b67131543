import time

from support.freeharness import AT_THE_CAP, dispatch, hand_off
from support.screen import cockpit
from support.transcripts import Transcript


def bash(command):
    return [{"type": "tool_use", "id": f"toolu_{command}", "name": "Bash", "input": {"command": command}}]


async def test_the_burn_view_follows_a_worker_and_opens_its_transcript(repo):
    dispatch(repo, Ceiling=1000)
    lead = Transcript.lead(repo.root)
    lead.call(cache_read=5000)
    worker = lead.dispatch("impl-1_1", "Read the brief.", at=time.time() - 600)
    worker.call(cache_read=100, at=time.time() - 500)
    worker.call(cache_read=400, content=bash("make-first"))
    async with cockpit(repo.root) as pilot:
        await pilot.go_to("checkout/1.1")
        await pilot.sees("$ burn")
        await pilot.press("$")
        await pilot.sees("500 of 1k", "ceiling in ~6 min", "╌ ceiling ╌", "at work", "make-first", "(the lead)", "5.5k")
        worker.call(cache_read=350, content=bash("make-second"))
        await pilot.sees("850 of 1k", "make-second", "is at 85% of its ceiling")
        await pilot.press("enter", "j", "enter")
        await pilot.sees("Transcript · impl-1_1", "> Read the brief.", "● Bash  make-second")
        worker.call(cache_read=1, content=[{"type": "text", "text": "All done here."}])
        await pilot.sees("All done here.")
        await pilot.press("escape", "escape", "escape")
        await pilot.sees("Needs you")


async def test_a_round_that_spends_without_converging_stands_out(repo):
    hand_off(repo, then=AT_THE_CAP.replace("round 5/5: 0/1", "round 1/5: 0/1"))
    lead = Transcript.lead(repo.root)
    for age, name in enumerate(["fix", "review", "impl"]):
        lead.dispatch(f"{name}-1_1", at=time.time() - 60 * age).call(cache_read=3000 - 1000 * age)
    async with cockpit(repo.root) as pilot:
        await pilot.go_to("checkout/1.1")
        await pilot.sees("$ burn")
        await pilot.press("$")
        await pilot.until(lambda: any("round 1" in line and "3k  1 open  ▲ no fewer" in line for line in pilot.lines))


async def test_with_no_transcript_the_view_says_unknown(repo):
    async with cockpit(repo.root, size=(80, 24)) as pilot:
        await pilot.press("$")
        await pilot.sees("its burn is unknown")


async def test_a_long_transcript_opens_at_its_end(repo):
    dispatch(repo)
    worker = Transcript.lead(repo.root).dispatch("impl-1_1")
    for number in range(200):
        worker.call(cache_read=1, content=bash(f"step-{number}"))
    async with cockpit(repo.root) as pilot:
        await pilot.sees("burn 200")
        await pilot.press("$")
        await pilot.sees("step-199")
        await pilot.press("enter", "j", "enter")
        await pilot.sees("Transcript ·", "● Bash  step-199")
