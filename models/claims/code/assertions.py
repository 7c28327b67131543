"""What an assertion demands, in the same terms for every language and library."""

import re
from typing import NamedTuple

from .syntax import CALLS, Node, is_literal


class Demand(NamedTuple):
    relation: str
    subject: Node | None
    expected: tuple[Node, ...] = ()
    # A tolerance, or the message of an exception.
    detail: str = ""


_NAMES = {
    "==": "equal equals eq be strictequal deepequal deepstrictequal is same eql equalvalues exactly erroris equalerror"
    " listequal dictequal setequal tupleequal sequenceequal multilineequal countequal elementsmatch jsoneq"
    " inlinesnapshot matchinlinesnapshot calledwith calledoncewith lastcalledwith",
    "!=": "ne isnot",
    "null": "none isnone nil null undefined noerror isnull isundefined iferror",
    "not null": "defined isnotnone error isdefined exist exists issome",
    "true": "true ok truthy istrue isok called",
    "false": "false zero falsy isfalse empty isempty",
    "failed": "iserr",
    "has": "contain contains containequal include includes match matches regex regexp matchobject property"
    " startswith endswith hasprefix hassuffix errorcontains anycall subset",
    "length": "length len lengthof calledtimes calledonce",
    "type": "isinstance instanceof istype typeof isarray",
    ">": "greater greaterthan above",
    ">=": "greaterequal greaterthanorequal greaterorequal least",
    "<": "less lessthan below",
    "<=": "lessequal lessthanorequal lessorequal most",
    "near": "closeto almostequal indelta inepsilon isclose allclose",
    "raises": "raises raisesregex throw throws throwerror rejects panics warns",
    "in": "in",
}
_RELATIONS = {name: relation for relation, names in _NAMES.items() for name in names.split()}
_PAIRS = [("==", "!="), ("null", "not null"), ("true", "false"), (">", "<="), ("<", ">="), ("has", "lacks")]
OPPOSITE = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_MIRRORED = {">": "<", "<": ">", ">=": "<=", "<=": ">="}
_SIGNS = {"===": "==", "is": "==", "!==": "!=", "isnot": "!=", "is not": "!=", "instanceof": "type"}
_ASSERTER = re.compile(r"(?:\w+\.)*(?:assert|require)(?:\.strict)?\.(\w+)|(?:\w+(?:\.|::))*(?:debug_)?assert(\w*)!?")
_AVA = re.compile(r"t\.(is|not|true|false|truthy|falsy|deepEqual|equal|same|ok|throws|regex|strictEqual)")
_EXPECTED = re.compile(r"(?i)want|expect|^exp$")
_FAILS = re.compile(
    r"\w+\.(Errorf|Fatalf?|Fail(Now)?)|(t|b|tb)\.Error|((pytest|self|assert|expect|t)\.)?fail|panic!?|unreachable!"
)


def is_failure(node: Node) -> bool:
    """Whether the statement fails the test whenever it is reached."""
    node = node.kids[0] if node.kind == "expression_statement" and node.kids else node
    if node.kind in CALLS:
        return bool(_FAILS.fullmatch(node.callee)) and node.callee != "fmt.Errorf"
    return node.kind == "throw_statement" or (node.kind == "raise_statement" and "AssertionError" in node.tokens)


def is_plain(node: Node) -> bool:
    """Whether the node is made only of literals."""
    return all(is_literal(token) or not token[:1].isidentifier() for token in node.tokens)


def constant(node: Node) -> bool | None:
    """A condition's value if it is constant, else None."""
    if len(node.kids) == 1 and node.operator in ("not", "!"):
        return None if (inner := constant(node.kids[0])) is None else not inner
    if node.operator in ("and", "&&", "or", "||"):
        sides, decisive = [constant(kid) for kid in node.kids], node.operator in ("or", "||")
        return decisive if decisive in sides else None if None in sides else not decisive
    if node.operator in ("==", "===", "!=", "!==") and all(is_plain(kid) for kid in node.kids):
        return (node.kids[0].tokens == node.kids[-1].tokens) == (node.operator[0] == "=")
    if node.end - node.start == 1 and is_literal(node.text):
        return node.text not in ("false", "0", "null", '""')
    return None


