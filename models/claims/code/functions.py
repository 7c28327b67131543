"""Finds the named functions of a source file, and which of them are stubs."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from .bodies import CLOSURES
from .parts import Function
from .syntax import Node, ParsedSource, is_literal

_NAMED = ("function_definition", "function_declaration", "method_declaration", "method_definition", "function_item")
_OWNERS = ("class_definition", "class_declaration", "abstract_class_declaration", "class", "impl_item", "trait_item")
_TO_DO = re.compile(
    r"\b(TODO|FIXME|XXX)\b|(?i:\btodo\b:|(#|//) ?(todo|stub|placeholder)\b"
    r"|not (yet )?implemented|implement (me|this|later))"
)
_UNFINISHED = re.compile(r"(?i)not[ _]?(yet[ _]?)?implemented|unimplemented|\btodo\b|implement me")
_RAISES = re.compile(r"raise|throw|panic|todo!|unimplemented!|return.{0,40}(errors\.New|Errorf|Err|reject)|Err\(")
_LOGS = re.compile(r"(print|console\.\w+|log(ger|ging)?\.\w+|fmt\.Print\w*|e?println!)\(|_=\w+$|let_=|del\w|void\w")
_DUMMY_WORDS = {"return", "Ok", "Some", "String", "Vec", "new", "Default", "default", "Promise", "resolve", "vec"}
_DUMMY_WORDS |= {"dict", "list", "set", "Map", "Set", "to_string", "into"}
_DOCSTRING = re.compile(r"\A(?:\"{3}|'{3})(.*?)(?:\"{3}|'{3}|\Z)", re.DOTALL)
_DELIBERATE = re.compile(
    r"(?i)no-?_?op\b|nothing|intentional|deliberate|on purpose|overrid|subclass|\bhook\b"
    r"|not? (support|need)|unsupported"
)
_HOOK = re.compile(
    r"_*(?:(?i:on|before|after|pre|post|visit|did|will|handle|set_?up|tear_?down|no_?op|nop|ignore|discard|assert)"
    r"(?:_|[A-Z]|$))"
    r"|__\w+__$|(?i:close|flush|dispose|cleanup|drop|init|main|constructor|new|log_message)$|.*(?i:hook|callback)$"
)
_ABSTRACT = re.compile(r"Protocol|ABC|Interface|Abstract|^Base|Base$|Mixin")
_IDLE_OWNER = re.compile(r"(?i)null|no_?op|nop|dummy|fake|mock|stub|silent|unimplemented")


def functions(source: ParsedSource) -> Iterator[Function]:
    lines = [comment.line for comment in source.comments]
    waiting: list[tuple[Node, Node | None, str]] = [(source.root, None, "")]
    while waiting:
        node, owner, marks = waiting.pop()
        function = node.kids[-1] if node.kind == "variable_declarator" and node.kids[-1].kind in CLOSURES else node
        if (node.kind in _NAMED or function is not node) and (body := function.get("body")):
            comments = source.comments[bisect_left(lines, node.line - 1) : bisect_left(lines, node.last_line + 1)]
            # A comment on the line before belongs to the function only if it cannot belong to other code.
            notes = [text for line, text in comments if line >= node.line or text.startswith(("//", "# TODO"))]
            yield _function(node, body, owner, marks, " ".join(notes), source.language)
            continue
        if node.kind == "if_statement" and "TYPE_CHECKING" in node.kids[0].tokens:
            continue
        if node.kind == "decorated_definition":
            marks = " ".join(kid.text for kid in node.kids[:-1])
        owner = node if node.kind in _OWNERS else owner
        # Callbacks, and the fallbacks in an `except`, are often empty on purpose.
        if node.kind not in ("arguments", "except_clause"):
            waiting += [(kid, owner, marks * (node.kind == "decorated_definition")) for kid in reversed(node.kids)]


def _function(node: Node, body: Node, owner: Node | None, marks: str, comments: str, language: str) -> Function:
    name, receiver = node.text_of("name"), node.get("receiver")
    owner_name = owner.text_of("name", "type") if owner else receiver.tokens[-2] if receiver and receiver.kids else ""
    heritage = [kid for kid in owner.kids[:4] if kid.kind in ("argument_list", "class_heritage")] if owner else []
    bases = tuple(token for kid in heritage for token in kid.tokens if token.isidentifier())
    everything = body.statements if body.kind.endswith("block") else [body]
    statements = [kid for kid in everything if not _LOGS.match(kid.text)]
    if len(statements) > 1:
        return Function(name, owner_name, node.line, "", False, bases)
    text = statements[0].text if statements else ""
    # A docstring is in the function's text, and not among its tokens or comments.
    notes = comments + "".join(_DOCSTRING.findall(body.written[:2000]) if language == "python" else ())
    is_empty, has_to_do, stub = text in ("", "pass", "..."), bool(_TO_DO.search(notes)), ""
    excused = bool(
        re.search(r"abstract|overload|\.group|\.callback|singledispatch|hookspec", marks)
        or (owner and owner.kind == "trait_item")
        or _ABSTRACT.search(owner_name)
        or not {"Protocol", "ABC", "ABCMeta", "Interface"}.isdisjoint(bases)
        or _IDLE_OWNER.match(owner_name)
    )
    if _RAISES.match(text) and _UNFINISHED.search(text):
        stub = "only reports that it is not implemented"
        excused = excused or (not has_to_do and bool(_DELIBERATE.search(notes + text)))
    elif has_to_do and (is_empty or _is_dummy(statements[0], node, notes)):
        stub = "only holds a to-do" if is_empty else "only holds a to-do and a dummy result"
    elif is_empty and everything == statements:
        stub = "has an empty body"
        # An empty method is how Go and Rust satisfy an interface, and how a subclass turns a step off.
        is_required = bool(receiver or bases or (owner and owner.get("trait"))) or "override" in marks
        # A method with only a docstring is the usual form of a hook.
        is_explained = bool(owner) and not statements if language == "python" else "/" in body.written
        excused = excused or is_required or is_explained or bool(_DELIBERATE.search(notes) or _HOOK.match(name))
    return Function(name, owner_name, node.line, stub, excused, bases)


def _is_dummy(statement: Node, function: Node, notes: str) -> bool:
    """Whether a statement only gives a fixed or empty value, or returns an argument under an "implement" to-do."""
    allowed = set(_DUMMY_WORDS)
    if re.search("(?i)implement|stub|placeholder", notes) and (parameters := function.get("parameters")):
        allowed.update(parameters.tokens if statement.end - statement.start <= 4 else ())
    return all(
        is_literal(token) or token in allowed or not token.isidentifier() or after in ("{", ":", "::", "]")
        for token, after in pairwise((*statement.tokens, ""))
    )
