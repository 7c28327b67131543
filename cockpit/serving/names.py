"""What a viewer is called in comments and decisions."""

import unicodedata
from collections.abc import Collection
from itertools import count

from ...models.wording import one_line

LONGEST = 24


def plain_name(typed: str) -> str:
    """A typed name without anything that Markdown, YAML or a terminal would act on, since it goes into journals."""
    kept = (each if unicodedata.category(each)[0] in "LMN" or each in ".-'" else " " for each in typed)
    return one_line("".join(kept)).lstrip(".-' ")[:LONGEST].rstrip()


def viewer_name(typed: str, taken: Collection[str] = ()) -> str:
    """A unique name that ends in "(browser)", so that it cannot be mistaken for the lead's."""
    name = plain_name(typed) or "guest"
    choices = (f"{name}{f' {number}' * (number > 1)} (browser)" for number in count(1))
    return next(choice for choice in choices if choice not in taken)
