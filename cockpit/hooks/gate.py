"""Judges an agent's last words from its transcript, as it stops."""

import gc
import signal
from pathlib import Path

from ...models.claims.prose import statements_in
from ...models.hooks.kinds import BLOCKED, LET_GO, MENDED, WARNED
from ...models.hooks.protocol import HookEvent
from ..workspace.hook_files import HookFiles
from ..workspace.hook_signals import signals_of

_MOST_SECONDS = 10


def _time_is_up(*_signal: object) -> None:
    raise RuntimeError(f"judging took more than {_MOST_SECONDS} s")


def _transcripts(event: HookEvent) -> list[Path]:
    """The session's first: its folder holds the subagents' files, and their runs count for one another."""
    named = (event.text(key) for key in ("transcript_path", "agent_transcript_path"))
    return [path for name in named if name and (path := Path(name).expanduser()).is_file()]


def _judge(files: HookFiles, event: HookEvent) -> tuple[str, str]:
    from ...models.hooks.gate import Turn, caught_words, false_claims, objection, with_last_words
    from ..workspace.locations import Locations
    from ..workspace.transcripts.single_file import agents_in

    turn, locations = Turn(signals_of(files, event.agent), event.was_sent_back), Locations.of_user()
    is_subagent, claims = event.name != "Stop", None
    for path in _transcripts(event):
        for _ in range(2):
            size, agents = path.stat().st_size, agents_in(path, locations.cache)
            own_file = not is_subagent or str(path) == event.text("agent_transcript_path")
            if agent := next((each for each in agents if each.id == event.agent), agents[0] if own_file else None):
                others = [each for each in agents if each is not agent]
                speaker = with_last_words(agent, event.last_words)
                claims = false_claims(speaker, others, also_earlier=turn.last is not None and not turn.is_new)
            # The run that backs a claim may have reached the file only now.
            if not claims or path.stat().st_size == size:
                break
        if claims is not None:
            break
    if claims is None:  # an agent of the platform's own, or a session that keeps no transcript
        return "", ""
    mode = "block"
    if claims:
        from ..workspace.settings import load_settings

        mode = load_settings(locations).hooks.gate
    outcome = turn.outcome(is_false=bool(claims), may_block=mode == "block")
    caught = caught_words(claims) if claims else turn.last.text if turn.last else ""
    if outcome == MENDED and turn.is_new and not statements_in(event.last_words).claims:
        return "", ""  # a later turn that speaks of other things puts nothing right
    if outcome and not (outcome in (LET_GO, WARNED) and not turn.is_new and turn.last and turn.last.kind == outcome):
        files.log(event.agent, outcome, text=caught, new_turn=turn.is_new, handback=event.is_handback)
    if outcome == BLOCKED:
        return objection(claims, of_a_subagent=is_subagent), ""
    return "", f"cockpit: the agent {caught}" if claims else ""


def ask_gate(files: HookFiles, event: HookEvent) -> tuple[str, str]:
    """Returns what to send the agent back with, and what to tell the person. Each is empty if there is nothing."""
    gc.disable()  # the process ends with this answer
    signal.signal(signal.SIGALRM, _time_is_up)
    signal.alarm(_MOST_SECONDS)
    try:
        # Most stops claim nothing, and then no transcript is read.
        says_nothing = event.last_words.strip() and not statements_in(event.last_words).claims
        answers_us = BLOCKED.encode() in b"".join(files.log_lines(event.agent)[-20:])
        return ("", "") if says_nothing and not answers_us else _judge(files, event)
    finally:
        signal.alarm(0)
