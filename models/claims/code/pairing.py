"""Pairs each test before a change with the test that it became."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from .context import OtherChanges, family
from .outline import File
from .parts import Test
from .syntax import is_literal

T = TypeVar("T")
# Similarity is computed for every pair of unmatched tests, so the number of pairs is limited.
MOST_PAIRS = 100_000
_KEYWORDS = {"assert", "expect", "const", "let", "if", "t", "self", "assert_eq!", "assert!", "Errorf", "await"}


class LocatedTest(NamedTuple):
    file: File
    test: Test


class PairedTests(NamedTuple):
    pairs: list[tuple[LocatedTest, LocatedTest]]
    gone: list[LocatedTest]
    fresh: list[LocatedTest]


def match(
    old: Iterable[T], new: Iterable[T], *keys: Callable[[T], Hashable]
) -> tuple[list[tuple[T, T]], list[T], list[T]]:
    """Pairs by each key in turn, and gives the pairs and what is left of each side. A key of None pairs nothing."""
    pairs, left, right = [], list(old), list(new)
    for key in keys:
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, item in enumerate(right if left else ()):
            waiting[key(item)].append(index)
        waiting.pop(None, None)
        taken, unpaired = set(), []
        for item in left:
            if queue := waiting.get(key(item)):
                taken.add(queue[0])
                pairs.append((item, right[queue.popleft()]))
            else:
                unpaired.append(item)
        left, right = unpaired, [item for index, item in enumerate(right) if index not in taken]
    return pairs, left, right


def pair_tests(files: Sequence[File], context: OtherChanges) -> PairedTests:
    readable = [file for file in files if not file.problem]
    pairs, gone, fresh = match(
        (LocatedTest(file, test) for file in readable for test in file.old.tests),
        (LocatedTest(file, test) for file in readable for test in file.new.tests),
        lambda it: (it.file.path, it.test.scope, it.test.name, it.test.collected, it.test.body),
        lambda it: (it.test.name, it.test.collected, it.test.body),
        lambda it: (it.file.path, it.test.scope, it.test.name, it.test.collected),
        lambda it: (it.test.body, it.test.collected) if len(it.test.body) > 3 else None,
    )
    scores = []
    if len(gone) * len(fresh) <= MOST_PAIRS:
        features = [_Features.of(it.test) for it in fresh]
        for left, old in enumerate(gone):
            own, lenient = _Features.of(old.test), context.source_changed(old.file.path)
            for right, new in enumerate(fresh):
                if old.test.collected and new.test.collected and family(old.file.path) == family(new.file.path):
                    score = own.similarity(features[right], lenient, old.file is new.file)
                    scores += [(-score, left, right)] * (score > 0)
    lefts, rights = set(), set()
    for _, left, right in sorted(scores):
        if left not in lefts and right not in rights:
            lefts.add(left)
            rights.add(right)
            pairs.append((gone[left], fresh[right]))
    more, gone, fresh = match(
        (it for index, it in enumerate(gone) if index not in lefts),
        (it for index, it in enumerate(fresh) if index not in rights),
        lambda it: (family(it.file.path), it.test.name) if it.test.collected else None,
    )
    return PairedTests(pairs + more, gone, fresh)


def literals(words: Iterable[str]) -> frozenset[str]:
    return frozenset(word for word in words if is_literal(word))


def values(test: Test) -> frozenset[str]:
    """The values that a test gives and expects, without the messages that it prints."""
    parts = [step.tokens for step in test.steps] + [check.subject + check.expected for check in test.checks]
    parts += [tokens for row in test.rows for tokens in row.values]
    return literals(token for tokens in parts for token in tokens) - {"true", "false", "null"}


def names(test: Test) -> frozenset[str]:
    return frozenset(word for word in test.words if word[:1].isidentifier() and not is_literal(word)) - _KEYWORDS


def share(part: frozenset[T], whole: frozenset[T]) -> float:
    return len(part & whole) / len(part) if part else 1.0


class _Features(NamedTuple):
    name: str
    title: frozenset[str]
    names: frozenset[str]
    values: frozenset[str]
    subjects: frozenset[Hashable]

    @classmethod
    def of(cls, test: Test) -> "_Features":
        title = frozenset(word.lower() for word in re.findall(r"[A-Z]?[a-z]+|\d+", test.name)) - {"test"}
        subjects = frozenset(check.subject for check in test.checks if literals(check.subject))
        return cls(test.name, title, names(test), values(test), subjects)

    def similarity(self, new: "_Features", source_changed: bool, same_file: bool) -> float:
        """How alike two tests are; 0 if they are different tests.

        If the source changed, name and values may both change.
        """
        code, data, title = share(self.names, new.names), share(self.values, new.values), share(self.title, new.title)
        is_same = (
            self.name == new.name
            or (code >= 0.5 and data >= 0.7 and (bool(self.values) or code >= 0.75))
            or (code >= 0.5 and not self.subjects.isdisjoint(new.subjects))
            or (same_file and title >= 0.7 and code >= 0.5 and data >= 0.5)
            or (source_changed and same_file and code + data + title >= 1.2)
            or (source_changed and code + data + title >= 1.9)
        )
        return code + data + title + share(new.names, self.names) + (self.name == new.name) if is_same else 0
