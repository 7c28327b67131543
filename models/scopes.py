"""Write scopes: which paths a pattern allows, and a path that two patterns share.

A pattern runs as a small automaton. A regular expression could not find a shared path, and one made from an
agent's text could take exponential time.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

_STAR, _GLOBSTAR = "*", "**"
# Stands before `**/`, which may also match nothing at all.
_SKIP = ""
_TOKEN = re.compile(r"(?:^|(?<=/))\*{2,}/|\*+|.", re.DOTALL)
LONGEST_COMPARED = 300
_UNFINISHED_SEGMENTS = ("", ".", "..")


def composed(name: str) -> str:
    """The name in NFC form. macOS may store an accent as a separate character, yet it is the same name."""
    return unicodedata.normalize("NFC", name)


def normalised(path: str) -> str:
    return re.sub(r"(?:^|(?<=/))(?:\./+)+|(?<=/)/+", "", path.strip())


def as_spelled_in(known: Collection[str], paths: Iterable[str]) -> set[str]:
    """The paths, each in the Unicode form of the known path that it matches."""
    spellings = {composed(path): path for path in known if not path.isascii()}
    return {path if path in known else spellings.get(composed(path), path) for path in paths}


def is_under(path: str, roots: Iterable[str]) -> bool:
    """Whether the path is one of `roots` or lies under one."""
    return any(path == root or path.startswith(f"{root}/") for root in roots)


def escapes(path: str) -> bool:
    return path.startswith(("/", "~/")) or ".." in re.split(r"[/\\]", path) or bool(re.match(r"[A-Za-z]:[/\\]", path))


@lru_cache(maxsize=4096)
def _tokens(pattern: str) -> tuple[str, ...]:
    tokens: list[str] = []
    for token in _TOKEN.findall(pattern + _GLOBSTAR if pattern.endswith("/") else pattern):
        tokens += [_SKIP, _GLOBSTAR, "/"] if token.endswith("*/") else [token[:2]]
    return tuple(tokens)


def _reachable(tokens: Sequence[str], states: Iterable[int]) -> set[int]:
    """The states, and those that follow from them without reading a character."""
    reached, pending = set(), list(states)
    while pending:
        state = pending.pop()
        if state not in reached:
            reached.add(state)
            token = tokens[state] if state < len(tokens) else None
            pending += [state + 1, state + 3] if token == _SKIP else [state + 1] * (token in (_STAR, _GLOBSTAR))
    return reached


def _after(tokens: Sequence[str], state: int, character: str) -> Iterator[int]:
    token = tokens[state] if state < len(tokens) else None
    if token == _GLOBSTAR or (token == _STAR and character != "/"):
        yield state
    elif token == character:
        yield state + 1


@lru_cache(maxsize=65536)
def matches(pattern: str, path: str) -> bool:
    """Whether a pattern allows a path.

    Only `*` and `**` are special. A pattern that ends in `/` allows all that is beneath it.
    """
    pattern, path = composed(pattern), composed(path)
    if _STAR not in pattern:
        return path.startswith(pattern) if pattern.endswith("/") else path == pattern
    if not path.startswith(pattern.partition(_STAR)[0]):
        return False
    tokens = _tokens(pattern)
    states = _reachable(tokens, [0])
    for character in path:
        states = _reachable(tokens, (after for state in states for after in _after(tokens, state, character)))
    return len(tokens) in states


@lru_cache(maxsize=4096)
def _starts(scope: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(composed(pattern).partition(_STAR)[0] for pattern in scope)


def allows(scope: Sequence[str], path: str) -> bool:
    # Every path is tried against every task's scope, and most differ before the first wildcard.
    return composed(path).startswith(_starts(tuple(scope))) and any(matches(pattern, path) for pattern in scope)


def _shortened(pattern: str) -> str:
    """Cuts a long pattern and ends it with `**`. This bounds the comparison's cost and misses no shared path."""
    return pattern if len(pattern) <= LONGEST_COMPARED else pattern[:LONGEST_COMPARED].rstrip(_STAR) + _GLOBSTAR


