"""The demo scene, on the real screen."""

import shutil
import time

from harness_cockpit.cockpit.demo.player import build_demo
from harness_cockpit.cockpit.harnesses.wf_capsule import HARNESS
from support.screen import cockpit
from support.transcripts import Transcript


async def test_the_lead_sees_the_gate_and_is_asked_in_the_end(tmp_path):
    clock = [time.time()]
    player = build_demo(tmp_path.resolve() / "shop", [HARNESS], lambda: clock[0])
    async with cockpit(player.stage.root, locations=player.stage.locations) as lead:
        await lead.sees("1 needs you", "closed without its Full gate", "last written 1h ago", "[ ] reflector PASS")
        await lead.press("enter", "]")
        await lead.sees("“PASS on the specification”", "no transcript to check it against")
        for _ in range(8):
            player.step()
            clock[0] += 40
        await lead.sees("2 need you", "asks: Should wrapping", "review  Close once")


async def test_a_task_that_is_archived_while_watched_leaves_the_queue(tasks):
    folder = tasks.write(status="closed", tier="light")
    async with cockpit(tasks.repo.root) as lead:
        await lead.sees("1 needs you")
        (archive := folder.with_name("_archive") / "2026/03/04").mkdir(parents=True)
        shutil.move(folder, archive)
        await lead.sees("0 need you", "Light tier · archived")


async def test_delegation_is_ticked_only_by_a_transcript(tasks):
    folder = tasks.write(status="active", mode="wf-max")
    async with cockpit(tasks.repo.root) as lead:
        await lead.sees("[?] all source delegated", "cannot check: no transcript")
        controller = Transcript.lead(tasks.repo.root)
        controller.use("Write", file_path=str(folder / "STATE.json"))
        await lead.sees("[x] all source delegated")
        controller.use("Edit", file_path=str(tasks.repo.root / "app.py"))
        await lead.sees("[ ] all source delegated", "1 needs you")
