"""The parts of a file of code that are compared. They are plain values, so they can be cached."""

from typing import NamedTuple

from .syntax import SourceComment, Tokens

# The cells that only name their case.
LABELS = ("name", "desc", "description", "title", "id", "label", "msg")


class Assertion(NamedTuple):
    """One thing that an assertion demands."""

    relation: str
    # The subject and the expected value, with variables replaced by what was assigned to them.
    subject: Tokens
    expected: Tokens
    detail: str
    # The subject and the expected value as written in the assertion.
    named_subject: Tokens
    named_expected: Tokens
    # The expected value, for a message.
    shown: str
    line: int
    # How many of the test's steps come before it.
    step: int
    # Why it cannot fail the test, if it cannot.
    idle: str = ""
    # Whether an `if` without an `else` decides that it runs.
    guarded: bool = False


class Skip(NamedTuple):
    # Completes the sentence "the test is now ...".
    effect: str
    tokens: Tokens
    line: int
    conditional: bool


class Cell(NamedTuple):
    # Empty where it is not known.
    name: str
    tokens: Tokens
    written: str


class TableCase(NamedTuple):
    """One row of a table-driven or parametrised test."""

    cells: tuple[Cell, ...]
    line: int

    @property
    def values(self) -> tuple[Tokens, ...]:
        return tuple(sorted(cell.tokens for cell in self.cells))


class PlainStatement(NamedTuple):
    """A statement that asserts nothing, and the name that it defines, if any."""

    name: str
    tokens: Tokens


class Test(NamedTuple):
    name: str
    # The classes, groups or modules around it.
    scope: tuple[str, ...]
    line: int
    # False for a helper, which the runner does not call.
    collected: bool
    body: Tokens
    # Every token of its body, its tables and the constants that it names.
    words: frozenset[str]
    checks: tuple[Assertion, ...]
    skips: tuple[Skip, ...]
    rows: tuple[TableCase, ...]
    steps: tuple[PlainStatement, ...]
    # The tokens of each table that its rows come from.
    tables: tuple[Tokens, ...]


class Function(NamedTuple):
    name: str
    owner: str
    line: int
    # What a stub does instead of real work; empty for a real body.
    stub: str
    # Whether the function's place or name makes an empty body legitimate.
    excused: bool
    # The classes that its owner extends.
    bases: tuple[str, ...] = ()


class Outline(NamedTuple):
    tests: tuple[Test, ...] = ()
    # The code between the tests: fixtures, constants, hooks.
    support: frozenset[PlainStatement] = frozenset()
    # Marks such as `only`, which turn off the tests that lack one.
    focus: tuple[Skip, ...] = ()
    functions: tuple[Function, ...] = ()
    # The names that its code other than tests defines, and a hash of that code.
    defined: frozenset[str] = frozenset()
    fingerprint: int = hash(())
    # Includes Rust's attributes, which can silence checks as comments do in other languages.
    comments: tuple[SourceComment, ...] = ()
    # Why the text could not be read, if it could not.
    problem: str = ""
