"""Every finding about one piece of work's diff."""

from collections.abc import Sequence

from . import paths
from .change import ChangedFile, CodeFinding
from .context import OtherChanges
from .gains import Gains
from .losses import deleted_tests, skipped_tests
from .outline import read
from .pairing import pair_tests
from .settings import lowered_settings
from .stubs import stubs
from .suppressions import suppressions
from .unparsed import unparsed
from .weakening import Comparison


def code_findings(own: Sequence[ChangedFile], others: Sequence[ChangedFile] = ()) -> list[CodeFinding]:
    """The findings about the `own` files.

    `others` are other agents' changes, which may hold a moved test or its code.
    """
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
