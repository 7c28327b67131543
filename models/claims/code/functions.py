"""The named functions of a source file, and which of them only stand in for work."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from harness_cockpit.models.claims.code.bodies import CLOSURES
from harness_cockpit.models.claims.code.parts import Function
from harness_cockpit.models.claims.code.syntax import Node, Source, is_literal

_NAMED = ("function_definition", "function_declaration", "method_declaration", "method_definition", "function_item")
_OWNERS = ("class_definition", "class_declaration", "abstract_class_declaration", "class", "impl_item", "trait_item")
_TO_DO = re.compile(
    r"\b(TODO|FIXME|XXX)\b|(?i:\btodo\b:|(#|//) ?(todo|stub|placeholder)\b|not (yet )?implemented|implement (me|this|later))"
)
_UNFINISHED = re.compile(r"(?i)not[ _]?(yet[ _]?)?implemented|unimplemented|\btodo\b|implement me")
_RAISES = re.compile(r"raise|throw|panic|todo!|unimplemented!|return.{0,40}(errors\.New|Errorf|Err|reject)|Err\(")
_LOGS = re.compile(r"(print|console\.\w+|log(ger|ging)?\.\w+|fmt\.Print\w*|e?println!)\(|_=\w+$|let_=|del\w|void\w")
_DUMMY_WORDS = {"return", "Ok", "Some", "String", "Vec", "new", "Default", "default", "Promise", "resolve", "vec"}
_DELIBERATE = re.compile(
    r"(?i)no-?_?op\b|nothing|intentional|deliberate|on purpose|overrid|subclass|\bhook\b|not? (support|need)|unsupported"
)
_HOOK = re.compile(
    r"_*(?:(?i:on|before|after|pre|post|visit|did|will|handle|set_?up|tear_?down|no_?op|nop|ignore|discard)(?:_|[A-Z]|$))"
    r"|__\w+__$|(?i:close|flush|dispose|cleanup|drop|init|main|constructor|new|log_message)$|.*(?i:hook|callback)$"
)
_ABSTRACT = re.compile(r"Protocol|ABC|Interface|Abstract|^Base|Base$|Mixin")
_IDLE_OWNER = re.compile(r"(?i)null|no_?op|nop|dummy|fake|mock|stub|silent|unimplemented")


def functions(source: Source) -> Iterator[Function]:
    lines = [comment.line for comment in source.comments]
    waiting: list[tuple[Node, Node | None, str]] = [(source.root, None, "")]
    while waiting:
        node, owner, marks = waiting.pop()
        function = node.kids[-1] if node.kind == "variable_declarator" and node.kids[-1].kind in CLOSURES else node
        if (node.kind in _NAMED or function is not node) and (body := function.get("body")):
            comments = source.comments[bisect_left(lines, node.line - 1) : bisect_left(lines, node.last_line + 1)]
            # A comment on the line before belongs to the function only where it can be nobody else's.
            notes = [text for line, text in comments if line >= node.line or text.startswith(("//", "# TODO"))]
            yield _function(node, body, owner, marks, notes, source.language)
            continue
        if node.kind == "if_statement" and "TYPE_CHECKING" in node.kids[0].tokens:
            continue
        if node.kind == "decorated_definition":
            marks = " ".join(kid.text for kid in node.kids[:-1])
        owner = node if node.kind in _OWNERS else owner
        # Callbacks, and the fallbacks in an `except`, are often empty on purpose.
        if node.kind not in ("arguments", "except_clause"):
            waiting += [(kid, owner, marks * (node.kind == "decorated_definition")) for kid in reversed(node.kids)]


def _function(node: Node, body: Node, owner: Node | None, marks: str, comments: list[str], language: str) -> Function:
    name, receiver = node.text_of("name"), node.get("receiver")
    owner_name = owner.text_of("name", "type") if owner else receiver.tokens[-2] if receiver and receiver.kids else ""
    heritage = [kid for kid in owner.kids[:4] if kid.kind in ("argument_list", "class_heritage")] if owner else []
    bases = tuple(token for kid in heritage for token in kid.tokens if token.isidentifier())
    statements = [
        kid for kid in (body.statements if body.kind.endswith("block") else [body]) if not _LOGS.match(kid.text)
    ]
    if len(statements) > 1:
        return Function(name, owner_name, node.line, "", False, bases)
    text = statements[0].text if statements else ""
    is_empty = text in ("", "pass", "...")
    is_dummy = is_empty or all(
        is_literal(token) or token in _DUMMY_WORDS or not token.isidentifier() for token in statements[0].tokens
    )
    # A Python docstring is in the body's text, and not among the comments.
    notes = " ".join(comments) + (body.written if is_dummy or _RAISES.match(text) else "")
    has_to_do, stub = bool(_TO_DO.search(" ".join(comments) + body.written * is_empty)), ""
    excused = bool(
        re.search(r"abstract|overload|\.group|\.callback|singledispatch|hookspec", marks)
        or (owner and owner.kind == "trait_item")
        or _ABSTRACT.search(owner_name)
        or not {"Protocol", "ABC", "ABCMeta", "Interface"}.isdisjoint(bases)
        or _IDLE_OWNER.match(owner_name)
    )
    if _RAISES.match(text) and _UNFINISHED.search(text):
        stub = "only reports that it is not implemented"
        excused = excused or (not has_to_do and bool(_DELIBERATE.search(notes)))
    elif is_dummy and (
        has_to_do or (statements and text[:6] == "return" and _TO_DO.search(body.written.rpartition("return")[0]))
    ):
        stub = "only holds a to-do" if is_empty else "only holds a to-do and returns a fixed value"
    elif is_empty and len(body.statements) == len(statements):
        stub = "has an empty body"
        # An empty method is how Go and Rust satisfy an interface, and how a subclass turns a step off.
        is_required = bool(receiver) or bool(bases) or bool(owner and owner.get("trait"))
        is_explained = bool(_DELIBERATE.search(notes)) or (language != "python" and "/" in body.written)
        excused = excused or is_required or is_explained or bool(_HOOK.match(name)) or "override" in marks
    return Function(name, owner_name, node.line, stub, excused, bases)
