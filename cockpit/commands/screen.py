"""The commands that open the screen: `cockpit` itself, and `cockpit demo`."""

import gc
import shlex
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...models.board import Key
from ...models.errors import BadInput
from ...models.settings import Settings
from ...models.toml_file import nearest
from ...models.wording import spelled
from ..core.backend import Backend
from ..core.plugins import harnesses
from ..opening import checked_settings, open_all, paths_argument
from ..output import say
from ..workspace.locations import Locations
from ..workspace.settings import load_themes

if TYPE_CHECKING:
    from ..demo.player import Player
    from ..screens.visits import Visit


def _known_theme(_ctx: click.Context, _param: click.Parameter, name: str | None) -> str:
    themes = load_themes(Locations.of_user())
    name = spelled(name or "", themes)
    if name and name not in themes:
        raise BadInput(f"there is no theme {name}; {nearest(name, themes)}")
    return name


def _theme_names(_ctx: click.Context, _param: click.Parameter, start: str) -> list[str]:
    with suppress(BadInput):
        return [name for name in load_themes(Locations.of_user()) if name.startswith(start)]
    return []


_theme_option = click.option(
    "--theme",
    metavar="NAME",
    envvar="COCKPIT_THEME",
    callback=_known_theme,
    shell_complete=_theme_names,
    help="dark, light, high-contrast, or one of your own. Or set COCKPIT_THEME.",
)
_read_only_option = click.option("--read-only", is_flag=True, help="Turn all actions off.")


def _require_terminal(instead: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput(f"the screen needs a terminal; without one, use `{instead}`")


def _collect_from_now_on() -> None:
    gc.freeze()
    gc.enable()


def _show(backend: Backend, theme: str, opens_on: str = "", visit: "Visit | None" = None) -> int:
    gc.disable()  # what is made for the first frame stays, so looking for garbage in it only costs time
    from ..app import CockpitApp
    from ..screens.board import START_DEMO

    app = CockpitApp(backend, theme, _collect_from_now_on, opens_on, visit)
    if app.run(mouse=backend.settings.mouse) == START_DEMO:
        return _play_demo(app.theme, read_only=False)
    return app.return_code or 0


def show_visit(backend: Backend, item: Key | None, start: str, host: str) -> int:
    """The screen, for a lead who has come from another machine's."""
    from ..screens.visits import Visit

    _require_terminal("cockpit on")
    backend.use_summaries()
    if item:
        backend.want(item)
    backend.read_board()  # so that the first frame has the item, with its evidence
    return _show(backend, "", visit=Visit(item, start, host))


def _build_demo(root: Path, *, of_a_morning: bool) -> "Player":
    from ..demo.morning import morning
    from ..demo.player import build_demo, build_scenes

    return build_scenes(root, [morning()]) if of_a_morning else build_demo(root, harnesses())


def _play_demo(theme: str, *, read_only: bool, morning: bool = False) -> int:
    from ..core.live.burn_alerts import BurnAlerts

    own = Locations.of_user()
    chosen = checked_settings(own)
    # The demo uses the user's theme and keys, but its made-up events must not run their alert command.
    alerts = chosen.alerts.model_copy(update={"command": ""})
    settings = Settings.model_construct(theme=chosen.theme, mouse=chosen.mouse, keys=chosen.keys, alerts=alerts)
    with tempfile.TemporaryDirectory(prefix="cockpit-demo-", ignore_cleanup_errors=True) as scratch:
        player = _build_demo(Path(scratch).resolve() / "shop", of_a_morning=morning)
        with player.playing():
            locations = replace(player.stage.locations, config=own.config)
            backend = Backend.open([player.stage.root], harnesses(), locations, read_only=read_only, settings=settings)
            # Read now, so that the first frame has the sessions. Burn that is already high raises no notice.
            BurnAlerts(backend).new(backend.read_board())
            return _show(backend, theme, player.opens_on)


@click.command("open")
@paths_argument
@_read_only_option
@_theme_option
def open_command(paths: tuple[Path, ...], read_only: bool, theme: str) -> int:
    """Open the screen. This is what `cockpit` does when no command is named."""
    backend = open_all(paths, read_only=read_only, machines=True)
    _require_terminal("cockpit status")
    return _show(backend, theme)


@click.command("demo")
@click.option("--into", type=click.Path(path_type=Path), metavar="DIR", help="Write it there, mid-flight, and exit.")
@click.option("--morning", is_flag=True, help="Twelve finished branches to verify, accept and land.")
@_read_only_option
@_theme_option
def demo_command(into: Path | None, morning: bool, read_only: bool, theme: str) -> int:
    """Watch agents at work in a scratch repository."""
    if into is None:
        _require_terminal("cockpit demo --into DIR")
        return _play_demo(theme, read_only=read_only, morning=morning)
    stage = _build_demo(into.resolve(), of_a_morning=morning).stage
    folders = {
        "CLAUDE_CONFIG_DIR": stage.locations.claude[0],
        "CODEX_HOME": stage.locations.codex,
        "XDG_STATE_HOME": stage.locations.state.parent,
        "XDG_CACHE_HOME": stage.locations.cache.parent,
    }
    settings = " ".join(f"{name}={shlex.quote(str(folder))}" for name, folder in folders.items())
    say(f"The demo is in {stage.root}. Open it, with its own transcripts and state:")
    say(f"  {settings} cockpit {shlex.quote(str(stage.root))}")
    return 0
