"""What git must be asked before a piece of work can be judged."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ..board import Key
from ..burn import Dispatch
from .changes import quiet_commits
from .claim import ClaimKind
from .current_claims import agent_texts_of
from .items import REPOSITORY
from .locator import Locator
from .ownership import Editors, edited_files, own_since
from .record import AgentRecord
from .work import GitQuestion, QuietCommit, Work

_MOST_NAMED = 100


def _quiet(agents: Sequence[Dispatch], locator: Locator) -> Iterator[QuietCommit]:
    for agent in agents:
        if any("commit" in command.text for command in agent.activity.commands):
            for run in quiet_commits(AgentRecord([agent], locator)):
                until = next((reply.at for reply in agent.activity.replies if reply.at > run.at), math.inf)
                yield QuietCommit(run.at, until, run.command.message.strip().partition("\n")[0])


def question_of(work: Work, locator: Locator) -> GitQuestion:
    """The question for git about a piece of work, whose `checkout` must already be set."""
    agents, since = work.agents or (), own_since(work)
    said = [claim for agent_text in agent_texts_of(work, locator) for claim in agent_text.statements.claims]
    claims, pushed = [claim for claim in said if claim.name], any(claim.kind is ClaimKind.PUSH for claim in said)
    ids = [*work.commits, *(claim.name for claim in claims if claim.kind in (ClaimKind.COMMIT, ClaimKind.PUSH))]
    files = [claim.name for claim in claims if claim.kind is ClaimKind.FILE]
    question = GitQuestion(work.checkout, work.base, work.head, work.changes, asks_pushed=pushed)
    question = question._replace(ids=tuple(ids[-_MOST_NAMED:]), files=tuple(files[-_MOST_NAMED:]))
    if work.since:
        # A file that git was not asked about would look missing.
        journals = tuple(dict.fromkeys(words.path for words in work.words)) if ids else ()
        question = question._replace(since=work.since, journals=journals, ids=tuple(ids), files=tuple(files))
    if work.changes is not None:
        return question
    commands = (command for agent in agents for command in agent.activity.commands if command.at > since)
    return question._replace(
        edited=edited_files(agents, work.checkout, locator, since),
        made=tuple(dict.fromkeys((*work.commits, *(each for command in commands for each in command.result.commits)))),
        quiet=tuple(each for each in _quiet(agents, locator) if each.at > since),
        started=min((agent.started for agent in agents if agent.started), default=None),
    )


def with_neighbours(
    questions: Mapping[Key, GitQuestion], works: Mapping[Key, Work], editors: Editors, main: str
) -> dict[Key, GitQuestion]:
    """The questions, each with what other agents have edited in its checkout."""
    at_work = Counter(each.checkout for each in questions.values() if each.edited or each.has_committed or each.changes)
    charged = defaultdict[str, set[str]](set)
    for each in questions.values():
        charged[each.checkout].update(change.path for change in each.changes or ())
    found = dict(questions)
    for key, each in questions.items():
        if each.changes is None:
            agents, where = works[key].agents or (), each.checkout
            acted = any(agent.activity.commands or agent.activity.all_edits for agent in agents)
            found[key] = each._replace(
                foreign=tuple(sorted({*editors.paths(where, {agent.id for agent in agents}), *charged[where]})),
                owns_branch=where != main and acted and at_work[where] == bool(each.edited or each.has_committed),
                takes_the_rest=key.kind == REPOSITORY,
            )
    owned = {each.checkout for each in found.values() if each.owns_branch}
    return {k: q._replace(changes=()) if q.takes_the_rest and q.checkout in owned else q for k, q in found.items()}
