"""What an action asks for. One description gives both the form's field and the command's option."""

from enum import StrEnum

from .board import Tone
from .value import Value

YES = "yes"


class FieldKind(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    # `--name VALUE`
    CHOICE = "choice"
    # A flag for each choice: `--accept | --return`
    FLAGS = "flags"
    # `--name`, whose value is YES or empty
    SWITCH = "switch"


class FormField(Value):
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
    # The text is itself only an agent's word.
    claimed: bool = False
