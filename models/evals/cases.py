"""Parses a `cases.yaml` and checks it against its schema."""

import posixpath
from collections.abc import Collection, Iterator
from enum import StrEnum

from ..document import Document
from ..findings import Finding, error
from ..patterns import BadPattern
from ..toml_file import nearest
from ..value import Value
from ..wording import spelled
from ..yaml_data import BadData, Data, LocatedData, Route, read_yaml
from .javascript import FLAGS, javascript_pattern


class GraderKind(StrEnum):
    REGEX = "regex"
    TOOL_USED = "tool_used"
    FILE_EXISTS = "file_exists"
    LLM = "llm"


_GRADER_KEYS = {
    GraderKind.REGEX: ("expected", "not_expected", "flags"),
    GraderKind.TOOL_USED: ("expected", "not_expected"),
    GraderKind.FILE_EXISTS: ("path", "expected", "not_expected"),
    GraderKind.LLM: ("rubric",),
}
_FIXTURE_KEYS = ("pass_example", "pass_examples", "fail_example", "fail_examples")
_SWITCHES = ("ablation", "provisional")
_SHOWN = ("source", "rule", "dogfood", "description", "expected", "not_expected", *_SWITCHES)
# Such keys describe a case to a reader. Only its graders decide.
_SHOWN_PREFIXES = ("expected_", "not_expected_")


class Expectation(Value):
    """One thing that a grader asks for: a pattern, a tool call, a path or a rubric."""

    kind: GraderKind
    text: str
    line: int
    # False for an entry of `not_expected`.
    wanted: bool = True
    flags: str = ""


class Fixture(Value):
    text: str
    line: int
    passes: bool


class Case(Value):
    id: str
    line: int
    input: str
    demands: tuple[Expectation, ...]
    fixtures: tuple[Fixture, ...]
    # What is shown and not acted on.
    about: dict[str, str]


class Cases(Value):
    path: str
    skill: str = ""
    cases: tuple[Case, ...] = ()
    findings: tuple[Finding, ...] = ()


def parse_cases(document: Document) -> Cases:
    try:
        return _Schema(read_yaml(document.text), document.path).cases()
    except BadData as problem:
        return Cases(path=document.path, findings=(error("bad-yaml", str(problem), document.path, problem.line),))


def _shown(value: Data) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value or "")


