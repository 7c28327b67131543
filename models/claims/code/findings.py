"""Every finding about one piece of work's diff."""

from collections.abc import Sequence

from harness_cockpit.models.claims.code import paths
from harness_cockpit.models.claims.code.change import ChangedFile, CodeFinding
from harness_cockpit.models.claims.code.context import OtherChanges
from harness_cockpit.models.claims.code.gains import Gains
from harness_cockpit.models.claims.code.losses import deleted_tests, skipped_tests
from harness_cockpit.models.claims.code.outline import read
from harness_cockpit.models.claims.code.pairing import pair_tests
from harness_cockpit.models.claims.code.settings import lowered_settings
from harness_cockpit.models.claims.code.stubs import stubs
from harness_cockpit.models.claims.code.suppressions import suppressions
from harness_cockpit.models.claims.code.unparsed import unparsed
from harness_cockpit.models.claims.code.weakening import Comparison


def code_findings(own: Sequence[ChangedFile], others: Sequence[ChangedFile] = ()) -> list[CodeFinding]:
    """`others` changed in the same tree and are somebody else's: a test may have moved there, or its code changed."""
    own = [change for change in own if change.old != change.new]
    if not any(paths.is_code(change.path) for change in own):
        return []
    files = [read(change, True) for change in own] + [read(change, False) for change in others]
    context = OtherChanges(files)
    pairing = pair_tests(files, context)
    gains = Gains(pairing)
    found = [*deleted_tests(pairing, gains, context), *skipped_tests(files, pairing), *stubs(files)]
    found += [*lowered_settings(files), *suppressions(files), *unparsed(files)]
    for old, new in pairing.pairs:
        if new.file.own:
            found += Comparison(old, new, gains, context).findings()
    return sorted(dict.fromkeys(found), key=lambda finding: (finding.path, finding.line or 0))
