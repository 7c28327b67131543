"""The code and the imports of a Java, Kotlin or Python file. Comments and strings are neither."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# Python's own parser takes quadratic time over an imported name with very many parts.
_ENDLESS_NAME = re.compile(r"\b(?:import|from)[ \t]++(?:\w*+\.){200}")
_LANGUAGES = {"java": "java", "kt": "kotlin", "kts": "kotlin", "py": "python", "pyi": "python"}
# Every string may be left open, so that no attempt at one fails after reading far.
_SHORT_STRINGS = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_NOT_CODE = {
    "java": re.compile(rf'//[^\n]*|/\*.*?(?:\*/|\Z)|"""(?:[^\\]|\\.?)*?(?:"""|\Z)|{_SHORT_STRINGS}', re.DOTALL),
    "python": re.compile(rf"#[^\n]*|(\"\"\"|''')(?:[^\\]|\\.?)*?(?:\1|\Z)|{_SHORT_STRINGS}", re.DOTALL),
}
# For each state of Kotlin's scanner, what can end it or open another.
_KOTLIN = {
    "code": re.compile(r'''//[^\n]*|/\*|"""|"|'(?:[^'\\\n]|\\.){1,6}'|`[^`\n]*`|[{}]'''),
    "/*": re.compile(r"/\*|\*/"),
    '"': re.compile(r'\\.|\$\{|["\n]'),
    '"""': re.compile(r'\$\{|"{3,}'),
}
_PART = r"(?:[\w$]++|`[^`\n]++`)"
_NAME = rf"(?P<name>{_PART}(?:\s*+\.\s*+(?:{_PART}|\*))*+)"
_JVM_IMPORT = {
    "java": re.compile(rf"(?<![\w$.])import\s++(?:static\s++)?{_NAME}"),
    "kotlin": re.compile(rf"(?<![\w$.`])import[ \t]++{_NAME}"),
}
_PYTHON_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*+(?:from[ \t]*+(?P<dots>\.*+)[ \t]*+(?P<base>(?!import\b)[\w.]++)?[ \t]*+)?"
    r"import\b[ \t]*+(?P<names>\([^()]*+|(?:\\\n|[^\n;])*+)",
    re.MULTILINE,
)


class Import(NamedTuple):
    line: int
    # Absolute and dotted. A wildcard ends in `.*`.
    name: str


def language_of(path: str) -> str | None:
    return _LANGUAGES.get(path.rpartition(".")[2].lower())


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def code_of(text: str, language: str) -> str:
    """The text with its comments and strings blanked, and every line in its place."""
    if language == "kotlin":
        return "".join(_kotlin_code(text))
    return _NOT_CODE[language].sub(lambda match: _blank(match[0]), text)


def _kotlin_code(text: str) -> Iterator[str]:
    """Kotlin text with comments and strings blanked. Comments nest, and a string's `${}` holds code."""
    states, start = ["code"], 0
    while match := _KOTLIN[states[-1]].search(text, start):
        state, token, before = states[-1], match[0], text[start : match.start()]
        yield before if state == "code" else _blank(before)
        yield token if state == "code" and token[0] in "`{}" else _blank(token)
        start = match.end()
        if token in ("{", "${"):
            states.append("code")
        elif token == "/*" or (state == "code" and token[0] == '"'):
            states.append(token)
        elif len(states) > 1 and (token == "}" or (state != "code" and token[0] != "\\")):
            states.pop()
    yield text[start:] if states[-1] == "code" else _blank(text[start:])


def _numbered(pattern: re.Pattern[str], code: str) -> Iterator[tuple[int, re.Match[str]]]:
    line, seen = 1, 0
    for match in pattern.finditer(code):
        line, seen = line + code.count("\n", seen, match.start()), match.start()
        yield line, match


def imports_of(text: str, language: str, package: Sequence[str] = ()) -> list[Import]:
    """A file's imports. `package` is the one that a Python file lies in, for its relative imports."""
    if language != "python":
        found = _numbered(_JVM_IMPORT[language], code_of(text, language))
        return [Import(line, re.sub(r"[\s`]", "", match["name"])) for line, match in found]
    try:
        written = list(_scanned_python(text) if _ENDLESS_NAME.search(text) else _parsed_python(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # half written, or of a later Python
        written = list(_scanned_python(text))
    return sorted(
        Import(line, ".".join([*(package[: max(0, len(package) - level + 1)] if level else ()), *filter(None, parts)]))
        for line, level, *parts in written
    )


def _parsed_python(text: str) -> Iterator[tuple[int, int, str, str]]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, 0, "", alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.lineno, node.level, node.module or "", alias.name) for alias in node.names)


def _scanned_python(text: str) -> Iterator[tuple[int, int, str, str]]:
    for line, match in _numbered(_PYTHON_IMPORT, code_of(text, "python")):
        for entry in match["names"].lstrip("(").replace("\\", " ").split(","):
            for name in entry.split()[:1]:
                yield line, len(match["dots"] or ""), match["base"] or "", name