def demands_of_condition(node: Node, holds: bool = True) -> list[Demand]:
    kids, sign = node.kids, _SIGNS.get(node.operator, node.operator)
    if constant(node) is holds or (holds and node.kind == "tuple" and kids):
        return [Demand("always", None)]
    if len(kids) == 1 and sign in ("not", "!"):
        return demands_of_condition(kids[0], not holds)
    if sign in ("and", "&&", "or", "||"):
        parts = [demand for kid in kids for demand in demands_of_condition(kid, holds)]
        return parts if (sign in ("and", "&&")) == holds else [Demand("either", parts[0].subject, (node,))]
    if node.kind in ("comparison_operator", "binary_expression"):
        if len(kids) == 3 and sign[0] in "<>" and holds:
            return [Demand("between", kids[1], (kids[0], kids[2]))]
        if sign in ("in", "not in", "notin"):
            return _demands("in", kids, holds == (sign == "in"))
        if len(kids) == 2 and (sign in OPPOSITE or sign == "type"):
            return _demands(sign, kids, holds)
    if node.kind in CALLS and (function := node.get("function")):
        relation = _relation(function.tokens[-1])[0]
        receiver = function.get("object", "value", "operand")
        is_module = not receiver or receiver.text in ("reflect", "strings", "errors", "bytes", "slices", "cmp", "math")
        operands = node.arguments if is_module or not receiver else [receiver, *node.arguments]
        if operands and relation in ("==", "has", "type", "near", "null", "not null", "false", "failed"):
            return _demands(relation, operands, holds)
        if receiver and function.tokens[-1] == "is_ok":
            return [Demand("true" if holds else "failed", receiver)]
        if node.callee in ("bool", "Boolean") and operands:
            return demands_of_condition(operands[0], holds)
    return [Demand("true" if holds else "false", node)]


def demands_of_call(call: Node, language: str) -> list[Demand] | None:
    """What an assertion call demands. None for a call that is not a known assertion."""
    function, arguments = call.get("function"), call.arguments
    if chain := _expectation(call):
        subject, words = chain
        arguments = arguments if call.kind in CALLS else []
        relation, holds = _relation(words[-1])
        if words[-1] in ("toBeTruthy", "toBeFalsy") and subject.kind != "binary_expression":
            return _demands("truthy" if relation == "true" else "false", [subject], "not" not in words)
        return _demands(relation or words[-1], [subject, *arguments], holds != ("not" in words), words[-1])
    if not function or call.kind not in CALLS:
        return None
    callee, name = call.callee, function.tokens[-1]
    if re.match(r"assert_(called|awaited|any_|not_|has_)", name) and function.kids:
        arguments = [function.kids[0], *arguments]
    elif found := _ASSERTER.fullmatch(callee):
        name = found[1] or found[2] or "true"
    elif callee not in ("pytest.raises", "raises", "pytest.warns") and not _AVA.fullmatch(callee):
        return None
    relation, holds = _relation(name)
    if language == "go":
        relation, holds = (relation, holds) if relation else _relation(name.removesuffix("f"))
        arguments = arguments[1:] if arguments and arguments[0].text in ("t", "b", "tb", "s.T()") else arguments
        if relation in ("==", "near") and "Error" not in name:
            arguments = arguments[1::-1] + arguments[2:]
    if relation == "raises" and language == "python":
        message = "".join(kid.text for kid in arguments[1:] if "Regex" in name or kid.text_of("name") == "match")
        return [Demand("raises", None, tuple(arguments[:1]), message)]
    return _demands(relation, arguments, holds, name) if relation and arguments else None


def _expectation(node: Node) -> tuple[Node, list[str]] | None:
    """The subject of `expect(subject).some.words(...)`, and those words."""
    words: list[str] = []
    link = node.get("function") if node.kind in CALLS else node
    while link and link.kind in ("member_expression", "attribute"):
        words.append(link.kids[-1].text)
        link = link.kids[0]
    if words and link and link.kind in CALLS and link.callee in ("expect", "expect.soft") and link.arguments:
        return link.arguments[0], words[::-1]
    return None


