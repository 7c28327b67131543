"""A real repository, and the real command line run on it."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from harness_cockpit.cockpit.commands.main import run

COCKPIT = str(Path(sys.executable).with_name("cockpit"))


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Repo:
    def __init__(self, root, capsys):
        self.root = root
        self._capsys = capsys

    @classmethod
    def create(cls, root, capsys):
        repo = cls(root, capsys)
        repo.write("README.md", "# shop\n")
        # Not a copy of one made earlier: the rules compare the first commit's time with the agents'.
        repo.git("init", "-q", "--template=", "-b", "main")
        repo.append(".git/config", "[user]\n\tname = lead\n\temail = lead@example.invalid\n")
        repo._commit("work")
        return repo

    def git(self, *arguments):
        return subprocess.run(["git", *arguments], cwd=self.root, check=True, capture_output=True, text=True).stdout

    def commit(self, message="work"):
        self._commit(message)
        return self.head()

    def _commit(self, message):
        self.git("add", "-A")
        self.git("-c", "maintenance.auto=false", "commit", "-q", "--allow-empty", "-m", message)

    def head(self):
        return self.git("rev-parse", "HEAD").strip()

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else dedent(content).removeprefix("\n").encode())
        return file

    def append(self, path, text):
        with (self.root / path).open("a", encoding="utf-8") as file:
            file.write(dedent(text))

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def files(self):
        """Every file's bytes, git's own folder aside."""
        paths = (path for path in self.root.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {str(path.relative_to(self.root)): path.read_bytes() for path in paths}

    def cockpit(self, *arguments):
        """Runs a command in this process, from the current folder."""
        self._capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Result(code, *self._capsys.readouterr())

    def status(self, *arguments):
        result = self.cockpit("status", self.root, "--json", *arguments)
        assert result.code == 0, result.err
        assert "the cockpit failed" not in result.out
        return result.json

    def item(self, item_id, *arguments):
        [item] = [item for item in self.status(*arguments)["items"] if item["id"] == item_id]
        return item


def codes(item, severity=None):
    return sorted(finding["code"] for finding in item["findings"] if severity in (None, finding["severity"]))


def wait_for(condition, seconds=15):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return result


def is_running(process):
    state = subprocess.run(["ps", "-o", "stat=", "-p", process], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def write_settings(text):
    path = Path(os.environ["XDG_CONFIG_HOME"], "harness-cockpit", "settings.toml")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
