"""What the hooks cost an agent. Exit 1 on a miss.

usage: .venv/bin/python benchmarks/hooks.py
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from live_claims import lie
from timing import COCKPIT, ROUNDS
from usage import environment_in

MEGABYTES = 20


def long_transcript(path: Path, root: Path) -> None:
    """Files that were read, 4 KB at a time."""
    with path.open("w") as file:
        for number in range(MEGABYTES * 2**20 // 4500):
            call = {"type": "tool_use", "id": f"t{number}", "name": "Read", "input": {"file_path": f"{root}/{number}"}}
            result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": "a line of code\n" * 256}
            for kind, block in (("assistant", call), ("user", result)):
                message = {"id": f"m{number}", "role": kind, "content": [block]}
                line = {"type": kind, "cwd": str(root), "timestamp": "2026-01-01T00:00:00Z", "message": message}
                file.write(json.dumps(line | {"sessionId": path.stem}) + "\n")


def main(folder: Path) -> int:
    transcript, times = folder / "session.jsonl", defaultdict(list)
    long_transcript(transcript, folder)
    environment = environment_in(folder)

    def run(name: str, command: list[str], **fields: object) -> bytes:
        given = json.dumps({"session_id": "session", "transcript_path": str(transcript), **fields}).encode()
        start = time.perf_counter()
        ran = subprocess.run(command, input=given, env=environment, capture_output=True, check=True)
        times[name].append(time.perf_counter() - start)
        return ran.stdout

    hook, stop = [COCKPIT, "hook", "claude"], {"hook_event_name": "Stop", "stop_hook_active": False}
    for number in range(1, ROUNDS + 1):
        run("bare Python", [sys.executable, "-c", "pass"])
        run("after a tool call", hook, hook_event_name="PostToolUse", tool_name="Read")
        lie(transcript, folder, number)
        name = "gate, first reading" if number == 1 else "gate"
        if b'"block"' not in run(name, hook, last_assistant_message="All tests pass.", **stop):
            raise SystemExit("the gate let a false claim through")
    median = {name: statistics.median(each) for name, each in times.items()}
    for name, seconds in median.items():
        print(f"{name:20} {seconds * 1000:6.0f} ms {seconds / median['bare Python']:6.1f} times")
    return int(median["after a tool call"] > 2.5 * median["bare Python"] or median["gate"] > 0.3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch).resolve()))