def _relation(name: str) -> tuple[str, bool]:
    word = name.lower().replace("_", "").replace("awaited", "called").removeprefix("assert")
    word = re.sub(r"^to(havebeen|have|be(?=.))?", "", word)
    if word not in _RELATIONS and word.startswith("not"):
        return _RELATIONS.get(word[3:] or "is", ""), False
    return _RELATIONS.get(word, ""), True


def _demands(relation: str, operands: list[Node], holds: bool, name: str = "") -> list[Demand]:
    subject, *rest = operands
    if relation in ("true", "false"):
        return demands_of_condition(subject, holds == (relation == "true"))
    if relation == "in" and rest:
        if rest[0].kind in ("tuple", "list", "set"):
            return [Demand("among" if holds else "!=", subject, (rest[0],))]
        relation, subject, rest = "has", rest[0], [subject]
    if relation == "has" and rest and subject.kind in ("array", "array_expression") and is_plain(subject):
        return [Demand("among" if holds else "!=", rest[0], (subject,))]
    if relation == "near" and rest:
        return [Demand("near", subject, (rest[0],), _tolerance(rest[1:], name))]
    relation = relation if holds else OPPOSITE.get(relation, f"not {relation}")
    if relation in ("null", "not null", "truthy", "failed"):
        return [Demand(relation, subject)]
    if rest and relation in ("==", "!=", *_MIRRORED) and "call" not in name.lower():
        return comparison(relation, subject, rest[0])
    return [Demand(relation, subject, tuple(rest if "call" in name.lower() or "Property" in name else rest[:1]))]


def comparison(relation: str, subject: Node, value: Node) -> list[Demand]:
    if not is_plain(value) and (is_plain(subject) or _is_expected(subject) > _is_expected(value)):
        relation, subject, value = _MIRRORED.get(relation, relation), value, subject
    if relation in ("==", "!="):
        if value.text == "null":
            return [Demand("null" if relation == "==" else "not null", subject)]
        if value.text in ("true", "false"):
            return demands_of_condition(subject, (value.text == "true") == (relation == "=="))
        if value.callee.endswith("approx") and value.arguments:
            return [Demand("near", subject, (value.arguments[0],), _tolerance(value.arguments[1:], ""))]
        if subject.operator == "typeof" or subject.callee == "type":
            return [Demand("type", (subject.arguments or subject.kids)[0], (value,))]
    if measured := _measured(subject, "len", "length"):
        if (relation, value.text) in ((">=", "0"), (">", "-1")):
            return [Demand("always", None)]
        if (relation, value.text) in (("==", "0"), (">", "0"), ("!=", "0"), (">=", "1")):
            return [Demand("false" if relation == "==" else "true", measured)]
        if relation == "==":
            return [Demand("length", measured, (value,))]
    if relation[0] == "<" and (gap := _measured(subject, "abs", "Abs")) and gap.operator == "-" and gap.kids[1:]:
        return [Demand("near", gap.kids[0], (gap.kids[1],), value.text)]
    return [Demand(relation, subject, (value,))]


def _is_expected(node: Node) -> bool:
    return node.kind not in CALLS and bool(_EXPECTED.search(node.tokens[-1]))


def _measured(node: Node, *names: str) -> Node | None:
    """The `x` of `name(x)`, `x.name()` or `x.name`."""
    function = node.get("function") or node
    if function.tokens[-1] not in names:
        return None
    return next(iter(node.arguments or function.kids), None)


def _tolerance(arguments: list[Node], name: str) -> str:
    if not arguments:
        return {"toBeCloseTo": "0.005", "assertAlmostEqual": "5e-08"}.get(name, "1e-06")
    keyword, value = arguments[0].text_of("name"), arguments[0].get("value") or arguments[0]
    is_digits = keyword == "places" or (not keyword and name in ("toBeCloseTo", "assertAlmostEqual"))
    return str(10.0 ** -int(value.text) / 2) if is_digits and re.fullmatch(r"-?\d\d?", value.text) else value.text
