"""Reads one transcript by itself, wherever it lies, with the subagents' files beside it."""

from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

from ....models.burn import Dispatch
from ....models.errors import Unreadable
from ....models.transcripts.codex_lines import Thread, table_of, thread_of, value_of
from ....models.transcripts.ledger import LedgerBuilder
from ....models.transcripts.records import Batch
from ..disk import Stamp
from ..files import cause_of
from .cache import Cache
from .cursor import CHUNK_BYTES, first_context, parse
from .listing import SUBAGENTS, Transcript, open_transcript, transcripts_in
from .tail import OBSERVERS

_HEAD_LINES = 20


def _identified(path: Path) -> Transcript:
    with open_transcript(str(path)) as file:
        head = list(islice(file, _HEAD_LINES))
    lines = [table_of(value_of(raw)) for raw in head]
    thread = next(filter(None, map(thread_of, head)), None)
    if thread is None and any(line.get("type") in ("response_item", "event_msg") for line in lines):
        thread = Thread(path.stem)
    session = next((name for line in lines if isinstance(name := line.get("sessionId"), str)), path.stem)
    # The cache is shared with the board, which names a subagent after its file.
    agent = path.stem.removeprefix("agent-") if path.stem.startswith("agent-") and not thread else None
    return Transcript(str(path), str(path.parent), session, agent, Stamp.of(path.stat()), thread=thread)


def _batches(transcript: Transcript) -> Iterator[Batch]:
    """Parses the whole file. A last line with no line break counts too, since nothing more is awaited."""
    context = first_context(transcript)
    with open_transcript(transcript.path) as file:
        while lines := file.read(CHUNK_BYTES) + file.readline():
            yield parse(lines, context, OBSERVERS)


def _cached_batches(transcript: Transcript, cache: Cache) -> list[Batch]:
    """Reads only what is new since the board or a hook last did."""
    cursor, cached = cache.recall(transcript)
    cursor, batches = (cursor, list(cached)) if cursor and cursor.context.observed else (None, [])
    for step in cache.read_on(transcript, cursor, OBSERVERS):
        batches = [*(batches if step.start else ()), step.batch]
    return batches


def agents_in(path: Path, cache_folder: Path | None = None) -> tuple[Dispatch, ...]:
    """The agents in a transcript, the main session first. Raises `Unreadable`."""
    ledger_builder = LedgerBuilder(lambda _folder: True, lambda _model: None, keeps_all=True)
    try:
        own = _identified(path)
        beside = transcripts_in(str(path.with_suffix("") / SUBAGENTS))
        for transcript in (own, *(each._replace(session=own.session) for each in beside if each.agent)):
            with Cache(cache_folder) if cache_folder else nullcontext() as cache:
                for batch in _cached_batches(transcript, cache) if cache else _batches(transcript):
                    ledger_builder.add(transcript.path, batch)
    except OSError as problem:
        raise Unreadable(str(path), cause_of(problem)) from None
    ledger = ledger_builder.ledger({})
    agents = (*ledger.sessions, *ledger.dispatches)
    if not any(agent.last_active or agent.turn.title or agent.activity.replies for agent in agents):
        raise Unreadable(str(path), "it holds no line of a Claude Code or Codex transcript")
    return agents
