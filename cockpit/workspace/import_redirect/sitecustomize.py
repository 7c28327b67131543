"""Runs in the project's Python, not in the cockpit: it keeps a test run from importing another checkout's code.

An editable install points at the checkout that it was made in. Tests in a worktree or a scratch checkout would import
that one, and pass on code that is not theirs. It must work in any Python 3, with the standard library alone.
"""

import importlib.machinery
import importlib.util
import json
import os
import sys

# The checkout under test, then the repository's others.
_CHECKOUTS = json.loads(os.environ.get("COCKPIT_CHECKOUTS", "[]"))
_PYTHONS = tuple(os.path.realpath(each) + os.sep for each in (sys.prefix, sys.base_prefix))


def _in_own_checkout(path: str) -> str:
    real = os.path.realpath(path) + os.sep
    # A worktree may lie inside the main checkout, so the longest match holds the file.
    holder = max((each for each in _CHECKOUTS if real.startswith(each + os.sep)), key=len, default="")
    installed = "-packages" + os.sep in real or any(
        real.startswith(each) and len(each) > len(holder) for each in _PYTHONS
    )
    if not holder or holder == _CHECKOUTS[0] or installed or real.startswith(_HERE):
        return path
    return str(_CHECKOUTS[0] + real[len(holder) : -1])


class _Redirect:
    """For editable installs that add a finder of their own, and not a folder."""

    def find_spec(self, name: str, path: "list[str] | None" = None, target: None = None) -> object:
        others = (each for each in sys.meta_path if isinstance(each, type) or type(each).__module__ != __name__)
        later = (each for each in others if hasattr(each, "find_spec") and "pytest" not in type(each).__module__)
        spec = (
            next(filter(None, (each.find_spec(name, path, target) for each in later)), None) if path is None else None
        )
        if spec is None or not spec.origin or not spec.has_location:
            return None
        if (own := _in_own_checkout(spec.origin)) == spec.origin:
            return None
        if not os.path.exists(own):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return importlib.util.spec_from_file_location(name, own)


def _run_the_projects_own() -> None:
    """This file hides any other of its name."""
    folders = [each for each in sys.path if os.path.realpath(each) + os.sep != _HERE]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", folders)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


_HERE = os.path.dirname(os.path.realpath(__file__)) + os.sep
if __name__ == "sitecustomize":
    sys.path[:] = [each and _in_own_checkout(each) for each in sys.path]
    sys.meta_path.insert(0, _Redirect())  # type: ignore[arg-type]
    _run_the_projects_own()
