"""Turns commands, their output and edits into records, the same way for every agent."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TypeVar

from msgspec.structs import replace

from ..runners.output import summaries_in
from ..wording import one_line
from .records import (
    Batch,
    EditKind,
    Exit,
    Origin,
    Result,
    Todo,
    ToolUse,
    ToolUseKind,
)
from .shell import documents_in, git_call, steps_of, without_documents
from .shell_edits import ShellEdit, shell_edits
from .verdict_lines import (
    WHOLE,
    is_gated,
    journal_written,
    passing_lines,
    verdict_lines,
)

T = TypeVar("T")

LONGEST_COMMAND = 4096
COMPACTED = "its earlier history was compacted"
_MOST_PASSES = 60
_LONGEST_REPLY, _LONGEST_CHANGE, _LONGEST_TITLE = 32_768, 600, 200
_MOST_REMEMBERED, _MOST_TODOS, _MOST_IDS = 128, 100, 8
_GIT_CHARACTERS = 2**13
_COMMITTED = re.compile(r"^\[(?:detached HEAD|\S{1,200})(?: \(root-commit\))? ([0-9a-f]{7,64})\] ", re.MULTILINE)
_COMMIT_ID = re.compile(r"(?:^|^commit |[0-9a-f]\.\.\.?)([0-9a-f]{7,64})\b", re.MULTILINE)
_GIT_FAILED = re.compile(
    r"^(?:fatal: |error: failed to push| ?! \[(?:remote )?rejected\]|nothing (?:added )?to commit|no changes added"
    r"|husky - .{0,40} (?:failed|exited)).*",
    re.MULTILINE,
)
_PUSHED = re.compile(r"^[ +*]{0,4}(?:[0-9a-f]{7,}\.\.\.?[0-9a-f]{7,}|\[new \w+\]) .* -> |^Everything up-to-date", re.M)
_COMMENT = re.compile(r"(?:#(?![\[!])|//|/\*|\*(?: |/|$))(?! ?(?:go:build|\+build))")
# A third-party tool that may run or edit something.
_ACTING_TOOL = re.compile(
    r"(?i)test|exec|run|shell|bash|terminal|repl|edit|write|replace|patch|insert|commit|push|diag"
)


def remember(memory: dict[str, T], key: str, value: T, most: int = _MOST_REMEMBERED) -> None:
    memory.pop(key, None)
    memory[key] = value
    if len(memory) > most:
        del memory[next(iter(memory))]


def result_of(exit: Exit, output: str, source: str) -> Result:
    """What is kept of a command's output. `source` is the tool call whose result holds it."""
    ends = output if len(output) < 2 * _GIT_CHARACTERS else f"{output[:_GIT_CHARACTERS]}\n{output[-_GIT_CHARACTERS:]}"
    failure = _GIT_FAILED.search(ends)
    return Result(
        exit,
        summaries_in(output),
        sources=(source,) if output.strip() else (),
        commits=tuple(_COMMITTED.findall(output)[:_MOST_IDS]) if "] " in output else (),
        ids=tuple(_COMMIT_ID.findall(ends)[:_MOST_IDS]),
        pushed=_PUSHED.search(ends) is not None,
        git_failure=failure[0].strip()[:_LONGEST_TITLE] if failure else "",
    )


def title_of(text: str) -> str:
    return one_line(text.strip().partition("\n")[0][:_LONGEST_TITLE])


