"""The files that a shell call writes or removes, as far as its words show."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .patches import BEGIN, patch_parts
from .records import EditKind
from .shell import ShellStep, git_call, moved, steps_of, without_documents

# Stands for files that a command does not name.
ANY_FILE = "*"
_MAY_EDIT = re.compile(r">|\b(?:sed|perl|tee|cp|mv|rm|touch|truncate|git|patch|apply_patch|python[\d.]*|node|ruby)\b")
_IN_PLACE = re.compile(r"--in-place.*|-[a-zA-Z0]*i.{0,5}")
# Matches words that are files, and cannot be a branch or a tag.
_SURELY_A_FILE = re.compile(r"^\.$|\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|json|toml|ya?ml)$")
_LOOP = re.compile(r"\bfor (\w{1,40}) in ([\w./* -]{1,500})[;\n]")
_PATCHED = re.compile(r"^(?:\+\+\+ (?:b/)?|--- a/)(?!/dev/null)(\S+)", re.MULTILINE)
# /dev/shm holds ordinary files.
_DEVICE = re.compile(r"/dev/(?!shm/)")
_LITERAL = r"""['"]([^'"\s]{1,300}\.\w{1,8})['"]"""
_NAMED = re.compile(rf"(?<![\w.])(\w{{1,40}}) ?= ?(?:(?:pathlib\.)?Path\()?{_LITERAL}")
_TARGET = rf"(?:{_LITERAL}|(\w{{1,40}}))"
_WRITING = re.compile(
    rf"""\bopen\({_TARGET}, ?(?:mode=)?['"](?:[wa]|r\+)"""
    rf"|(?<![\w.])(?:(?:pathlib\.)?Path\()?{_TARGET}\)?\.write_(?:text|bytes)\("
    rf"|\b(?:(?:write|append)File(?:Sync)?|File\.write)\({_TARGET}"
)


class ShellEdit(NamedTuple):
    step: int
    # Absolute, if the call's folder is known.
    path: str
    kind: EditKind


def _operands(words: Sequence[str], with_value: Sequence[str] = ()) -> list[str]:
    values = {index + 1 for index, word in enumerate(words) if word in with_value}
    return [word for index, word in enumerate(words) if word and not word.startswith("-") and index not in values]


def _in_place(words: Sequence[str]) -> list[str]:
    """The files of a `sed -i` or a `perl -pi`. The script is the first operand, unless an option gives it."""
    if not any(map(_IN_PLACE.fullmatch, words[1:])):
        return []
    giving = [word for word in words if re.fullmatch(r"-[a-zA-Z0]*e|-f|--expression", word)]
    return _operands(words[1:], giving)[0 if giving else 1 :] or [ANY_FILE]


def _copied(operands: Sequence[str], *, moving: bool) -> Iterator[tuple[str, EditKind]]:
    *sources, target = operands or [""]
    for source in sources:
        into_folder = len(sources) > 1 or target.endswith("/") or target == "."
        yield posixpath.join(target, posixpath.basename(source)) if into_folder else target, EditKind.WRITTEN
        if moving:
            yield source, EditKind.DELETED


def _scripted(script: str) -> Iterator[str]:
    """The files that an inline script writes."""
    named = dict(_NAMED.findall(script))
    for found in _WRITING.finditer(script):
        literals, variables = found.groups()[::2], found.groups()[1::2]
        if path := next(filter(None, (*literals, *map(named.get, variables))), None):
            yield path


def _files(words: Sequence[str], script: str) -> Iterator[tuple[str, EditKind]]:
    program, operands = words[0], _operands(words[1:])
    if program in ("sed", "gsed", "perl"):
        yield from ((path, EditKind.CHANGED) for path in _in_place(words))
    elif program in ("xargs", "find") and (inner := [n for n, word in enumerate(words) if word in ("sed", "perl")]):
        yield from [(ANY_FILE, EditKind.CHANGED)] * bool(_in_place(words[inner[0] :]))
    elif program in ("tee", "touch", "truncate"):
        yield from ((path, EditKind.WRITTEN) for path in _operands(words[1:], ("-s", "-d", "-t", "-r")))
    elif program in ("cp", "mv"):
        yield from _copied(operands, moving=program == "mv")
    elif program == "rm" and "--cached" not in words:
        yield from ((path, EditKind.DELETED) for path in operands)
    elif program == "apply_patch" and BEGIN in script:
        parts = patch_parts(script[script.index(BEGIN) :])
        yield from ((path, EditKind(part.kind)) for part in parts for path in part.paths)
    elif program in ("patch", "apply") and not {"--check", "--stat", "--dry-run", "--cached"} & set(words):
        yield from ((path, EditKind.CHANGED) for path in dict.fromkeys(_PATCHED.findall(script)) or [ANY_FILE])
    elif program == "checkout" and "--" in words:
        yield from ((path, EditKind.REVERTED) for path in words[words.index("--") + 1 :])
    elif program == "checkout" and not {"-b", "-B"} & set(words):
        yield from ((path, EditKind.REVERTED) for path in operands if _SURELY_A_FILE.search(path))
    elif program == "restore" and "--staged" not in words:
        yield from ((path, EditKind.REVERTED) for path in _operands(words[1:], ("-s", "--source")))
    elif program in ("python", "node", "ruby") and (not operands or {"-c", "-e", "-"} & set(words)):
        yield from ((path, EditKind.CHANGED) for path in _scripted(script.replace('\\"', '"')))


def _step_edits(step: ShellStep, script: str) -> Iterator[tuple[str, EditKind]]:
    words, folder = git_call(step)[:2] if step.program == "git" else (step.words, step.folder)
    found = [*((path, EditKind.WRITTEN) for path in step.writes), *(_files(words, script) if words else ())]
    loops = dict(_LOOP.findall(script)) if any("$" in path for path, _ in found) else {}
    for named, kind in found:
        for path in loops.get(named.strip("${}"), "").split() if named.startswith("$") else (named,):
            if (place := moved(folder, path)) and not _DEVICE.match(place):
                yield place, kind


def shell_edits(script: str, folder: str | None) -> list[ShellEdit]:
    """The files that a script writes or removes. `script` must include its here-documents."""
    commands = without_documents(script)
    steps = steps_of(commands, folder) if _MAY_EDIT.search(commands) else ()
    found = (ShellEdit(index, *edit) for index, step in enumerate(steps) for edit in _step_edits(step, script))
    return list(dict.fromkeys(found))
