"""Splits a shell call into the commands that it runs, as a person reads it. Nothing is expanded or run."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_DOCUMENT = re.compile(r"""(?<!<)<<-?[ \t]*\\?(['"]?)([A-Za-z_][\w-]*)\1""")
_QUOTED = r"""'[^']*+'|"(?:[^"\\]|\\.)*+"|\\."""
_TOKEN = re.compile(
    r"(?P<blank>[ \t\r]+|\\\n|#[^\n]*)"
    r"|(?P<redirection>&>>?|\d*(?:<<<|<<-?|[<>]&|>>|>\||[<>]))"
    r"|(?P<operator>&&|\|\||\|&|[;&|()\n])"
    rf"""|(?P<word>(?:{_QUOTED}|\$\((?:[^()]|\([^()]*+\))*+\)|`[^`]*+`|[^ \t\r\n;&|()<>'"\\])++)"""
    r"|(?P<unclosed>.+)",
    re.DOTALL,
)
_QUOTING = re.compile(_QUOTED, re.DOTALL)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_KEYWORDS = frozenset(("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "{", "}", "!"))
_PYTHON = re.compile(r"python[\d.]*|py")
_SHELLS = ("bash", "sh", "zsh", "dash")
_UV_OPTIONS = (
    "--with",
    "--extra",
    "--group",
    "--python",
    "-p",
    "--package",
    "--project",
    "--directory",
    "--from",
    "--env-file",
)
# What only starts another command, and its options that take a value.
_LAUNCHERS: dict[tuple[str, ...], tuple[str, ...]] = {
    **{(name,): () for name in ("time", "command", "exec", "nohup", "stdbuf", "bunx", "xvfb-run", "cross-env")},
    **{(name,): () for name in ("c8", "nyc", "corepack")},
    **{(name, "run"): () for name in ("poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "coverage", "pipx")},
    **{(name, "exec"): () for name in ("npm", "pnpm", "yarn", "bundle")},
    **{(name, "dlx"): () for name in ("pnpm", "yarn")},
    ("mise", "exec"): (),
    ("rtk", "proxy"): (),
    ("rtk",): (),
    ("dotenv",): ("-e", "-f"),
    ("conda", "run"): ("-n", "--name", "-p", "--prefix"),
    ("go", "tool"): (),
    ("env",): ("-u", "--unset", "-C", "--chdir"),
    ("sudo",): ("-u", "--user", "-g", "--group"),
    ("nice",): ("-n",),
    ("npx",): ("-p", "--package"),
    ("timeout",): ("-k", "-s", "--kill-after", "--signal"),
    ("uv", "run"): _UV_OPTIONS,
    ("uvx",): _UV_OPTIONS,
}

_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source")


class ShellStep(NamedTuple):
    """One program with its arguments, without what launched it or where its output went."""

    words: tuple[str, ...]
    # None when a variable hides it.
    folder: str | None
    # The operator that follows: `&&`, `||`, `|`, `;` or `&`.
    then: str
    # The files that its output is sent to.
    writes: tuple[str, ...] = ()

    @property
    def program(self) -> str:
        return self.words[0]


def _split_documents(script: str) -> tuple[list[str], list[str]]:
    commands: list[str] = []
    documents: list[str] = []
    delimiters: list[str] = []
    for line in script.split("\n"):
        if not delimiters:
            commands.append(line)
            delimiters = [match[2] for match in _DOCUMENT.finditer(line)]
        elif line.strip() == delimiters[0]:
            del delimiters[0]
        else:
            documents.append(line)
    return commands, documents


def without_documents(script: str) -> str:
    """The script without its here-documents, which are data however much they look like commands."""
    return "\n".join(_split_documents(script)[0]) if "<<" in script else script


def documents_in(script: str) -> str:
    return "\n".join(_split_documents(script)[1])


class GitCall(NamedTuple):
    # From its verb on.
    words: tuple[str, ...]
    # The folder that it acts on.
    folder: str | None
    # What each `-c` sets.
    settings: tuple[str, ...] = ()


def git_call(step: ShellStep) -> GitCall:
    """Parses a git command. A step that is not git gives no words."""
    words, folder, settings = list(step.words[1:] if step.program == "git" else ()), step.folder, []
    while words and words[0].startswith("-"):
        option = words.pop(0)
        if option.startswith(("--git-dir", "--work-tree")):
            folder = None
        if option in _GIT_OPTIONS_WITH_VALUE and words:
            value = words.pop(0)
            folder = moved(folder, value) if option == "-C" else folder
            settings += [value] * (option == "-c")
    return GitCall(tuple(words), folder, tuple(settings))


def moved(folder: str | None, target: str) -> str | None:
    """Where `cd` leads."""
    if re.match(r"~|-$|.*[$`]", target) or (folder is None and not target.startswith("/")):
        return None
    return posixpath.normpath(posixpath.join(folder or "", target))


@lru_cache(maxsize=4096)
def steps_of(script: str, folder: str | None) -> tuple[ShellStep, ...]:
    """Splits a script that starts in `folder` into steps. A `cd` is not a step: it sets the later steps' folder."""
    steps: list[ShellStep] = []
    outer: list[str | None] = []
    for spoken, writes, operator in _commands(script):
        words, then = _launched(spoken), {"|&": "|", "\n": ";", "(": ";", ")": "&&"}.get(operator, operator)
        if not words:
            if steps and steps[-1].then == "&&" and operator in (";", "|", "||", "&"):
                steps[-1] = steps[-1]._replace(then=then)  # it follows a closing bracket
        elif words[0] in ("cd", "pushd", "popd"):
            folder = moved(folder, words[-1]) if len(words) > 1 else None
        elif words[0] in _SHELLS and len(words) > 2 and re.fullmatch(r"-[a-z]*c", words[1]):
            inner = steps_of(words[2], folder)
            steps += (*inner[:-1], *(last._replace(then=then) for last in inner[-1:]))
        else:
            steps.append(ShellStep(tuple(words), folder, then, tuple(writes)))
        if operator == "(":
            outer.append(folder)
        elif operator == ")" and outer:
            folder = outer.pop()
    return tuple(steps)


def _commands(script: str) -> Iterator[tuple[list[str], list[str], str]]:
    """Each command's words, the files that it writes to, and the operator that follows."""
    words: list[str] = []
    writes: list[str] = []
    redirection = ""
    for token in _TOKEN.finditer(script):
        if token.lastgroup == "operator":
            if words or token[0] != "\n":
                yield words, writes, token[0]
            words, writes, redirection = [], [], ""
        elif token.lastgroup != "blank":
            if token.lastgroup == "word" and (not redirection or redirection.endswith((">", ">|"))):
                (writes if redirection else words).append(_QUOTING.sub(_unquoted, token[0]))
            redirection = token[0] if token.lastgroup == "redirection" else ""
    if words:
        yield words, writes, ";"


def _unquoted(quoted: re.Match[str]) -> str:
    text = quoted[0]
    if text[0] == "\\":
        return text[1:].strip("\n")
    return text[1:-1] if text[0] == "'" else re.sub(r'\\(["\\$`])', r"\1", text[1:-1])


def _launched(spoken: list[str]) -> list[str]:
    words, at = list(spoken), 0
    while at < len(words):
        if words[at] in _KEYWORDS or _ASSIGNMENT.match(words[at]):
            at += 1
            continue
        program = words[at].rpartition("/")[2]
        program = words[at] = "python" if _PYTHON.fullmatch(program) else program.replace("gtimeout", "timeout")
        if program in ("uv", "poetry"):
            del words[at + 1 : _past_options(words, at + 1, ("-C", *_UV_OPTIONS))]
        options = words[at + 1 : _past_options(words, at + 1, ("-X", "-W") if program == "python" else ())]
        if launcher := next((key for key in (tuple(words[at : at + 2]), (program,)) if key in _LAUNCHERS), None):
            at = _past_options(words, at + len(launcher), _LAUNCHERS[launcher]) + (program == "timeout")
        elif program == "python" and "-m" in options:
            at += options.index("-m") + 2
        elif program in _SHELLS and at + 1 < len(words) and not options:
            at += 1
        else:
            break
    return words[at:]


def _past_options(words: list[str], at: int, with_value: tuple[str, ...]) -> int:
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in with_value else 1
    return at
