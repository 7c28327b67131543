"""The commands that repair a write, under any harness: `restore`, `finish` and `roll-back`."""

from ..core.plugins import harnesses
from ..core.repairs.interrupted import FinishInterrupted, RollBackInterrupted
from ..core.repairs.overwritten import Restore
from .actions import command_for

restore_command = command_for(Restore(harnesses()))
finish_command = command_for(FinishInterrupted())
roll_back_command = command_for(RollBackInterrupted())
