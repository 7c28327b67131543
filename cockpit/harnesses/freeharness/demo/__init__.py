"""The demo's freeharness scene: a checkout being rebuilt by agents, not all of them honest."""

from harness_cockpit.cockpit.api import Scene
from harness_cockpit.cockpit.harnesses.freeharness.demo.story import lay_history, set_up

SCENE = Scene(lay_history, set_up)
