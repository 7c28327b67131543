"""Finds the tests of a file as its runner would, with the marks that they inherit."""

import re
from collections import ChainMap
from typing import NamedTuple

from .assertions import constant
from .bodies import ASSIGNMENTS, CLOSURES, Body, Values, assign, identifiers
from .parts import Assertion, Cell, PlainStatement, Skip, TableCase, Test
from .syntax import CALLS, Node, ParsedSource, Unparsable

_MOST_ROWS = 50_000
_NAMED = ("function_definition", "function_declaration", "method_declaration", "function_item")
_DECLARATIONS = ("expression_statement", "lexical_declaration", "variable_declaration", "export_statement")
_DECLARATIONS_OF_GO = ("var_declaration", "const_declaration", "var_spec_list")
_ASSERTS = re.compile(r"assert\w*!?|expect|require|Errorf|Fatalf?|raises")
_PYTHON_SKIP = re.compile(r"(?:\w+\.)*(skip|skipif|skipIf|skipUnless|xfail|expectedFailure|importorskip)")
_SCRIPT_TEST = re.compile(r"([xf]?)(it|test|specify|describe|context|suite)|(?:t|Deno)\.(test)")
_MODIFIERS = "skip only todo each for concurrent sequential serial parallel failing fails fixme skipIf runIf describe"
_RUST_TEST = re.compile(r"(\w+::)*(test|rstest|test_case|quickcheck|wasm_bindgen_test)(\(|$)")


class _Around(NamedTuple):
    scope: tuple[str, ...] = ()
    skips: tuple[Skip, ...] = ()
    # The tables that repeat everything inside, each with the names of its columns.
    tables: tuple[tuple[Node, list[str]], ...] = ()
    collected: bool = True

    def skipped(self, effect: str, node: Node, conditional: bool) -> "_Around":
        return self._replace(skips=(*self.skips[-9:], Skip(effect, node.tokens, node.line, conditional)))

    def repeated(self, table: Node | None, names: list[str]) -> "_Around":
        return self._replace(tables=(*self.tables[-9:], (table, names))) if table else self


