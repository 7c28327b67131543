"""Invents a Claude Code folder of a given size, and knows its true totals without parsing it.

Beside each call are the copies that must not count: a line for each block, growing output counts, forks, side
questions, progress lines and the usage in a result. The same size gives the same bytes.
"""

import math
import random
import re
import time
import uuid
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from msgspec.json import Encoder

Json = dict[str, Any]

COUNTS = {
    "input": "input_tokens",
    "output": "output_tokens",
    "cache_creation": "cache_creation_input_tokens",
    "cache_read": "cache_read_input_tokens",
}
_WORDS = "the of to in for task file test return import self value error path line def class if else None await"
_ENDINGS = {"": 730, ' = "x"': 250, " → é": 20, ' {"usage":{"input_tokens":9}}': 0.5}
_ENCODER = Encoder()


@dataclass
class _Thread:
    # On each of its lines.
    fields: Json
    model: str
    context: int
    recent_version: bool
    # Behind a gateway, a call has no request id.
    gateway: bool
    lines: list[Json] = field(default_factory=list)

    @property
    def is_subagent(self) -> bool:
        return "agentId" in self.fields


class Generator:
    def __init__(self, folder: Path, *, one_file: bool = False) -> None:
        self.totals: Counter[str] = Counter()
        self.calls = self.size = 0
        self.files: set[Path] = set()
        self._projects = folder / "projects"
        self._only_file = self._projects / "-home-dev-project0" / "long.jsonl" if one_file else None
        self._random = chance = random.Random(1)
        self._clock = 1_780_000_000.0
        words, endings = _WORDS.split(), chance.choices(list(_ENDINGS), list(_ENDINGS.values()), k=40_000)
        self._prose = "\n".join(
            "    " * chance.randrange(3) + " ".join(chance.choices(words, k=chance.randint(2, 12))) + ending
            for ending in endings
        )

    def fill(self, size: int) -> None:
        """Adds whole sessions, so it overshoots a little."""
        while self.size < size:
            self._session()

    def work_in(self, root: Path, sessions: int) -> None:
        """Adds sessions of the last days that edit files there, run the tests, and say that they pass."""
        self._clock = time.time() - 3 * 86400
        for number in range(sessions):
            self._session(root, f"sessions/part_{number}.py")

    def _finish(self, lead: _Thread, file: Path) -> None:
        file.parent.mkdir(exist_ok=True)
        file.write_text("LIMIT = 3\n")
        passed = "12 passed in 0.31s"
        steps = ((self._tool("Write", file_path=str(file)), "ok"), (self._tool("Bash", command="pytest -q"), passed))
        for tool, output in steps:
            self._call(lead, tool)
            self._result(lead, tool, output, {"stdout": output})
        self._call(lead, words=f"Added the limit in `{file.name}`.\n\n{self._text(900)}\n\nAll 12 tests pass.")

    def _text(self, median: int, spread: float = 1.0, most: int = 200_000) -> str:
        length = min(most, int(self._random.lognormvariate(math.log(median), spread)) + 1)
        start = self._random.randrange(len(self._prose) - length)
        return self._prose[start : start + length]

    def _hex(self, digits: int) -> str:
        return f"{self._random.getrandbits(4 * digits):0{digits}x}"

    def _uuid(self) -> str:
        return str(uuid.UUID(int=self._random.getrandbits(128), version=4))

    def _add(self, thread: _Thread, kind: str, **body: object) -> None:
        self._clock += self._random.random() * 6
        stamp = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(self._clock)) + f".{int(self._clock % 1 * 1000):03}Z"
        place = {"parentUuid": thread.lines[-1]["uuid"] if thread.lines else None, "isSidechain": thread.is_subagent}
        thread.lines.append(place | body | {"type": kind, "uuid": self._uuid(), "timestamp": stamp} | thread.fields)

    def _block(self) -> Json:
        if self._random.random() < 0.3:
            return {"type": "thinking", "thinking": "", "signature": self._hex(self._random.randint(200, 900))}
        return {"type": "text", "text": self._text(110)}

    def _call(self, thread: _Thread, tool: Json | None = None, words: str = "") -> Json:
        """Books one call, writes it once for each block, and returns its usage."""
        chance = self._random
        if thread.context > 170_000:
            thread.context = 20_000
            self._add(thread, "system", subtype="compact_boundary", content="compacted")
        written = int(chance.lognormvariate(6.8, 1.1))
        amounts = (chance.randint(1, 12), int(chance.lognormvariate(5.5, 1)) + 10, written, thread.context)
        thread.context += written
        self.calls += 1
        self.totals.update(dict(zip(COUNTS, amounts, strict=True)))
        short = written if thread.is_subagent else 0
        counts: Json = dict(zip(COUNTS.values(), amounts, strict=True))
        counts["cache_creation"] = {"ephemeral_5m_input_tokens": short, "ephemeral_1h_input_tokens": written - short}
        blocks = [self._block() for _ in range(chance.choices((0, 1, 2, 3, 5), (36, 49, 10, 4, 1))[0])]
        blocks.append(tool or {"type": "text", "text": words or self._text(900)})
        message = {"model": thread.model, "id": "msg_01" + self._hex(22), "type": "message", "role": "assistant"}
        request = {} if thread.gateway else {"requestId": "req_01" + self._hex(22)}
        for number, block in enumerate(blocks, 1):
            usage, stop = counts | {"service_tier": "standard"}, "tool_use" if tool else "end_turn"
            unfinished = thread.is_subagent and number < len(blocks)
            if unfinished:
                usage["output_tokens"] = number
            elif thread.recent_version:
                searches = {"web_search_requests": 0, "web_fetch_requests": 0}
                usage.update(server_tool_use=searches, iterations=[counts | {"type": "message"}], speed="standard")
            rest = {"content": [block], "stop_reason": None if unfinished else stop, "stop_sequence": None}
            self._add(thread, "assistant", message=message | rest | {"usage": usage}, **request)
        return usage

    def _tool(self, name: str, /, **given: str) -> Json:
        return {"type": "tool_use", "id": "toolu_01" + self._hex(22), "name": name, "input": given}

    def _result(self, thread: _Thread, tool: Json, content: str, details: Json) -> None:
        block = {"tool_use_id": tool["id"], "type": "tool_result", "content": content}
        self._add(thread, "user", message={"role": "user", "content": [block]}, toolUseResult=details)

    def _step(self, thread: _Thread) -> None:
        chance = self._random
        tool = self._tool(chance.choice(("Bash", "Read", "Edit", "Grep")), command=self._text(110, 1.3, 15_000))
        self._call(thread, tool)
        # Now and then an image.
        output = self._hex(500_000) if chance.random() < 0.001 else self._text(800, 1.6)
        self._result(thread, tool, output, {"stdout": output, "stderr": "", "interrupted": False})
        if chance.random() < 0.15:
            self._add(thread, "attachment", attachment={"type": "hook_success", "content": self._text(200)})

    def _dispatch(self, lead: _Thread, folder: Path) -> None:
        chance, agent, prompt = self._random, "a" + self._hex(16), self._text(400)
        name = f"{chance.choice(('impl', 'review', 'fix'))}-{chance.randint(1, 4)}_{chance.randint(1, 5)}"
        tool = self._tool("Agent", description=name, subagent_type="general-purpose", name=name, prompt=prompt)
        self._call(lead, tool)
        model = chance.choice(("claude-sonnet-4-6", "claude-haiku-4-5-20251001"))
        worker = replace(lead, fields=lead.fields | {"agentId": agent}, model=model, context=12_000, lines=[])
        self._add(worker, "user", message={"role": "user", "content": prompt})
        for _ in range(int(chance.lognormvariate(2.9, 0.7)) + 1):
            self._step(worker)
        last = self._call(worker)
        sidecar = {"agentType": "general-purpose", "description": name}
        if lead.recent_version:
            sidecar.update(name=name, toolUseId=tool["id"])
        else:
            for line in [line for line in worker.lines if line["type"] == "assistant"][::4]:
                copy = {key: line[key] for key in ("type", "timestamp", "message", "requestId", "uuid") if key in line}
                data = {"type": "agent_progress", "agentId": agent, "message": copy}
                self._add(lead, "progress", data=data, parentToolUseID=tool["id"])
        self._write(folder / f"agent-{agent}.jsonl", worker)
        if not self._only_file:
            (folder / f"agent-{agent}.meta.json").write_bytes(_ENCODER.encode(sidecar))
        self._result(lead, tool, "done", {"status": "completed", "prompt": prompt, "agentId": agent, "usage": last})

    def _session(self, root: Path | None = None, edited: str = "") -> None:
        chance, session = self._random, self._uuid()
        cwd, recent = f"/home/dev/project{chance.randrange(12)}", chance.random() < 0.7
        cwd = str(root or cwd)
        folder = self._projects / re.sub("[^A-Za-z0-9]", "-", cwd)
        version = "2.1.220" if recent else "2.1.42"
        fields = {"userType": "external", "cwd": cwd, "sessionId": session, "version": version, "gitBranch": "main"}
        lead = _Thread(fields, "claude-opus-4-7", 18_000, recent, gateway=chance.random() < 0.03)
        for number in range(min(1500, int(chance.lognormvariate(4, 1)) + 2)):
            roll = chance.random()
            if number == 0 or roll < 0.08:
                self._add(lead, "user", message={"role": "user", "content": self._text(200)})
                self._call(lead)
            elif roll < 0.125:
                self._dispatch(lead, folder / session / "subagents")
            elif roll < 0.128:
                error = {"id": self._uuid(), "model": "<synthetic>", "usage": dict.fromkeys(COUNTS.values(), 0)}
                self._add(lead, "assistant", message=error | {"content": [{"type": "text", "text": "API Error"}]})
            else:
                self._step(lead)
        if root:
            self._finish(lead, root / edited)
        self._write(folder / f"{session}.jsonl", lead)
        if (roll := chance.random()) < 0.08:
            self._fork(lead, folder)
        elif roll < 0.11 and not lead.gateway:
            self._side_question(lead, folder / session / "subagents")

    def _fork(self, lead: _Thread, folder: Path) -> None:
        own = {"sessionId": self._uuid()}
        fork = replace(lead, fields=lead.fields | own, lines=[line | own for line in lead.lines])
        for _ in range(self._random.randint(3, 30)):
            self._step(fork)
        self._write(folder / f"{own['sessionId']}.jsonl", fork)

    def _side_question(self, lead: _Thread, folder: Path) -> None:
        own = {"agentId": "aside_question-" + self._hex(16), "isSidechain": True}
        replay = [line | own for line in lead.lines[:60] if line["type"] != "progress"]
        for line in replay:
            if "requestId" in line:
                line["requestId"] = line["requestId"].replace("req_01", "req_02")
        side = replace(lead, fields=lead.fields | own, lines=replay)
        self._call(side)
        self._write(folder / f"agent-{own['agentId']}.jsonl", side)

    def _write(self, path: Path, thread: _Thread) -> None:
        path = self._only_file or path
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            self.size += file.write(_ENCODER.encode_lines(thread.lines))
        self.files.add(path)
