"""Reads settings of any format as one flat list, with the same names whichever file holds them."""

import configparser
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from ...document import Document
from ...errors import Unreadable
from ...toml_file import read_toml
from ...yaml_data import BadData, read_yaml
from .syntax import MOST_CHARACTERS, Node, ParsedSource, Unparsable

_TOOL = re.compile(
    r"\.?(jest|vitest|vite|playwright|eslint|mocha|nyc|c8|tsconfig"
    r"|biome|ruff|pyright|golangci|coverage|codecov|Cargo|nextest)"
)
_INI = ("setup.cfg", ".coveragerc", ".flake8", "pylintrc", ".pylintrc")
_PYTEST_HOOKS = {
    "pytest_collection_modifyitems": r"\b(skip|xfail|remove|clear|pop|pytest_deselected)\b|items \[ : \] = (?!sorted)",
    "pytest_ignore_collect": r"\breturn\b",
    "pytest_runtest_setup": r"\b(skip|xfail)\b",
    "pytest_runtest_makereport": r'outcome = "(passed|skipped)"',
    "pytest_sessionfinish": r"exitstatus = 0",
    "autouse": r"pytest \. (skip|xfail)\b",
}
# A hook that asks about the machine or the command line is the usual way to keep optional tests.
_ASKS = {"getoption", "platform", "which", "environ", "getenv", "version_info", "find_spec"}
_BUILD_LINES = {
    "pom.xml": r"<(skipTests|maven\.test\.skip|testFailureIgnore|minimum|exclude|excludedGroups)>([^<]{1,200})<",
    "build.gradle": r"\b(exclude(?:TestsMatching|Tags)?|ignoreFailures|minimum|enabled)"
    r"[ =(]{1,4}[\"']?([^\s\"')]{1,200})",
    "phpunit.xml": r"<(exclude)>([^<]{1,200})<",
}


class SettingEntry(NamedTuple):
    # The tool, then the keys. A list gives one entry for each of its values.
    route: tuple[str, ...]
    value: str


@lru_cache(maxsize=64)
def entries(path: str, text: str) -> tuple[SettingEntry, ...]:
    """The settings in a file. Raises `Unparsable`."""
    name = posixpath.basename(path)
    if len(text) > MOST_CHARACTERS:
        raise Unparsable("is larger than 1 MB")
    tool = (found[1],) if (found := _TOOL.match(name)) else ()
    if name == "conftest.py":
        return tuple(_conftest(ParsedSource("python", text).root))
    if name == ".eslintignore":
        return tuple(SettingEntry(("eslint", "ignores"), line) for line in re.findall(r"(?m)^[^#!\s]\S*", text))
    if build := next((key for key in _BUILD_LINES if name.startswith(key)), None):
        return tuple(_build(build, text))
    if name.endswith(("js", "ts", ".json", ".jsonc")) or text.lstrip()[:1] == "{":
        script = text if name.endswith(("js", "ts")) else f"({text}\n)"
        return tuple(_script(ParsedSource("typescript", script).root, tool)) if text.strip() else ()
    try:
        data = _data(name, text)
    except (Unreadable, BadData, configparser.Error):
        raise Unparsable("could not be parsed") from None
    return tuple(_flat(data, tool))


def _data(name: str, text: str) -> Any:
    if name.endswith(".toml"):
        return read_toml(Document.decode(name, text.encode(errors="replace")))
    if name.endswith((".yml", ".yaml")):
        return read_yaml(text).data
    if not name.endswith(".ini") and name not in _INI:
        return {}
    if re.search(r"[ \t]{500}", text):  # the parser's time grows with the square of such a run
        raise Unparsable("could not be parsed")
    parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes=("#",))
    parser.read_string(text)
    return {
        section: {
            key: value
            if key in ("addopts", "commands")
            else re.findall(r"[^\s,]+" if "exclude_" not in key else ".+", value)
            for key, value in parser.items(section)
        }
        for section in parser.sections()
    }


def _flat(data: Any, route: tuple[str, ...], depth: int = 0) -> Iterator[SettingEntry]:
    if depth > 40:
        raise Unparsable("nests too deeply")
    if isinstance(data, dict):
        for key, value in data.items():
            keys = re.split(r":|(?<=^mypy)-", key, maxsplit=1) if not depth else [key]
            yield from _flat(value, (*route, *(key for key in keys if key not in ("tool", "ini_options"))), depth + 1)
    elif isinstance(data, list):
        for index, value in enumerate(data):
            # The keys of one step or one override belong together.
            label = (str(value.get("module") or index),) if isinstance(value, dict) else ()
            yield from _flat(value, (*route, *label), depth + 1)
    elif data is not None:
        text = str(data)
        yield SettingEntry(route, text.lower() if text.lower() in ("true", "false") else text)


def _script(node: Node, route: tuple[str, ...]) -> Iterator[SettingEntry]:
    if node.kind == "pair":
        key, value = node.kids[0].text.strip('"'), node.kids[1]
        # A lint rule's options follow its level.
        is_rule = route[-1:] == ("rules",) and value.kind == "array" and value.kids
        yield from _script(value.kids[0] if is_rule else value, (*route, key))
    elif node.kind in ("string", "number", "true", "false", "regex", "spread_element", "unary_expression"):
        yield SettingEntry(route, node.text.removeprefix('"').removesuffix('"'))
    else:
        route = (*route, "ignores") if node.callee == "globalIgnores" else route
        for kid in node.kids:
            yield from _script(kid, route)


def _conftest(root: Node) -> Iterator[SettingEntry]:
    for statement in root.kids:
        tokens = statement.tokens
        if tokens[:1] in (("collect_ignore",), ("collect_ignore_glob",)):
            yield from (SettingEntry(("pytest", tokens[0]), token[1:-1]) for token in tokens if token[0] == '"')
        elif "def" in tokens and _ASKS.isdisjoint(tokens):
            for hook, pattern in _PYTEST_HOOKS.items():
                if hook in tokens and re.search(pattern, " ".join(token for token in tokens if " " not in token)):
                    yield SettingEntry(("pytest", "hook"), tokens[tokens.index("def") + 1])


def _build(name: str, text: str) -> Iterator[SettingEntry]:
    """A build file's test settings. Maven and Gradle use the same words for packaging, so only test sections count."""
    is_about_tests = name == "phpunit.xml"
    for line in text.split("\n"):
        line = line[:500]
        if line.lstrip().startswith(("//", "<!--")):
            continue
        if re.search(r"<artifactId>|^\w.*\{", line):
            is_about_tests = bool(re.search(r"(?i)surefire|failsafe|jacoco|\btest\b", line))
        for key, value in re.findall(_BUILD_LINES[name], line):
            if is_about_tests or "test" in key.lower() or line.startswith("test."):
                yield SettingEntry(("build", key), value)