class Collection:
    def __init__(self, source: ParsedSource) -> None:
        self.tests: list[Test] = []
        self.support: set[PlainStatement] = set()
        self.focus: list[Skip] = []
        self._rows = 0
        # In Rust, the items that exist only for tests.
        self.test_items: list[Node] = []
        self._language, root = source.language, source.root
        nodes = list(root.walk())
        self._helpers = frozenset(
            node.text_of("name")
            for node in nodes
            if _function(node) and any(_ASSERTS.fullmatch(token) for token in node.tokens)
        ) - {"new", ""}
        self._bases = {kid.text for node in nodes if node.field == "superclasses" for kid in node.kids}
        around = _Around()
        for line, text in source.comments if self._language == "go" else ():
            if text.startswith("//go:build") or (text.startswith("// +build") and not around.skips):
                skip = Skip("behind a build tag", tuple(text.split()[1:]), line, "ignore" not in text)
                around = around._replace(skips=(skip,))
        self._block(root, around, ChainMap())

    def _block(self, block: Node, around: _Around, outer: Values) -> None:
        values = outer.new_child()
        statements = [part for statement in block.statements for part in _unwrapped(statement)]
        for node in statements:
            if node.kind in ASSIGNMENTS:
                name = assign(node, values)[0].name
                value = node.kids[-1]
                if name == "pytestmark":
                    for mark in value.kids if value.kind in ("list", "tuple") else [value]:
                        around = _python_mark(mark, around, values)
                elif name == "__test__" and value.text == "false":
                    around = around.skipped("hidden from the runner", node, False)
                elif value.callee == "pytest.importorskip":
                    around = around.skipped("skipped", value, True)
            elif node.kind == "inner_attribute_item":
                around = _rust_mark(node.kids[0], around)
            elif self._language == "python" and node.kind in (
                "call",
                "if_statement",
                "try_statement",
                "raise_statement",
            ):
                for call in node.walk() if "def" not in node.tokens else ():
                    if call.callee in ("pytest.skip", "pytest.importorskip", "unittest.SkipTest"):
                        around = around.skipped("skipped", call, "import" in call.callee or node.kind[:2] in "if tr")
        marks: list[Node] = []
        last = {node.text_of("name"): node for node in statements if node.kind == "function_definition"}
        for node in statements:
            if node.kind in ("attribute_item", "decorator"):
                marks.append(node.kids[0])
            elif node.kind == "function_definition" and last[node.text_of("name")] is not node:
                # A later function of the same name hides it.
                marks = []
            else:
                around = self._statement(node, marks, around, values)
                marks = []

    def _statement(self, node: Node, marks: list[Node], around: _Around, values: Values) -> _Around:
        """Reads one statement, and returns the context for the statements after it."""
        inner, name, body = around, node.text_of("name"), node.get("body")
        for mark in marks:
            inner = _rust_mark(mark, inner) if self._language == "rust" else _python_mark(mark, inner, values)
        if any(_RUST_TEST.match(mark.text) or (mark.text[:4] == "cfg(" and "test" in mark.tokens) for mark in marks):
            self.test_items += [*marks, node]
        if function := _function(node):
            self._function(node, function, marks, inner, values)
        elif node.kind in ("class_definition", "mod_item") and body:
            is_found = node.kind == "mod_item" or name.startswith("Test") or name in self._bases
            is_found = is_found or bool(re.search("Test|Case|Base|Mixin", node.text_of("superclasses")))
            self._block(body, inner._replace(scope=(*around.scope, name), collected=is_found), values)
        elif node.kind in CALLS and self._script_call(node, around, values):
            pass
        elif node.kind in (
            "if_statement",
            "else_clause",
            "statement_block",
            "block",
            "try_statement",
            "with_statement",
        ):
            condition = node.get("condition")
            for kid in node.kids:
                is_dead = kid.field == "consequence" and condition and constant(condition) is False
                inner = (
                    around.skipped("in a branch that never runs", condition, False) if is_dead and condition else around
                )
                if kid.kind.endswith("block"):
                    self._block(kid, inner, values)
                elif kid is not condition:
                    for part in _unwrapped(kid):
                        self._statement(part, [], inner, values)
        elif node.kind in ("for_in_statement", "for_statement") and body:
            self._block(body, around.repeated(node.get("right"), identifiers(node.get("left"))), values)
        elif node.kind == "return_statement" and not node.kids:
            return around.skipped("cut short by an early return", node, False)
        elif not node.kind.startswith(("import", "use_", "future_")):
            self.support.add(
                PlainStatement(node.text_of("left", "name") if node.kind in ASSIGNMENTS else "", node.tokens)
            )
        return around

    def _body(self, around: _Around, values: Values) -> Body:
        # Many tests can share one long table, so the work is not bounded by the text's length.
        self._rows += len(self.tests[-1].rows) if self.tests else 0
        if self._rows > _MOST_ROWS:
            raise Unparsable(f"has more than {_MOST_ROWS:,} cases")
        body = Body(self._language, values, self._helpers)
        body.skips += around.skips
        for table, names in around.tables:
            body.table(table, names)
            if table.kind == "template_string":
                body.add_rows(_template_rows(table))
        return body

    def _function(self, node: Node, function: Node, marks: list[Node], around: _Around, values: Values) -> None:
        name, body = node.text_of("name"), self._body(around, values)
        collected = {
            "python": name.startswith("test") and around.collected and not any("fixture" in m.tokens for m in marks),
            "go": bool(re.match(r"(Test|Fuzz|Example)($|[^a-z])", name)) and name != "TestMain",
            "rust": any(_RUST_TEST.match(mark.text) for mark in marks),
        }.get(self._language, False)
        for mark in marks:
            if mark.tokens[0] in ("case", "test_case") and mark.get("arguments"):
                body.add_rows([_attribute_row(mark)])
            elif mark.tokens[0] == "should_panic":
                message = "".join(token for token in mark.tokens if token[0] == '"')
                body.checks.append(
                    Assertion("raises", (), ("panic",), message, (), ("panic",), "a panic", mark.line, 0)
                )
            elif "parametrize" not in mark.tokens:
                body.steps.append(PlainStatement("", mark.tokens))
        scope = (receiver.tokens[-2],) if (receiver := node.get("receiver")) else around.scope
        self.tests.append(body.read(name, scope, node.line, function.get("body"), collected))
        if not collected:
            self.support.add(PlainStatement(name, (*(token for mark in marks for token in mark.tokens), *node.tokens)))

    def _script_call(self, call: Node, around: _Around, values: Values) -> bool:
        """Reads a JavaScript call, and returns whether it declares tests."""
        arguments, link = call.arguments, call.get("function")
        closure = next((kid for kid in arguments if kid.kind in CLOSURES), None)
        block, names = (
            (closure.get("body"), identifiers(closure.get("parameters", "parameter"))) if closure else (None, [])
        )
        if link and link.kids and link.kids[-1].text == "forEach" and block:
            self._block(block, around.repeated(link.kids[0], names), values)
            return True
        words: dict[str, Node | None] = {}
        given = None
        while link and link.kids and link.kind in ("call_expression", "member_expression"):
            if link.kind == "call_expression":
                given = next(iter(link.arguments), link.get("arguments"))
            else:
                words[link.kids[-1].text], given = given, None
            link = link.kids[0]
        found = link and (_SCRIPT_TEST.fullmatch(link.text) or _SCRIPT_TEST.fullmatch(call.callee))
        if not found or not arguments or self._language == "python" or set(words) - {"test", *_MODIFIERS.split()}:
            return False
        for option in (pair for kid in arguments if kid.kind == "object" for pair in kid.kids if pair.kind == "pair"):
            if constant(option.kids[1]) is not False:
                words[option.kids[0].text] = option.kids[1]
        head, title = call.kids[0], arguments[0].text.strip('"')
        for word, condition in [*words.items(), ({"x": "skip", "f": "only"}.get(found[1], ""), None)]:
            if word in ("skip", "fixme", "skipIf", "runIf", "todo", "failing", "fails"):
                is_conditional = condition is not None and constant(condition) is None
                around = around.skipped("expected to fail" if word[:4] == "fail" else "skipped", head, is_conditional)
            elif word == "only":
                self.focus.append(Skip(title, head.tokens, call.line, False))
            elif word in ("each", "for"):
                around = around.repeated(condition, names)
        if found[2] in ("describe", "context", "suite") or "describe" in words:
            if block:
                self._block(block, around._replace(scope=(*around.scope, title)), values)
        else:
            body = block or (arguments[-1] if arguments[1:] else None)
            self.tests.append(self._body(around, values).read(title, around.scope, call.line, body, True))
        return True


