"""`names.json` has each Python name that a release made public, with its parameters."""

import inspect
import json
from pathlib import Path
from pkgutil import resolve_name

from harness_cockpit.cockpit.core.adapter import Adapter
from harness_cockpit.models.diff.subject import Stretch, Subject

RELEASED = json.loads(Path(__file__).with_name("names.json").read_text(encoding="utf-8"))
# The cockpit passes an adapter's arguments by position. `scene` is looked for, and no longer declared.
DECLARED_BY_ADAPTERS = ("cockpit.core.adapter:Adapter.gather", "cockpit.core.adapter:Adapter.items")
OPTIONAL = "cockpit.core.adapter:Adapter.scene"


def fault_of(name, released):
    try:
        found = resolve_name(f"harness_cockpit.{name}")
    except (ImportError, AttributeError):
        return "gone"
    if released is None:
        return ""
    if hasattr(found, "model_rebuild"):  # until then it has no signature of its own
        found.model_rebuild()
    now = inspect.signature(found).parameters
    if name in DECLARED_BY_ADAPTERS:
        return "" if len(now) == len(released) else "other arguments"
    in_order = [each for each in now if now[each].kind is not inspect.Parameter.KEYWORD_ONLY]
    kept = [each for each in released if each in in_order]
    required = [each for each in now if each not in released and now[each].default is inspect.Parameter.empty]
    return "" if set(released) <= set(now) and in_order[: len(kept)] == kept and not required else f"takes {list(now)}"


def test_every_released_name_takes_what_it_took():
    faults = {name: fault_of(name, released) for name, released in RELEASED.items() if name != OPTIONAL}
    assert {name: fault for name, fault in faults.items() if fault} == {}


def test_an_adapter_with_the_earlier_method_names_still_gives_its_ranges():
    class Earlier(Adapter):
        read = items = None

        def stretches(self, item):
            return [Stretch(name="p01", title="First")]

        def stretch_diff(self, item, name, workspace):
            return Subject(base=name, files=())

    assert [each.name for each in Earlier().commit_ranges(None)] == ["p01"]
    assert Earlier().range_diff(None, "p01", None).base == "p01"
