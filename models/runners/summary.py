"""What one run of a tool says of itself. These values are cached: see `PARSER_VERSION`."""

from enum import StrEnum

from msgspec import Struct


class Check(StrEnum):
    TEST = "test"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    # It started and tested nothing: no test was found or selected, all were skipped, or they were only listed.
    EMPTY = "empty"
    # The program, module, script or target is not there.
    MISSING = "missing"
    # CI that has not ended.
    PENDING = "pending"


class Summary(Struct, frozen=True, array_like=True, gc=False):
    # None for a missing program, or a CI job or hook whose name does not tell.
    check: Check | None
    # "pytest", "go test", "ruff"; "ci" for a remote run; "hook" for a line of a hook manager; or the missing program.
    tool: str
    status: Status
    # For a person: "2 failed, 9 passed", "interrupted after 3 passed", "3 errors", "no tests ran".
    text: str
    # Tests, where the tool counts them.
    passed: int | None = None
    failed: int | None = None
    skipped: int | None = None
    # Other totals that it printed, any of which an agent may quote: tests in all, files, suites, packages.
    totals: tuple[int, ...] = ()
    # The tool says that it ran only a selection.
    selected: bool = False
    # "python", "javascript", "go": two runners of one language may well run the same tests.
    language: str = ""
    # Lines of the run may be missing, as the tool prints no one total or a part of it is not there. Behind a filter
    # such as `tail`, the counts are then a floor and EMPTY proves nothing.
    partial: bool = False
    # The first few tests, files or packages that the output names as failing.
    failing: tuple[str, ...] = ()