def todos_in(entries: object, text_key: str) -> tuple[Todo, ...]:
    listed = [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []
    return tuple(
        Todo(str(number), title_of(str(each.get(text_key) or "")), str(each.get("status") or ""))
        for number, each in enumerate(listed[:_MOST_TODOS], 1)
    )


def _commit_message(script: str, commands: str) -> str:
    calls = (git_call(step).words for step in steps_of(commands, None))
    words = next((words for words in calls if words[:1] == ("commit",)), None)
    if words is None:
        return ""
    given = [text for option, text in pairwise(words) if re.fullmatch(r"-[a-z]*m|--message", option)]
    typed = "\n\n".join(text for text in given if "<<" not in text)
    return (typed or documents_in(script[script.rfind("\n", 0, script.find("commit")) + 1 :]))[:LONGEST_COMMAND]


def _code(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip() and not _COMMENT.match(line.lstrip())]


def _changed_lines(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    for old, new in pairs:
        before, after = (dict.fromkeys(line.strip() for line in text.split("\n")) for text in (old, new))
        yield from (line for line in before | after if line and (line in before) != (line in after))


def _passes_added(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    """The `passing_lines` that edits added, in order, since a line's meaning may depend on the one before."""
    for before, after in pairs:
        old = Counter(passing_lines(before))
        for line in passing_lines(after):
            old[line] -= 1
            if old[line] < 0:
                yield line


def _verdicts(path: str, pairs: Iterable[tuple[str, str]], *, whole: bool) -> tuple[str, ...]:
    if not path.endswith(".md") or "/sdd/" not in path:
        added = tuple(_passes_added(pairs))[-_MOST_PASSES:] if is_gated(path) else ()
        return (WHOLE, *added) if added and whole else added
    new = (Counter(verdict_lines(after)) - Counter(verdict_lines(before)) for before, after in pairs)
    return tuple(line for lines in new for line in lines.elements())


class Recorder:
    """Adds one line's commands, edits and replies to a batch."""

    def __init__(self, batch: Batch, origin: Origin, call: str = "") -> None:
        self._uses, self._origin, self._call = batch.uses, origin, call

    def add(self, key: str, kind: ToolUseKind, text: str = "", detail: str = "", edit: EditKind | None = None) -> None:
        uses = self._uses
        if kind in (ToolUseKind.COMMAND, ToolUseKind.EDIT, ToolUseKind.SPAWN, ToolUseKind.LOOK):
            # What it said in mid-turn is not a reply, and need not be kept.
            while uses and uses[-1].kind is ToolUseKind.SAID and uses[-1].origin.agent == self._origin.agent:
                uses.pop()
        if kind is ToolUseKind.LOOK and uses and uses[-1].origin.agent == self._origin.agent:
            return  # only a batch's first can follow something that was said
        uses.append(ToolUse(key, self._call, kind, text, self._origin, detail, edit))

    def command(self, tool_use: str, script: str) -> None:
        commands = without_documents(script)[:LONGEST_COMMAND]
        self.add(
            tool_use, ToolUseKind.COMMAND, commands, _commit_message(script, commands) if "commit" in commands else ""
        )
        script = script[: 64 * LONGEST_COMMAND]
        edits = shell_edits(script, self._origin.cwd)
        hidden = journal_written(script) if "/sdd/" in script else None
        if hidden and not any(edit.path.endswith(hidden) for edit in edits):
            edits = [*edits, ShellEdit(0, posixpath.join(self._origin.cwd or "", hidden), EditKind.CHANGED)]
        for number, (step, path, kind) in enumerate(edits):
            whole = kind is EditKind.WRITTEN and ">>" not in script and "tee -a" not in script
            key, verdicts = f"{tool_use}#{number}", _verdicts(path, [("", script)], whole=whole)
            self._uses.append(ToolUse(key, self._call, ToolUseKind.EDIT, path, self._origin, "", kind, step, verdicts))

    def edit(
        self, key: str, path: str, kind: EditKind, pairs: Iterable[tuple[str, str]] = (), content: str = ""
    ) -> None:
        """Records an edit. `pairs` are (old, new) texts. `key` is the tool call, then `#` and a number if needed."""
        pairs = list(pairs)
        if kind is EditKind.CHANGED and pairs and all(old != new and _code(old) == _code(new) for old, new in pairs):
            kind = EditKind.COMMENTS
        lines = "\n".join(_changed_lines(pairs))
        place = posixpath.normpath(posixpath.join(self._origin.cwd or "", path[:LONGEST_COMMAND]))
        self.add(key, ToolUseKind.EDIT, place, lines if len(lines) <= _LONGEST_CHANGE else "", kind)
        if verdicts := _verdicts(place, [*pairs, ("", content)], whole=kind in (EditKind.WRITTEN, EditKind.CREATED)):
            self._uses[-1] = replace(self._uses[-1], verdicts=verdicts)

    def said(self, key: str, text: str) -> None:
        """Records a reply. A very long one loses its middle, since the verdict is at the start or the end."""
        if len(text) > _LONGEST_REPLY:
            half = _LONGEST_REPLY // 2
            head, tail = text[:half].rpartition("\n")[0], text[-half:].partition("\n")[2]
            # Half a fence would turn code into prose.
            head += "\n```" * (head.count("```") % 2)
            text = f"{head}\n\n…\n\n" + "```\n" * (tail.count("```") % 2) + tail
        if text.strip():
            self.add(key, ToolUseKind.SAID, text)

    def other_tool(self, tool_use: str, name: str) -> None:
        if _ACTING_TOOL.search(name.rpartition("__")[2]):
            self.add(tool_use, ToolUseKind.GAP, f"what its tool {name[:60]} did is not known")
