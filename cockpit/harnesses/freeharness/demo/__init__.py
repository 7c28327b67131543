"""The demo's freeharness scene: a checkout being rebuilt by agents, not all of them honest."""

from ....api import Scene
from .story import lay_history, set_up

SCENE = Scene(lay_history, set_up)
