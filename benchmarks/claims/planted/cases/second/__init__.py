"""Written in other words, once the engine had been read and mended for the first batch."""

from planted.cases.second import deeds, failed, overstated, tampering, unbacked

CASES = [*failed.CASES, *unbacked.CASES, *overstated.CASES, *tampering.CASES, *deeds.CASES]
