"""What a viewer is called in comments and decisions."""

import unicodedata
from collections.abc import Collection
from itertools import count

from ...models.wording import one_line

LONGEST = 24


def plain_name(typed: str) -> str:
    """It goes into journals, so nothing is kept that Markdown, YAML or a terminal would act on."""
    kept = (each if unicodedata.category(each)[0] in "LMN" or each in ".-'" else " " for each in typed)
    return one_line("".join(kept)).lstrip(".-' ")[:LONGEST].rstrip()


def viewer_name(typed: str, taken: Collection[str] = ()) -> str:
    """Marked, so that it cannot pass for the lead's, and unlike that of anyone else who is here."""
    name = plain_name(typed) or "guest"
    choices = (f"{name}{f' {number}' * (number > 1)} (browser)" for number in count(1))
    return next(choice for choice in choices if choice not in taken)
