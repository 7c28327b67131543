"""What an action asks for. One description gives both the form's field and the command's option."""

from enum import StrEnum

from .board import Tone
from .value import Value

YES = "yes"


class FieldKind(StrEnum):
    """The type of a form field, which sets its widget and its command-line option."""

    TEXT = "text"
    NUMBER = "number"
    # `--name VALUE`
    CHOICE = "choice"
    # A flag for each choice: `--accept | --return`
    FLAGS = "flags"
    # `--name`, whose value is YES or empty
    SWITCH = "switch"


class FormField(Value):
    """One input of an action: a field in its form, and an option of its command."""

    name: str
    label: str
    help: str = ""
    kind: FieldKind = FieldKind.TEXT
    required: bool = True
    choices: tuple[str, ...] = ()


class Fact(Value):
    """One line above a form's fields: what the lead is deciding on."""

    label: str
    text: str
    tone: Tone | None = None
    # The agent's claim that this fact answers. They are shown side by side.
    against: str = ""
    # True if the text is an agent's unverified claim.
    claimed: bool = False
