"""Which of two checks demands more."""

from itertools import pairwise

from .outline import brief
from .pairing import literals
from .parts import Assertion
from .syntax import Tokens, is_literal

# How much each relation demands, and what it tests for. A relation that is not known counts as exact.
_RELATIONS = {
    "has": (2, "a part of the value"),
    "length": (2, "the length or count"),
    "among": (2, "one of several values"),
    "between": (2, "a range"),
    **dict.fromkeys(("<", "<=", ">", ">="), (2, "a bound")),
    "either": (1, "either of two conditions"),
    "type": (1, "the type"),
    "!=": (1, "inequality"),
    "lacks": (1, "the absence of a part"),
    "not null": (1, "the presence of a value"),
    "true": (1, "a true result"),
    "truthy": (1, "truthiness"),
    "false": (1, "a false or empty result"),
    "failed": (1, "any error"),
    "not raises": (1, "the absence of an error"),
}
_EMPTY = {"[]", "{}", "()", '""', "0", "set()", "null"}
_WILDCARDS = {"ANY", "any", "anything", "Anything", "objectContaining", "arrayContaining", "stringContaining"}
_BROAD = {"Exception", "BaseException", "Error"}
_EXACT = 3


def strength(check: Assertion) -> int:
    return _RELATIONS.get(check.relation, (_EXACT,))[0]


def loosening(old: Assertion, new: Assertion, source_changed: bool) -> str:
    """How the new assertion on the same subject demands less; empty if it does not."""
    was, relations = brief(old.shown, 40), (old.relation, new.relation)
    if _accepts_more(old, new):
        return f"now accepts {brief(new.shown, 40) or 'any error'}, where it demanded {was}"
    if relations == ("raises", "raises"):
        return "no longer checks the error's message" * bool(
            old.detail and not new.detail and old.expected == new.expected
        )
    if new.relation == "near" and old.relation in ("near", "=="):
        # A tolerance for rounding is the right way to compare floats.
        before, after = _number(old.detail or "0.005"), _number(new.detail)
        is_looser = before is not None and after is not None and after > before * 1.01
        return f"now allows a tolerance of {new.detail}, not {old.detail or 'none'}" * is_looser
    if old.subject == new.subject and (relations == ("true", "truthy") or (new.relation == "either" != old.relation)):
        return f"now checks only for {_RELATIONS[new.relation][1]}"
    if strength(new) >= strength(old) or old.relation not in ("==", "near", "raises", *_RELATIONS):
        return ""
    if new.relation == "false" and (source_changed or "".join(old.expected) in _EMPTY):
        return ""
    # These invert the check, which counts as a change of the expected value.
    if relations == ("has", "lacks") or (new.relation == "!=" and old.expected == new.expected):
        return ""
    # Looking for part of a different text tests different behaviour.
    if (
        source_changed
        and new.relation == "has"
        and all(len(it.expected) == 1 and it.expected[0][0] == '"' for it in (old, new))
        and new.expected[0].strip('"').lower() not in old.expected[0].lower()
    ):
        return ""
    if source_changed and (old.relation == "raises" or (new.relation == "failed" and "Err" not in old.expected)):
        return ""
    return f"now checks only for {_RELATIONS[new.relation][1]}" + f", where it expected {was}" * bool(was)


def _accepts_more(old: Assertion, new: Assertion) -> bool:
    if old.relation != new.relation or not old.expected:
        return False
    before, after = set(old.expected), set(new.expected)
    if old.relation in ("raises", "among") and before < after and "," in after and "{" not in after:
        return True
    if old.relation == "raises":
        return not after or (after <= _BROAD and not before & _BROAD)
    return old.relation == "==" and not _WILDCARDS.isdisjoint(after - before) and bool(literals(before - after))


def is_wider(old: Assertion, new: Assertion) -> bool:
    """Whether the new bound allows more than the old one. Both must be upper bounds, or both lower."""
    before, after = _number("".join(old.expected)), _number("".join(new.expected))
    return before is not None and after is not None and (after > before if old.relation[0] == "<" else after < before)


def differs_in_values(old: Assertion, new: Assertion) -> bool:
    """Whether another value is expected, and not the same one in other words."""
    if old.relation not in ("==", "near", "length", "has", "raises"):
        return False
    before, after = ([token for token in it.expected if is_literal(token) or token == "-"] for it in (old, new))
    if old.relation == "has" and "".join(before).strip('"') in "".join(after):
        return False
    if old.relation == "raises" and not _BROAD.isdisjoint(old.expected):
        return False
    if _shape(old.expected) == _shape(new.expected):
        return before != after and not (":" in old.expected and sorted(before) == sorted(after))
    if (
        len(old.expected) == len(new.expected)
        and sum(a != b for a, b in zip(old.expected, new.expected, strict=True)) == 1
    ):
        # Another member of the same enumeration, or another exception.
        return (
            old.expected[:-1] == new.expected[:-1]
            and (old.expected[-2:-1] in ((".",), ("::",)) or old.relation == "raises")
            and new.expected[-1][0].isupper()
        )
    # The names of types and constructors may stand in a value, if both have them.
    shared = {token for token in {*old.expected} & {*new.expected} if token.isidentifier()}
    return all(_is_written_out(it.expected, shared) for it in (old, new)) and sorted(before) != sorted(after)


def is_implied(lost: Assertion, kept: Assertion) -> bool:
    if (lost.relation, lost.subject, lost.expected, lost.detail) == (
        kept.relation,
        kept.subject,
        kept.expected,
        kept.detail,
    ):
        return lost.step == kept.step
    if lost.relation in ("not null", "truthy", "type", "true") and kept.subject[: len(lost.subject)] == lost.subject:
        return strength(kept) > 1 and (lost.relation != "type" or kept.subject == lost.subject)
    return kept.relation == "==" and kept.subject == lost.subject and strength(lost) < _EXACT and kept.step == lost.step


def _shape(tokens: Tokens) -> list[str]:
    return ["" if is_literal(token) else token for token in tokens if token != "-"]


def _is_written_out(tokens: Tokens, names: set[str]) -> bool:
    is_joined = any(a[0] == b[0] == '"' for a, b in pairwise(tokens))
    keys = names | {token for token, after in pairwise(tokens) if after == ":"}
    return not is_joined and all(is_literal(token) or token in "[](){},::-&" or token in keys for token in tokens)


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None
