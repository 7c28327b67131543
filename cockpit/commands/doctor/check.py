"""One line of the doctor's report."""

from enum import StrEnum
from typing import NamedTuple


class Health(StrEnum):
    OK = "ok"
    # The cockpit works, without something that it could use.
    MISSING = "missing"
    PROBLEM = "problem"


class HealthCheck(NamedTuple):
    topic: str
    text: str
    health: Health = Health.OK
    # What to do about it.
    fix: str = ""
