"""The cases, all model-labelled. The engine has been mended for both batches, so neither is held out."""

from planted.cases import first, second

BATCHES = {"first": first.CASES, "second": second.CASES}
