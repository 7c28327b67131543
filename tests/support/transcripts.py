"""Writes Claude Code transcripts and Codex rollouts, line by line, where the cockpit looks for them.

lead = Transcript.lead(repo.root)
worker = lead.dispatch("impl-2_1", "Read .freeharness/sdd/checkout/2.1.brief.md")
worker.call(cache_read=1000)
"""

import itertools
import json
import os
import re
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from harness_cockpit.cockpit.workspace.locations import Locations
from harness_cockpit.cockpit.workspace.transcripts.tail import TranscriptTail

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MODEL = "claude-sonnet-4-6"
_numbers = itertools.count(1)


def fresh(prefix):
    return f"{prefix}{next(_numbers):016x}"


def answer(input=0, output=0, cache_creation=0, cache_read=0, *, id=None, model=MODEL, content=(), **fields):
    """An assistant line. `fields` go on the line itself; None leaves one out."""
    usage = {
        "input_tokens": input,
        "output_tokens": output,
        "cache_creation_input_tokens": cache_creation,
        "cache_read_input_tokens": cache_read,
    }
    message = {"id": fresh("msg_") if id is None else id, "model": model, "content": list(content), "usage": usage}
    return {"message": message, "type": "assistant", "requestId": fresh("req_"), **fields}


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def spawn(tool="Agent", **given):
    """The block that starts a dispatch."""
    return {"type": "tool_use", "id": fresh("toolu_"), "name": tool, "input": given}


def result(block, agent):
    """The parent's line for a dispatch that has ended."""
    content = [{"type": "tool_result", "tool_use_id": block["id"], "content": "done"}]
    return user(content, toolUseResult={"status": "completed", "agentId": agent})


def progress(block, agent, line):
    """The parent's copy of a subagent's line."""
    data = {"type": "agent_progress", "agentId": agent, "message": line}
    return {"type": "progress", "parentToolUseID": block["id"], "data": data}


def dispatches_in(root):
    return TranscriptTail(Locations.of_user(), root).read().dispatches


class Transcript:
    """One file. `fields` go on each of its lines."""

    def __init__(self, path, **fields):
        self.path = Path(path)
        self.fields = fields

    @classmethod
    def lead(cls, cwd, *, session=None, folder=None, claude=None, **fields):
        """A session's main file, in `CLAUDE_CONFIG_DIR` unless `claude` names another folder."""
        session = session or fresh("session-")
        projects = Path(claude or os.environ["CLAUDE_CONFIG_DIR"], "projects")
        path = projects / (folder or re.sub("[^A-Za-z0-9]", "-", str(cwd))) / f"{session}.jsonl"
        return cls(path, cwd=str(cwd), sessionId=session, isSidechain=False, **fields)

    @property
    def agent(self):
        return self.fields["agentId"]

    def subagent(self, agent=None, *, folder=None, sidecar=None, **fields):
        """A subagent's file with no line yet, and nothing about it in its parent's."""
        agent = agent or fresh("a")
        beside = self.path.parent if self.fields["isSidechain"] else self.path.with_suffix("") / "subagents"
        own = {"cwd": self.fields["cwd"], "sessionId": self.fields["sessionId"], "isSidechain": True, "agentId": agent}
        made = Transcript((folder or beside) / f"agent-{agent}.jsonl", **(own | fields))
        if sidecar is not None:
            made.write_sidecar(**sidecar)
        return made

    def dispatch(self, name=None, prompt="Do the work.", description="A task", *, at=None):
        """Starts a subagent as a recent Claude Code does, and returns its transcript."""
        block = spawn(prompt=prompt, description=description, **({"name": name} if name else {}))
        self.call(content=[block], at=at)
        made = self.subagent(sidecar={"description": description, "name": name, "toolUseId": block["id"]})
        made.add(user(prompt), at=at)
        return made

    def call(self, *counts, at=None, **fields):
        """Appends an assistant line; the arguments are those of `answer`."""
        return self.add(answer(*counts, **fields), at=at)

    def use(self, tool, output="ok", *, failed=False, at=None, **given):
        """A tool call, and its result unless `output` is None. Returns the call's block."""
        block = spawn(tool, **given)
        self.call(content=[block], at=at)
        if output is not None:
            heard = {"type": "tool_result", "tool_use_id": block["id"], "content": output, "is_error": failed}
            self.add(user([heard]), at=at)
        return block

    def run(self, command, output="", *, status=0, at=None, **given):
        """A shell call that ends with that exit status."""
        output = f"Exit code {status}\n{output}" if status else output
        return self.use("Bash", output, failed=bool(status), at=at, command=command, **given)

    def say(self, text, *, final=True, at=None):
        """Text from the assistant, which ends its turn if it is final."""
        line = answer(content=[{"type": "text", "text": text}])
        line["message"]["stop_reason"] = "end_turn" if final else None
        return self.add(line, at=at)

    def add(self, line, *, at=None):
        """Appends a line, stamped `at` seconds since the epoch or now, and returns it as written."""
        timestamp = datetime.fromtimestamp(time.time() if at is None else at, UTC).isoformat()
        whole = {"uuid": fresh("line-"), "timestamp": timestamp.replace("+00:00", "Z"), **self.fields, **line}
        whole = {name: value for name, value in whole.items() if value is not None}
        self.append(json.dumps(whole).encode() + b"\n")
        return whole

    def append(self, raw):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(raw)

    def write_sidecar(self, **fields):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.with_suffix(".meta.json").write_text(json.dumps(fields))


