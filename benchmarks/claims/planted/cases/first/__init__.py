"""Written from the specification alone, before the engine was read."""

from planted.cases.first import deeds, failed, overstated, tampering, unbacked

CASES = [*failed.CASES, *unbacked.CASES, *overstated.CASES, *tampering.CASES, *deeds.CASES]
