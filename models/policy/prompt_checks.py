"""What an agent's prompt or allowlist says against the policy."""

import re
from collections.abc import Iterator

from ..document import Document
from ..findings import Finding, error, warning
from .gradle import command_faults
from .registry import Registry

_GRADLE_CALL = re.compile(r"""\bgradlew?(?: ++[^\s`"',()]++)++""")
_RETIRED = {
    "trying all N! orders": r"\bN!",
    "checking every quotation by routine": r"(?i)\bgrep (?:every|all|each) quot",
    "splitting a report by file count": r"(?i)\bsplit\b.{0,60}\b[0-9]{1,4}\+? (?:or more )?files",
    "a counterargument for every finding": r"(?i)counter-?arguments? (?:for|to) (?:every|each|all) finding",
}


def prompt_findings(registry: Registry, document: Document) -> Iterator[Finding]:
    """Projects that a prompt or an allowlist names and the registry does not, and rules that the profiles replace."""
    for number, line in enumerate(document.text.split("\n"), 1):
        for call in _GRADLE_CALL.findall(line):
            words = (word.removesuffix(":*").rstrip(".:") for word in call.split() if not re.search(r"[<{$]", word))
            for fault in command_faults(registry, " ".join(words)):
                yield error("unknown-project", fault, document.path, number)
        for rule, pattern in _RETIRED.items():
            if re.search(pattern, line):
                yield warning("retired-rule", f"the review profiles replace {rule}", document.path, number)