class _Schema:
    def __init__(self, yaml: LocatedData, path: str) -> None:
        self._yaml, self._path = yaml, path
        self._findings: list[Finding] = []

    def _refuse(self, code: str, message: str, route: Route) -> None:
        self._findings.append(error(code, message, self._path, self._yaml.line(*route)))

    def _table(self, data: Data, route: Route, noun: str) -> dict[str, Data] | None:
        if isinstance(data, dict):
            return data
        self._refuse("schema", f"{noun} must be a mapping of keys to values", route)
        return None

    def _only(self, keys: Collection[str], known: Collection[str], route: Route, noun: str) -> None:
        for key in keys:
            if key not in known:
                self._refuse("unknown-key", f"{noun} has no key {key}; {nearest(key, known)}", (*route, key))

    def _text(self, table: dict[str, Data], key: str, route: Route, noun: str) -> str:
        if isinstance(text := table.get(key), str) and text.strip():
            return text
        self._refuse("schema", f"{noun} needs {key}, as text", (*route, key))
        return ""

    def _entries(self, table: dict[str, Data], key: str, route: Route, noun: str) -> list[Data]:
        if isinstance(entries := table.get(key), list) and entries:
            return entries
        self._refuse("schema", f"{noun} needs {key}, as a list of one or more", (*route, key))
        return []

    def _texts(self, table: dict[str, Data], key: str, route: Route) -> Iterator[tuple[str, Route]]:
        """A string or a list of them."""
        value = table.get(key, [])
        for index, text in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(text, str) and (text or key in _FIXTURE_KEYS):
                yield text, (*route, key, index)
            else:
                self._refuse("schema", f"{key} takes text that is not empty, or a list of such", (*route, key, index))

    def cases(self) -> Cases:
        found: dict[str, Case] = {}
        top = self._table(self._yaml.data, (), "the file")
        self._only(top or (), ("skill", "description", "cases"), (), "the file")
        for index, data in enumerate(self._entries(top, "cases", (), "the file") if top is not None else ()):
            case = self._case(data, ("cases", index))
            if case and case.id and found.setdefault(case.id, case) is not case:
                message = f"the id {case.id} is taken by the case at line {found[case.id].line}"
                self._refuse("repeated-id", message, ("cases", index, "id"))
        skill = self._text(top, "skill", (), "the file") if top and "skill" in top else ""
        return Cases(path=self._path, skill=skill, cases=tuple(found.values()), findings=tuple(self._findings))

    def _case(self, data: Data, route: Route) -> Case | None:
        if (table := self._table(data, route, "a case")) is None:
            return None
        keys = [key for key in table if not key.startswith(_SHOWN_PREFIXES)]
        self._only(keys, ("id", "input", "graders", "fixtures", *_SHOWN), route, "a case")
        for key in _SWITCHES:
            if str(table.get(key, "false")).lower() not in ("true", "false"):
                self._refuse("schema", f"{key} must be true or false", (*route, key))
        graders = enumerate(self._entries(table, "graders", route, "a case"))
        return Case(
            id=self._text(table, "id", route, "a case").strip(),
            line=self._yaml.line(*route),
            input=self._text(table, "input", route, "a case"),
            demands=tuple(
                each for index, grader in graders for each in self._grader(grader, (*route, "graders", index))
            ),
            fixtures=tuple(self._fixtures(table["fixtures"], (*route, "fixtures"))) if "fixtures" in table else (),
            about={key: _shown(value) for key, value in table.items() if key in _SHOWN or key not in keys},
        )

    def _fixtures(self, data: Data, route: Route) -> Iterator[Fixture]:
        table = self._table(data, route, "fixtures") or {}
        self._only(table, _FIXTURE_KEYS, route, "fixtures")
        for key in _FIXTURE_KEYS:
            for text, place in self._texts(table, key, route):
                yield Fixture(text=text, line=self._yaml.line(*place), passes=key.startswith("pass"))

    def _grader(self, data: Data, route: Route) -> Iterator[Expectation]:
        table = self._table(data, route, "a grader")
        if table is None or not (name := self._text(table, "type", route, "a grader")):
            return
        if (name := spelled(name, _GRADER_KEYS)) not in _GRADER_KEYS:
            self._refuse(
                "unknown-grader", f"no grader is called {name}; {nearest(name, list(GraderKind))}", (*route, "type")
            )
            return
        kind = GraderKind(name)
        self._only(table, ("type", *_GRADER_KEYS[kind]), route, f"the {kind} grader")
        flags = _shown(table.get("flags"))
        if not set(flags) <= set(FLAGS):
            self._refuse("bad-pattern", f"flags can hold {', '.join(FLAGS)}, not {flags}", (*route, "flags"))
        keys = [key for key in _GRADER_KEYS[kind] if key != "flags"]
        given = [key for key in keys if table.get(key)]
        if not given:
            self._refuse("empty-grader", f"the {kind} grader has nothing to check: give {' or '.join(keys)}", route)
        for key in (key for key in keys if given and key in table):
            for text, place in self._texts(table, key, route):
                line = self._yaml.line(*place)
                demand = Expectation(kind=kind, text=text, line=line, wanted=key != "not_expected", flags=flags)
                if fault := _fault_of(demand):
                    self._refuse(*fault, place)
                else:
                    yield demand


def _fault_of(demand: Expectation) -> tuple[str, str] | None:
    text = demand.text
    if demand.kind is GraderKind.REGEX:
        try:
            javascript_pattern(text, demand.flags)
        except BadPattern as problem:
            return "bad-pattern", f"the pattern cannot be used: {problem}"
    elif demand.kind is GraderKind.TOOL_USED and text.partition(":")[0].split() != [text.partition(":")[0]]:
        return "schema", f"{text} names no tool: write Tool or Tool:text"
    elif demand.kind is GraderKind.FILE_EXISTS and (
        "\0" in text or posixpath.normpath(text).split("/")[0] in ("", ".", "..")
    ):
        return "bad-path", f"{text} is not a path inside the workspace"
    elif demand.kind is GraderKind.LLM and not text.strip():
        return "empty-grader", "the rubric is blank"
    return None
