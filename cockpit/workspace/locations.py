"""Where the user's settings, state, cache and transcripts are. The demo and the tests name their own."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import platformdirs

APP = "harness-cockpit"


@dataclass(frozen=True)
class Locations:
    state: Path
    cache: Path
    # Claude Code's configuration folders; each may hold a `projects` folder.
    claude: tuple[Path, ...]
    # Codex's home, which may hold `sessions` and `archived_sessions`.
    codex: Path
    # The user's settings and themes. Never a folder that a repository names.
    config: Path

    @classmethod
    def of_user(cls) -> "Locations":
        codex = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser().resolve()
        state, cache = platformdirs.user_state_path(APP), platformdirs.user_cache_path(APP)
        config = platformdirs.user_config_path(APP)
        # A relative XDG_CONFIG_HOME would name a folder of whichever repository the user is in.
        config = config if config.is_absolute() else Path.home() / ".config" / APP
        return cls(state, cache, _claude_folders(os.environ), codex, config)

    @classmethod
    def inside(cls, folder: Path) -> "Locations":
        """Locations under `folder`, laid out as if the XDG variables and the agents' variables pointed into it."""
        return cls(
            folder / "state" / APP,
            folder / "cache" / APP,
            (folder / "claude",),
            folder / "codex",
            folder / "config" / APP,
        )


def _claude_folders(environment: Mapping[str, str]) -> tuple[Path, ...]:
    """Claude Code's configuration folders.

    As in ccusage, the variable may also be a list, or name `projects` itself.
    """
    named = environment.get("CLAUDE_CONFIG_DIR", "").strip()
    if not named:
        folders = [Path(environment.get("XDG_CONFIG_HOME") or Path.home() / ".config", "claude"), Path("~/.claude")]
    elif Path(named).expanduser().is_dir():
        folders = [Path(named)]
    else:
        folders = [Path(part.strip()) for part in named.split(",") if part.strip()]
    real = (folder.expanduser().resolve() for folder in folders)
    names_projects = (f.parent if f.name == "projects" and not (f / "projects").is_dir() else f for f in real)
    return tuple(dict.fromkeys(names_projects))
