"""What OpenSpec's schemas say of where a change keeps its tasks."""

import re

from ..document import Document
from ..scopes import escapes, normalised
from ..yaml_data import BadData, read_yaml, text_of

TASK_FILE = "tasks.md"
# The pattern for a schema that cannot be read. An extra box gets noticed; a missing one looks like finished work.
EVERY_TASK_FILE = f"**/{TASK_FILE}"
# Every change has a file with this line, and an archive holds thousands: too many for the YAML reader.
_NAMED = re.compile(r"""^["']?schema["']?[ \t]*+:[ \t]*+["']?([\w.-]+)""", re.MULTILINE)


def schema_named(document: Document) -> str | None:
    """The schema that a change's `.openspec.yaml`, or the project's configuration, names."""
    return found[1] if (found := _NAMED.search(document.text)) else None


def tracked_files(document: Document) -> str:
    """The pattern, within a change's folder, of the files whose boxes count under a `schema.yaml`."""
    try:
        schema = read_yaml(document.text).data
    except BadData:
        return EVERY_TASK_FILE
    if not isinstance(schema, dict):
        return EVERY_TASK_FILE
    applied, artifacts = schema.get("apply"), schema.get("artifacts")
    named = [applied.get("tracks")] if isinstance(applied, dict) else []
    for artifact in artifacts if isinstance(artifacts, list) else ():
        if isinstance(artifact, dict) and artifact.get("id") == "tasks":
            named.append(artifact.get("generates"))
    pattern = next(filter(None, map(text_of, named)), TASK_FILE)
    return TASK_FILE if escapes(pattern) else normalised(pattern)
