"""Finds new functions that are only stubs."""

from collections import Counter
from collections.abc import Iterator, Sequence

from . import paths
from .change import CodeFinding
from .outline import File


def stubs(files: Sequence[File]) -> Iterator[CodeFinding]:
    functions = [function for file in files for function in file.new.functions]
    overridden = {(base, function.name) for function in functions for base in function.bases}
    # A stub that left one place and came to another was moved, or its class was renamed.
    left: Counter[str] = Counter()
    for file in files:
        kept = {(function.owner, function.name) for function in file.new.functions}
        left.update(old.name for old in file.old.functions if old.stub and (old.owner, old.name) not in kept)
    for file in files:
        if not file.own or file.problem or paths.is_among_tests(file.path) or file.path.endswith((".pyi", ".d.ts")):
            continue
        before = {(function.owner, function.name): function for function in file.old.functions}
        for function in file.new.functions:
            key = function.owner, function.name
            old = before.get(key)
            if not function.stub or function.excused or key in overridden or (old and old.stub):
                continue
            if not old and left[function.name]:
                left[function.name] -= 1
                continue
            name = ".".join(filter(None, key))
            message = f"{name} lost its body and now {function.stub}" if old else f"{name} is new and {function.stub}"
            yield CodeFinding("stub", message, file.path, function.line, file.quotes(0, function.line), function.name)
