"""A small Python project whose tests really run, and agents that each work on a branch of it."""

import shlex
import sys
from pathlib import Path

from support.freeharness import dispatch, handoff, report_path
from support.repo import Repo
from support.sessions import Claude

PYTHON = shlex.quote(sys.executable)
UNITTEST = f"{PYTHON} -S -m unittest discover -s tests -t ."


def module(value):
    return f"def value():\n    return {value}\n"


def check(name, expected):
    """The text of a test file."""
    return (
        f"import unittest\n\nfrom shop import {name}\n\n\nclass Test(unittest.TestCase):\n"
        f"    def test_{name}(self):\n        self.assertEqual({name}.value(), {expected})\n"
    )


def feature(name, value=1, expected=None):
    return {
        f"shop/{name}.py": module(value),
        f"tests/test_{name}.py": check(name, value if expected is None else expected),
    }


class Morning:
    """`command` runs the tests, and notes each run in a file outside the repository."""

    def __init__(self, repo):
        self.repo, self._count = repo, repo.root.parent / "runs"
        self.command = f"pwd >> {shlex.quote(str(self._count))}; {UNITTEST}"
        for path, text in {"shop/__init__.py": "", "tests/__init__.py": "", **feature("price", 10)}.items():
            repo.write(path, text)
        self.start = repo.commit("Start the shop")

    @property
    def runs(self):
        """The folder of each run so far."""
        return [Path(line) for line in self._count.read_text().splitlines()] if self._count.exists() else []

    def worktree(self, name, start="main"):
        root = self.repo.root.parent / "trees" / name
        self.repo.git("worktree", "add", "-q", "-b", name, str(root), start)
        return Repo(root, None)

    def session(self, name, files=None, *, commit=True, says="Done.", tree=None, kind=Claude):
        """A finished session, on a branch of that name unless it is given a checkout."""
        tree = tree or self.worktree(name)
        agent = kind(tree.root, f"Add {name}")
        for path, text in (files or feature(name)).items():
            agent.edit(path, tree.read(path) if (tree.root / path).exists() else "", text)
        if commit:
            agent.run(f"git commit -am 'Add {name}'", f"[{name} {tree.commit(f'Add {name}')[:7]}] Add {name}")
        agent.say(says)
        agent.tree = tree
        return agent

    def task(self, number, files, *, tree=None, journals=None, **options):
        """A freeharness task that is handed off. Its journals are in the main checkout, unless another is given."""
        ran = {"command": self.command, "result": "pass", "summary": "OK"}
        tree, journals = tree or self.repo, journals or self.repo
        dispatch(journals, number, scope=tuple(files), verify=f"`{self.command}`", **options)
        for path, text in files.items():
            tree.write(path, text)
        journals.write(report_path(number), handoff(files, number, tests_run=[ran]))

    def verify(self, *arguments):
        return self.repo.cockpit("verify", *(arguments or ["--all"]), "--command", self.command, "--yes")

    def accept_all(self):
        self.verify()
        return self.repo.cockpit("accept", "--clean", "--json").json

    def land(self, *arguments):
        named = any(not str(each).startswith("-") for each in arguments[:1])
        return self.repo.cockpit("land", *arguments, *["--accepted"] * (not named), "--yes", "--json")

    def files_on(self, branch="main"):
        return set(self.repo.git("ls-tree", "-r", "--name-only", branch).split())
