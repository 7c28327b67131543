"""The user's settings. Each field is documented here and in docs/reference/settings.md."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError

from .burn import DEFAULT_NEAR_CEILING, DEFAULT_QUIET_MINUTES
from .document import Document
from .runs import DEFAULT_TIME_LIMIT
from .toml_file import nearest, read_toml, toml_error
from .value import Value

Minutes = Annotated[int, Field(ge=1, le=1_000_000)]
# `Ctrl+G` is `ctrl+g`, but `G` is not `g`.
KeyName = Annotated[str, AfterValidator(lambda key: key.lower() if key[1:] else key)]


class _Table(Value):
    model_config = ConfigDict(strict=True)


class Thresholds(_Table):
    # A worker that writes nothing for this long is quiet.
    quiet_minutes: Minutes = DEFAULT_QUIET_MINUTES
    # The share of its ceiling at which a task's burn is pointed out.
    near_ceiling: Annotated[float, Field(gt=0, le=1)] = DEFAULT_NEAR_CEILING
    snooze_minutes: Minutes = 60
    # Sessions and finished work that are older than this fold away, and their claims are not judged.
    recent_days: Annotated[int, Field(ge=1, le=100_000)] = 7


DEFAULT_THRESHOLDS = Thresholds.model_construct()


class Alerts(_Table):
    bell: bool = True
    desktop: bool = True
    title: bool = True
    # Run for each new reason to need you, with the event as JSON on standard input. A string runs in the shell.
    command: str | list[str] = ""


class Verifying(_Table):
    # How many checkouts are tested at a time.
    jobs: Annotated[int, Field(ge=1, le=64)] = 2
    # Seconds, for each command.
    time_limit: Annotated[int, Field(ge=1, le=1_000_000)] = DEFAULT_TIME_LIMIT


class Hooks(_Table):
    # "warn" tells the person of a false claim, and lets the agent stop.
    gate: Annotated[Literal["block", "warn"], BeforeValidator(lambda word: str(word).lower())] = "block"
    # A shell command that resumes an agent, given $COCKPIT_RESUME. Without one, the command is copied.
    resume: str = ""


def _inside(path: str) -> str:
    if not path.strip("/.") or path.startswith(("/", "~")) or {"..", ".git"} & set(path.split("/")):
        raise ValueError("it should be a path inside the repository")
    return path.rstrip("/")


class RepositorySettings(_Table):
    # The command that tests work whose brief names none, and a landing.
    verify: str = ""
    # True verifies work as soon as it finishes, with commands that have been approved.
    verify_automatically: bool = False
    # Run in a scratch checkout before the tests.
    setup: str = ""
    # Ignored files and folders that a scratch checkout borrows.
    links: list[Annotated[str, AfterValidator(_inside)]] = []  # noqa: RUF012
    # The branch that work lands on. Empty means that of the main checkout.
    target: str = ""
    # True lands each branch as one commit, and not as a merge.
    squash: bool = False


class Settings(_Table):
    # A built-in theme, or a file in the config folder's themes/.
    theme: str = "dark"
    # False leaves the mouse to the terminal, to select text with.
    mouse: bool = True
    # Who decides and comments. Empty means git's user.name.
    name: str = ""
    # True counts only the verdicts that were made in the cockpit, and not an agent lead's.
    only_own_decisions: bool = False
    # What `cockpit` opens when it is given no path.
    repositories: list[str] = []  # noqa: RUF012
    # Key bindings, by action name.
    keys: dict[str, KeyName | list[KeyName]] = {}  # noqa: RUF012
    thresholds: Thresholds = DEFAULT_THRESHOLDS
    alerts: Alerts = Field(default_factory=Alerts.model_construct)
    verify: Verifying = Field(default_factory=Verifying.model_construct)
    hooks: Hooks = Field(default_factory=Hooks.model_construct)
    # By the repository's folder.
    repository: dict[str, RepositorySettings] = {}  # noqa: RUF012


_TABLES: dict[str, type[Value]] = {
    "": Settings,
    "thresholds": Thresholds,
    "alerts": Alerts,
    "verify": Verifying,
    "hooks": Hooks,
    "repository": RepositorySettings,
}


def _cause(route: tuple[str, ...], problem: Any) -> str:
    if problem["type"] == "extra_forbidden":
        known = _TABLES[route[0] if route[1:] else ""].model_fields
        return f"there is no such setting; {nearest(route[-1], known)}"
    expected = problem["msg"].replace("Input should", "it should")
    expected = expected.removeprefix("Value error, ")
    if route[0] == "repository" and len(route) == 2:
        expected = 'it should be a table that is named for a folder, such as [repository."~/code/shop"]'
    elif route[0] in ("keys", *_TABLES) and not route[1:]:
        expected = "it should be a table"
    elif route[0] == "keys" or route[-1] == "command":
        expected = "it should be a text or a list of texts"
    return f"{expected}, not {problem['input']!r:.60}"


def read_settings(document: Document) -> Settings:
    """Parses the settings file. Raises `Unreadable`."""
    try:
        return Settings.model_validate(read_toml(document))
    except ValidationError as problem:
        first = problem.errors()[0]
        route = tuple(
            str(part) for part in first["loc"][: {"repositories": 1, "repository": 3}.get(str(first["loc"][0]), 2)]
        )
        raise toml_error(document, route, _cause(route, first)) from None
