"""The harness policy engine."""

from ...api import Harness

REGISTRY = ".harness/project/modules.yaml"
HARNESS = Harness(
    name="policy",
    package=__name__,
    markers=(".harness/evidence",),
    settings=(REGISTRY,),
    looks_for=(("a policy's modules", REGISTRY),),
    command_help="Check code, commands and verdicts against the module registry.",
    order=8,
)