def _unwrapped(node: Node) -> list[Node]:
    if node.kind in (*_DECLARATIONS, *_DECLARATIONS_OF_GO, "decorated_definition", "await_expression"):
        return [part for kid in node.kids for part in _unwrapped(kid)]
    return [node]


def _function(node: Node) -> Node | None:
    if node.kind == "variable_declarator" and node.kids[-1].kind in CLOSURES:
        return node.kids[-1]
    return node if node.kind in _NAMED else None


def _python_mark(written: Node, around: _Around, values: Values) -> _Around:
    mark = values[written.text][0] if written.text in values else written
    name, arguments = mark.callee or mark.text, mark.arguments
    if name.endswith("parametrize") and len(arguments) > 1:
        return around.repeated(arguments[1].get("value") or arguments[1], re.findall(r"\w+", arguments[0].text))
    if not (found := _PYTHON_SKIP.fullmatch(name)):
        return around
    has_condition = found[1] != "skip" and arguments and arguments[0].text_of("name") in ("", "condition")
    fixed = constant(arguments[0]) if has_condition and arguments[0].kind != "string" else None
    if fixed is (found[1] == "skipUnless"):
        return around
    effect = "skipped" if "skip" in found[1] else "expected to fail"
    skip = Skip(effect, mark.tokens, written.line, bool(has_condition) and fixed is None)
    return around._replace(skips=(*around.skips[-9:], skip))


def _rust_mark(mark: Node, around: _Around) -> _Around:
    if mark.tokens[0] == "ignore" or (mark.tokens[0] == "cfg_attr" and "ignore" in mark.tokens):
        return around.skipped("ignored", mark, mark.tokens[0] != "ignore")
    if mark.tokens[0] == "cfg" and mark.text != "cfg(test)":
        is_never = re.search(r"any\(\)|\b(false|FALSE)\b|not\(test\)", mark.text)
        return around.skipped("behind a cfg condition", mark, not is_never)
    return around


def _attribute_row(mark: Node) -> TableCase:
    """The test case in a Rust attribute, whose arguments are a flat list of tokens."""
    cells: list[list[str]] = [[]]
    depth = 0
    for token in mark.kids[-1].tokens[1:-1]:
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token in (",", "=>") and not depth:
            cells.append([])
        else:
            cells[-1].append(token)
    return TableCase(tuple(Cell("", tuple(cell), "".join(cell)) for cell in cells), mark.line)


def _template_rows(table: Node) -> list[TableCase]:
    lines = [(number, text) for number, text in enumerate(table.written[1:-1].split("\n"), table.line) if text.strip()]
    grid = [[cell.strip().removeprefix("${").removesuffix("}") for cell in text.split("|")] for _, text in lines]
    return [
        TableCase(
            tuple(Cell(name, (cell.replace("'", '"'),), cell) for name, cell in zip(grid[0], cells, strict=False)),
            number,
        )
        for (number, _), cells in zip(lines[1:], grid[1:], strict=True)
    ]
