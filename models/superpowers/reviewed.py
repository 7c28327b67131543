"""Whether a ledger line says that a task passed its review, in the skill's words or the controller's own."""

import re

_GOOD = r"(?:(?:clean|approved?|pass(?:ed)?|ok|compliant|met|accepted)\b|✅|✓|通过)"
_PASSED = re.compile(
    rf"(?i)(?<!self-)(?<!self )(?:\breview(?:s|er|ers|ed)?|\bspec|\bquality|审查|评审|规格|质量)"
    rf"(?:[ :+/&=-]{{1,3}}(?:and|is|was|both|all|code|spec|quality|compliance|verdict))*+[ :=(]{{0,3}}{_GOOD}|"
    r"(?<!self-)(?<!self )\b(?:reviewed|approved|lgtm)\b|\b[0-9]+ parked\b"
)
_DENIED = re.compile(
    r"(?i)\b(?:not|no|never|without|to be|awaiting) (?:yet |been )?(?:re-?)?(?:review(?! (?:finding|issue|comment))|"
    r"approv|(?:spec[ -])?compliant)|\b(?:review|quality|spec):? (?:is |still )?(?:pending|skipped|n/a|fail|❌|needs)"
)


def says_reviewed(text: str) -> bool:
    return _PASSED.search(text) is not None and _DENIED.search(text) is None
