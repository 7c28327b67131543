"""`cockpit dismiss`."""

from ..core.deciding.dismiss import DismissFinding
from .actions import command_for

dismiss_command = command_for(DismissFinding())