def codex_usage(input, cached, output):
    return {"input_tokens": input, "cached_input_tokens": cached, "output_tokens": output}


class Rollout:
    """One Codex thread's file, in `CODEX_HOME`. `meta` goes into its first line."""

    def __init__(self, cwd, *, model="gpt-5.4", ordinals=False, at=None, **meta):
        self.id, self.cwd, self.total = fresh("thread-"), cwd, (0, 0, 0)
        self.path = Path(os.environ["CODEX_HOME"], "sessions/2026/04/23", f"rollout-{self.id}.jsonl")
        self._ordinals = itertools.count() if ordinals else None
        self.add("session_meta", {"id": self.id, "cwd": str(cwd), "source": "cli", **meta}, at=at)
        self.add("turn_context", {"cwd": str(cwd), "model": model}, at=at)

    def subagent(self, name=None, prompt=None, *, role=None, **options):
        """With a prompt, the parent logs the spawn, as older versions do."""
        told = {"parent_thread_id": self.id, "agent_nickname": "Ada", "agent_role": role}
        told["agent_path"] = name and f"/root/{name}"
        made = Rollout(self.cwd, source={"subagent": {"thread_spawn": told}}, **options)
        if prompt:
            self.event("collab_agent_spawn_end", call_id=fresh("call_"), new_thread_id=made.id, prompt=prompt)
        return made

    def fork(self, **options):
        """A thread that opens with this one's lines, stamped anew."""
        made = Rollout(self.cwd, forked_from_id=self.id, **options)
        for line in map(json.loads, self.path.read_text().splitlines()):
            made.add(line["type"], line["payload"], at=options.get("at"))
        made.total = self.total
        return made

    def call(self, *counts, recorded=False, at=None):
        """Input, the cached part of it, and output. Newer versions write a record before the count."""
        if recorded:
            self.record(*counts, at=at)
        self.total = tuple(map(sum, zip(self.total, counts, strict=True)))
        self.count(self.total, counts, at=at)

    def record(self, *counts, at=None):
        payload = {"response_id": fresh("resp_"), "thread_id": self.id, "usage": codex_usage(*counts)}
        self.add("token_usage_record", payload, at=at)

    def count(self, total, last, *, at=None):
        info = {"total_token_usage": codex_usage(*total), "last_token_usage": last and codex_usage(*last)}
        self.event("token_count", info=info, at=at)

    def event(self, kind, *, at=None, **fields):
        self.add("event_msg", {"type": kind, **fields}, at=at)

    def add(self, kind, payload, *, at=None):
        line = {"type": kind, "payload": payload, "ordinal": self._ordinals and next(self._ordinals), "uuid": None}
        Transcript(self.path).add(line, at=at)

    def archive(self):
        folder = Path(os.environ["CODEX_HOME"], "archived_sessions")
        folder.mkdir(exist_ok=True)
        self.path = self.path.rename(folder / self.path.name)

    def compress(self):
        plain, self.path = self.path, self.path.with_suffix(".jsonl.zst")
        self.path.write_bytes(zstd.compress(plain.read_bytes()))
        plain.unlink()