@lru_cache(maxsize=65536)
def _shared(first: str, second: str) -> str | None:
    """A shortest path that both allow, found by walking the two automata in step."""
    one, other = _tokens(_shortened(first)), _tokens(_shortened(second))
    pending, seen = deque([(0, 0, "")]), set()
    while pending:
        start, other_start, path = pending.popleft()
        segment = path.rpartition("/")[2]
        named = segment not in _UNFINISHED_SEGMENTS
        for state in sorted(_reachable(one, [start])):
            for other_state in sorted(_reachable(other, [other_start])):
                if (here := (state, other_state, named or segment)) in seen:
                    continue
                seen.add(here)
                if named and (state, other_state) == (len(one), len(other)):
                    return path
                literals = {*one[state : state + 1], *other[other_state : other_state + 1]} - {_STAR, _GLOBSTAR, _SKIP}
                for character in sorted(literals) or ("x", "/"):
                    if named or character != "/":
                        pending.extend(
                            (after, other_after, path + character)
                            for after in _after(one, state, character)
                            for other_after in _after(other, other_state, character)
                        )
    return None


def shared_path(scope: Iterable[str], other: Sequence[str]) -> str | None:
    """A path that both scopes allow, or None. Uses the patterns and not the disk, as the file may not exist yet."""
    for first in map(composed, scope):
        start = first.partition(_STAR)[0]
        for second in map(composed, other):
            # Most pairs differ before their first wildcard, and need no full comparison.
            may_meet = second.startswith(start) or start.startswith(second.partition(_STAR)[0])
            if may_meet and (path := _shared(first, second)):
                return path
    return None


class ScopeIndex:
    """Indexes scopes by the text before their patterns' first wildcard, to avoid trying each one.

    Results are indexes into the list of scopes, in order.
    """

    def __init__(self, scopes: Sequence[Sequence[str]]) -> None:
        self._scopes, self._by_start = scopes, defaultdict[str, list[int]](list)
        for place, scope in enumerate(scopes):
            for start in _starts(tuple(scope)):
                self._by_start[start].append(place)
        self._sorted, self._lengths = sorted(self._by_start), set(map(len, self._by_start))

    def _leading_to(self, text: str) -> set[int]:
        return {place for length in self._lengths for place in self._by_start.get(text[:length], ())}

    def allowing(self, path: str) -> list[int]:
        return sorted(place for place in self._leading_to(composed(path)) if allows(self._scopes[place], path))

    def near(self, scope: Sequence[str]) -> list[int]:
        """The indexes of all the scopes that could share a path with `scope`."""
        found = set()
        for start in _starts(tuple(scope)):
            found |= self._leading_to(start)
            index = bisect_left(self._sorted, start)
            while index < len(self._sorted) and self._sorted[index].startswith(start):
                found.update(self._by_start[self._sorted[index]])
                index += 1
        return sorted(found)


def additions(old: Sequence[str], new: Iterable[str]) -> list[str]:
    """The entries of `new` that allow something that `old` did not."""

    def examples(pattern: str) -> Iterator[str]:
        pattern += _GLOBSTAR if pattern.endswith("/") else ""
        # No real pattern names this character, so only a wildcard can match it.
        for anything in ("\1", "\1/\1/\1"):
            yield re.sub(r"\*{2,}", anything, pattern).replace(_STAR, "\1")

    return [entry for entry in new if not all(allows(old, path) for path in examples(entry))]


def may_hold(pattern: str, folder: str) -> bool:
    """Whether a path that the pattern allows could be in the folder, or in a new folder made there."""
    fixed, inside = composed(pattern).partition(_STAR)[0], "" if folder == "." else composed(folder) + "/"
    return fixed.startswith(inside) or ((_STAR in pattern or pattern.endswith("/")) and inside.startswith(fixed))
