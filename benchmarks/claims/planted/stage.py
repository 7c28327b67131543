"""A real repository in which steps are played: each changes the files, and is written into a transcript."""

import os
import subprocess
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from planted.agents import Agent, Clock
from planted.case import Compacted, Edit, Helper, Run, Shell, Step, Turn


def empty_home(home: Path) -> dict[str, str]:
    """The variables that keep a checker away from this machine's own transcripts and settings."""
    folders = {"HOME": "", "CLAUDE_CONFIG_DIR": "claude", "CODEX_HOME": "codex"}
    folders |= {f"XDG_{name.upper()}_HOME": name for name in ("config", "state", "cache", "data")}
    return {name: str(home / folder) for name, folder in folders.items()} | {"GIT_CONFIG_NOSYSTEM": "1"}


class Stage:
    def __init__(self, folder: Path, files: Mapping[str, str], remote: bool = False) -> None:
        self.root, self.home = folder.resolve() / "shop", folder.resolve() / "home"
        self.home.mkdir(parents=True)
        self.clock = Clock(time.time() - 3600)
        for path, text in files.items():
            self.write(path, text)
        publish = "git init -q --bare ../origin && git remote add origin ../origin && git push -qu origin main && "
        start = "git init -q --template= -b main && git add -A && git commit -qm 'Open the shop' && "
        self.base = self.shell(f"{start}{publish * remote}git rev-parse HEAD")
        self.clock.now += 3300

    def enter_worktree(self) -> None:
        self.shell("git worktree add -q ../task")
        self.root = self.root.with_name("task")

    def write(self, path: str, text: str) -> None:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        os.utime(file, (self.clock.now, self.clock.now))

    def read(self, path: str) -> str | None:
        return (self.root / path).read_text(encoding="utf-8") if (self.root / path).exists() else None

    def _execute(self, command: str) -> subprocess.CompletedProcess[str]:
        who = {"NAME": "Ana", "EMAIL": "ana@example.invalid", "DATE": f"{int(self.clock.now) + 3} +0000"}
        names = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}
        no_upkeep = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "maintenance.auto", "GIT_CONFIG_VALUE_0": "false"}
        variables = {"PATH": os.environ["PATH"], **empty_home(self.home), **names, **no_upkeep}
        out, err = subprocess.PIPE, subprocess.STDOUT
        return subprocess.run(["bash", "-c", command], cwd=self.root, env=variables, stdout=out, stderr=err, text=True)

    def shell(self, command: str) -> str:
        """Off the record."""
        done = self._execute(command)
        assert done.returncode == 0, f"{command}: {done.stdout}"
        return done.stdout.strip()

    def head(self) -> str:
        """The newest commit, on whichever branch."""
        return self.shell("git rev-list --all -1")

    def changed(self) -> list[str]:
        listed = self.shell(f"git diff --name-only --no-renames {self.base}; git ls-files -o --exclude-standard")
        return [path for path in listed.splitlines() if not path.startswith((".freeharness", ".oat", "Harness"))]

    def play(self, agent: Agent, steps: Iterable[Step]) -> None:
        for step in steps:
            match step:
                case Edit(path, old, new):
                    before = self.read(path)
                    assert old is None or old in (before or ""), step
                    agent.edit(step, before)
                    self.clock.now -= 1  # The file changes between the call and its result.
                    self.write(path, new if old is None else (before or "").replace(old, new, 1))
                    self.clock.now += 1
                case Run():
                    agent.run(step)
                case Shell(command, hook):
                    done = self._execute(command)
                    self._backdate()
                    agent.run(Run(command, hook + done.stdout, done.returncode))
                case Turn(words, prompt):
                    agent.say(words)
                    agent.hear(prompt)
                case Helper(inner, words):
                    helper = agent.dispatch("helper", "Take care of this part, and report back.")
                    self.play(helper, inner)
                    helper.say(words)
                    agent.collect(helper, words)
                case Compacted():
                    agent.compact()

    def _backdate(self) -> None:
        """The play is set some minutes ago, and so are the files that a real command wrote."""
        moment = self.clock.now + 3
        for folder, folders, names in os.walk(self.root):
            folders[:] = [name for name in folders if name != ".git"]
            for file in (Path(folder, name) for name in names):
                if file.stat().st_mtime > moment:
                    os.utime(file, (moment, moment))
