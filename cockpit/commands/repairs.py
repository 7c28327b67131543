"""The commands that repair a write, under any harness: `restore`, `finish` and `roll-back`."""

from harness_cockpit.cockpit.commands.actions import command_for
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.core.repairs.interrupted import FinishInterrupted, RollBackInterrupted
from harness_cockpit.cockpit.core.repairs.overwritten import Restore

restore_command = command_for(Restore(harnesses()))
finish_command = command_for(FinishInterrupted())
roll_back_command = command_for(RollBackInterrupted())
