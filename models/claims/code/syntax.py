"""Source text as a small tree whose tokens do not depend on layout, comments or the kind of quotes."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeAlias

Tokens: TypeAlias = tuple[str, ...]

PARSED = ("python", "javascript", "typescript", "tsx", "go", "rust")
MOST_CHARACTERS = 1_000_000
# Every reader of the tree may recurse, because no tree is deeper than this.
_MOST_DEPTH = 120
_STRINGS = {"string", "template_string", "string_literal", "raw_string_literal", "interpreted_string_literal"}
_NUMBERS = {"integer", "float", "number", "int_literal", "float_literal", "integer_literal"}
_WORDS = {"True": "true", "False": "false", "None": "null", "nil": "null", "undefined": "null"}
_QUOTED = re.compile(r"""[a-zA-Z]*#*("{3}|'{3}|["'`])(.*)\1#*""", re.DOTALL)
# The grammar leaves a macro's arguments unparsed. With the `!` masked, these read as calls and arrays.
_MACRO = re.compile(rb"\b(?:debug_)?assert(?:_eq|_ne)?!(?=\()|\bvec!(?=\[)")
_BINDING = ("operator", "expression", "attribute", "subscript", "call")
CALLS = ("call", "call_expression", "macro_invocation")


class Unparsable(Exception):
    """The file cannot be parsed. The message completes a sentence about the file: "is larger than 1 MB"."""


class SourceComment(NamedTuple):
    line: int
    text: str


class Node:
    __slots__ = ("_source", "_span", "end", "field", "kids", "kind", "last_line", "line", "operator", "start")

    def __init__(self, raw: Any, field: str | None, source: "ParsedSource") -> None:
        self.kind: str = raw.type
        self.field, self._source, self._span = field, source, slice(raw.start_byte, raw.end_byte)
        self.line: int = raw.start_point[0] + 1
        self.last_line: int = raw.end_point[0] + 1
        self.kids: list[Node] = []
        # The keywords and operators between the child nodes.
        self.operator = ""
        self.start = self.end = len(source.tokens)

    @property
    def tokens(self) -> Tokens:
        return tuple(self._source.tokens[self.start : self.end])

    @property
    def text(self) -> str:
        return "".join(self.tokens)

    @property
    def written(self) -> str:
        return self._source.data[self._span].decode(errors="replace")

    def get(self, *fields: str) -> "Node | None":
        return next((kid for kid in self.kids if kid.field in fields), None)

    def text_of(self, *fields: str) -> str:
        return kid.text if (kid := self.get(*fields)) else ""

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.kids)

    @property
    def callee(self) -> str:
        return self.text_of("function", "macro") + "!" * (self.kind == "macro_invocation")

    @property
    def arguments(self) -> list["Node"]:
        return found.kids if (found := self.get("arguments")) else []

    @property
    def statements(self) -> list["Node"]:
        return self.kids[0].kids if self.kids and self.kids[0].kind == "statement_list" else self.kids


class ParsedSource:
    """A source text as a tree. Raises `Unparsable`."""

    def __init__(self, language: str, text: str) -> None:
        if len(text) > MOST_CHARACTERS:
            raise Unparsable("is larger than 1 MB")
        self.language, self.data = language, text.encode(errors="replace")
        self.tokens: list[str] = []
        self.comments: list[SourceComment] = []
        masked = _MACRO.sub(_mask, self.data) if language == "rust" else self.data
        tree = _parse(language, masked)
        if tree.root_node.has_error and masked != self.data:
            tree = _parse(language, self.data)
        if tree.root_node.has_error:
            raise Unparsable("could not be parsed")
        self.root = self._node(tree.walk(), "", 0)

    def _node(self, cursor: Any, parent: str, depth: int) -> Node:
        if depth > _MOST_DEPTH:
            raise Unparsable("nests too deeply")
        node = Node(cursor.node, cursor.field_name, self)
        is_bracket = node.kind == "parenthesized_expression"
        if node.kind in _STRINGS or node.kind in _NUMBERS or not cursor.goto_first_child():
            if node.kind == "block":
                raise Unparsable("could not be parsed")
            self.tokens += [_token(node)] * bool(depth)
        else:
            while True:
                raw = cursor.node
                if raw.type.endswith("comment") or self._is_docstring(raw):
                    if raw.type.endswith("comment"):
                        self.comments.append(SourceComment(raw.start_point[0] + 1, Node(raw, None, self).written))
                elif raw.is_named and raw.type != "line_continuation":
                    node.kids.append(self._node(cursor, node.kind, depth + 1))
                elif not raw.is_named and (sign := raw.type.strip()) not in (";", "", "\0"):
                    if sign in ")]}" and self.tokens[-1:] == [","]:
                        self.tokens.pop()
                    if not is_bracket or parent.endswith(_BINDING):
                        self.tokens.append(sign)
                    node.operator += sign * (len(node.operator) < 20)
                if not cursor.goto_next_sibling():
                    break
            cursor.goto_parent()
            # Where a Python block ends is more than layout.
            self.tokens += ["}"] * (node.kind == "block" and self.language == "python")
        node.end = len(self.tokens)
        if len(node.kids) == 1 and (is_bracket or node.kind in ("literal_element", "expression_list")):
            node.kids[0].field = node.field
            return node.kids[0]
        return node

    def _is_docstring(self, raw: Any) -> bool:
        return self.language == "python" and raw.type == "expression_statement" and raw.child(0).type == "string"


def is_literal(token: str) -> bool:
    return token[:1] == '"' or token[:1].isdigit() or token in ("true", "false", "null")


def _token(node: Node) -> str:
    text = node.written
    if node.kind in _STRINGS and (quoted := _QUOTED.fullmatch(text)):
        return '"' + quoted[2].replace("\\'", "'").replace('\\"', '"').replace("\r\n", "\n") + '"'
    if node.kind in _NUMBERS:
        text = text.lower().replace("_", "")
        return str(float(text)).removesuffix(".0") if re.fullmatch(r"\d*\.\d*", text) else text
    return _WORDS.get(text, text)


def _mask(macro: re.Match[bytes]) -> bytes:
    return b"    " if macro[0] == b"vec!" else macro[0][:-1] + b"_"


def _parse(language: str, data: bytes) -> Any:
    from tree_sitter import Parser  # only a diff that holds code pays for the import

    return Parser(_grammar(language)).parse(data)


@cache
def _grammar(language: str) -> Any:
    from tree_sitter import Language

    if language in ("typescript", "tsx"):
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{language}")())
    return Language(import_module(f"tree_sitter_{language}").language())
