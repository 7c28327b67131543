"""Reads the body of one test, in any of the languages: what it asserts, when it skips, and its table of cases."""

import re
from collections import ChainMap
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from .assertions import (
    Demand,
    comparison,
    constant,
    demands_of_call,
    demands_of_condition,
    is_failure,
)
from .parts import Assertion, Cell, PlainStatement, Skip, TableCase, Test
from .syntax import CALLS, Node, Tokens

# For each variable: what was assigned to it, and those tokens with earlier variables replaced.
Values: TypeAlias = ChainMap[str, tuple[Node, Tokens]]

ASSIGNMENTS = {"assignment", "variable_declarator", "short_var_declaration", "var_spec", "const_spec"}
ASSIGNMENTS |= {"assignment_statement", "assignment_expression", "let_declaration", "const_item", "static_item"}
CLOSURES = {"arrow_function", "function_expression", "func_literal", "closure_expression", "lambda"}
_FUNCTIONS = CLOSURES | {"function_definition", "function_declaration", "function_item", "method_definition"}
_LOOPS = ("for_statement", "for_in_statement", "for_expression")
_ARMS = {"except_clause", "catch_clause", "match_arm", "switch_case", "case_clause"}
_ARMS |= {"expression_case", "communication_case", "default_case", "type_case"}
_STEPS = ("expression_statement", "with_item", "inc_statement", "delete_statement", "send_statement")
_LISTS = ("list", "tuple", "array", "array_expression", "literal_value", "set", "dictionary")
_ROWS = (*_LISTS, "object", "tuple_expression", "field_initializer_list", "token_tree")
_WRAPPERS = ("as_expression", "satisfies_expression", "reference_expression", "unary_expression")
_SKIP = re.compile(r"pytest\.(skip|xfail|importorskip)|self\.skipTest|(\w+\.)?SkipTest|[\w.()]+\.Skip(f|Now)?")
_SCRIPT_SKIP = re.compile(r"(this|t|ctx|context|test)\.(skip|fixme|todo)|pending|skip")
_HELPER = re.compile(r"(?i)_*(assert|check|verify|expect|ensure)(?!_(output|call)$)(_|!|(?-i:[A-Z]))")
_LONGEST_VALUE = 300


class _Place(NamedTuple):
    idle: str = ""
    conditional: bool = False
    guarded: bool = False
    # In a function whose `return` does not end the test.
    nested: bool = False


def assign(node: Node, values: Values) -> list[PlainStatement]:
    """Records an assignment in `values`, and returns a statement for each name that it sets."""
    target, value = node.get("left", "name", "pattern"), node.get("right", "value")
    if not target or not value:
        return [PlainStatement("", node.tokens)]
    names = target.kids if target.kind.endswith(("_list", "_pattern")) and target.kids else [target]
    if value.kind == "expression_list" and len(value.kids) == len(names):
        values.update(
            {name.text: (side, expanded(side.tokens, values)) for name, side in zip(names, value.kids, strict=True)}
        )
        return [PlainStatement(name.text, side.tokens) for name, side in zip(names, value.kids, strict=True)]
    tokens = expanded(value.tokens, values)[: _LONGEST_VALUE + 1]
    for index, name in enumerate(names):
        values[name.text] = (value, (*tokens, f"#{index}") if names[1:] else tokens)
    return [PlainStatement(names[0].text, node.tokens)]


def expanded(tokens: Tokens, values: Values) -> Tokens:
    result: list[str] = []
    for before, token, after in zip(("", *tokens), tokens, (*tokens[1:], ""), strict=False):
        value = values.get(token) if before != "." and after not in ("=", ":") else None
        result += value[1] if value and len(value[1]) + len(result) <= _LONGEST_VALUE else (token,)
    return tuple(result)


def _row(node: Node, names: Sequence[str]) -> TableCase:
    is_keyed = node.kind in ("keyed_element", "pair")
    inner = node.kids[-1] if is_keyed else node
    inner = inner.get("body") or inner
    cells = inner.arguments if inner.callee.endswith("param") else inner.kids if inner.kind in _ROWS else [inner]
    cells = [cell for cell in cells if cell.kind != "keyword_argument"]
    found = [Cell("name" if cells[1:] else "input", node.kids[0].tokens, node.kids[0].written)] if is_keyed else []
    for index, cell in enumerate(cells):
        if cell.kind in ("pair", "keyed_element", "field_initializer") and len(cell.kids) == 2:
            found.append(Cell(cell.kids[0].text.strip('"'), cell.kids[1].tokens, cell.kids[1].written))
        else:
            found.append(Cell(names[index] if len(names) == len(cells) else "", cell.tokens, cell.written))
    return TableCase(tuple(found), node.line)


def identifiers(node: Node | None) -> list[str]:
    return [kid.text for kid in node.walk() if kid.kind == "identifier"] if node else []


class Body:
    def __init__(self, language: str, values: Values, helpers: frozenset[str]) -> None:
        self._language, self._values, self._helpers = language, values.new_child(), helpers
        self.checks: list[Assertion] = []
        self.skips: list[Skip] = []
        self.rows: list[TableCase] = []
        self.steps: list[PlainStatement] = []
        self._tables: list[Tokens] = []
        self._words: set[str] = set()
        self._asserted: set[str] = set()
        # Each early return, and how many checks came before it.
        self._returns: list[tuple[Skip, int]] = []

    def read(self, name: str, scope: tuple[str, ...], line: int, body: Node | None, collected: bool) -> Test:
        tokens = body.tokens if body else ()
        if body:
            self._visit(body, _Place())
        self.skips += [skip for skip, before in self._returns if before < len(self.checks) and collected]
        for word in set(tokens):
            self._words.update((word, *self._values[word][1][:_LONGEST_VALUE]) if word in self._values else (word,))
        parts = tuple(self.checks), tuple(self.skips), tuple(self.rows), tuple(self.steps), tuple(self._tables)
        return Test(name, scope, line, collected, tokens, frozenset(self._words), *parts)

    def table(self, node: Node | None, names: Sequence[str]) -> None:
        for _ in range(4):
            if node and node.kind == "identifier" and node.text in self._values:
                node = self._values[node.text][0]
            elif node and node.kind in _WRAPPERS:
                node = node.kids[0]
            elif node and node.callee.endswith((".iter", ".into_iter", ".items")):
                node = node.kids[0].kids[0]
        if node and node.kind == "composite_literal":
            names = [kid.text for kid in node.kids[0].walk() if kid.kind == "field_identifier"]
            node = node.get("body")
        if node and node.kind in _LISTS:
            self._tables.append(node.tokens)
            self.add_rows(_row(kid, names) for kid in node.kids)
            for case in node.kids:
                if "marks" in case.tokens and not {"skip", "skipif", "xfail"}.isdisjoint(case.tokens):
                    self.skips.append(Skip("skipped or expected to fail in one case", case.tokens, case.line, True))

    def add_rows(self, rows: Iterable[TableCase]) -> None:
        for case in rows:
            self.rows.append(case)
            self._words.update(token for tokens in case.values for token in tokens)

    def _add(self, demands: Iterable[Demand], line: int, place: _Place) -> None:
        for relation, subject, expected, detail in demands:
            # Go compares by asking for an empty difference.
            compared = self._values.get(subject.text, (subject,))[0] if subject else None
            if compared and compared.callee == "cmp.Diff" and compared.arguments[1:]:
                relation, subject, expected, detail = comparison("==", *compared.arguments[1::-1])[0]
            named = subject.tokens if subject else ()
            wanted = tuple(token for node in expected for token in node.tokens)
            left, right = expanded(named, self._values), expanded(wanted, self._values)
            shown = ", ".join(self._values.get(node.text, (node,))[0].written[:200] for node in expected)
            is_vacuous = relation == "always" or (relation in ("==", "<=", ">=", "near") and named == wanted)
            idle = place.idle or "is always true" * is_vacuous
            detail = "".join(self._values[detail][1]) if detail in self._values else detail
            step = len(self.steps)
            self.checks.append(
                Assertion(relation, left, right, detail, named, wanted, shown, line, step, idle, place.guarded)
            )
            self._asserted.update(named, wanted)

    def _visit(self, node: Node, place: _Place) -> None:
        kind = node.kind
        if kind == "assert_statement":
            self._add(demands_of_condition(node.kids[0]), node.line, place)
            return
        if kind in ("if_statement", "if_expression", "elif_clause", "while_statement"):
            self._branch(node, place)
            return
        if (kind in CALLS or kind == "member_expression") and self._call(node, place):
            return
        if is_failure(node):
            self._add([Demand("fails", None)], node.line, place)
            return
        if kind in _LOOPS:
            head = node.kids[0] if node.kids[0].kind == "range_clause" else node
            self.table(head.get("right", "value"), identifiers(head.get("left", "pattern")))
        elif kind in ("return_statement", "return_expression") and not place.nested and not place.idle:
            if node.text in ("return", "returnOk(())", "returnnull"):
                skip = Skip("cut short by an early return", (), node.line, place.conditional)
                self._returns.append((skip, len(self.checks)))
        elif kind in _ARMS or (kind == "let_declaration" and node.get("alternative")):
            place = place._replace(conditional=True, nested=True)
        before, swallows = len(self.checks), _swallows(node)
        for kid in node.kids:
            inner = (
                place._replace(idle="has its failure caught") if swallows and kid.field in ("body", "value") else place
            )
            is_subtest = kind == "argument_list" and "testing" in kid.tokens[:8]
            self._visit(kid, inner._replace(nested=True) if kid.kind in _FUNCTIONS and not is_subtest else inner)
            if kid.kind in ("continue_statement", "break_statement") and kind.endswith(("block", "statement_list")):
                place = place._replace(idle="is never reached")
        if kind in ASSIGNMENTS:
            self.steps += assign(node, self._values)
        elif kind in _STEPS and before == len(self.checks) and node.kids and node.kids[0].kind not in ASSIGNMENTS:
            self.steps.append(PlainStatement("", node.tokens))

    def _call(self, node: Node, place: _Place) -> bool:
        """Reads a call, and returns whether it was fully handled."""
        if (demands := demands_of_call(node, self._language)) is not None:
            self._add(demands, node.line, place)
            return True
        callee, arguments = node.callee, node.arguments
        name = re.split(r"[.:]", callee)[-1]
        if _SKIP.fullmatch(callee) or (_SCRIPT_SKIP.fullmatch(callee) and self._language != "python"):
            has_condition = name == "importorskip" or (callee[:5] == "test." and bool(arguments))
            effect = "expected to fail" if name == "xfail" else "skipped"
            self.skips += [Skip(effect, node.tokens, node.line, place.conditional or has_condition)] * (not place.idle)
        elif name == "forEach" and arguments and node.kids[0].kids:
            self.table(node.kids[0].kids[0], identifiers(arguments[0].get("parameters", "parameter")))
        elif (name == "Run" or callee == "t.test") and len(arguments) == 2 and arguments[0].text[0] == '"':
            self.add_rows([TableCase((Cell("name", arguments[0].tokens, arguments[0].written),), node.line)])
        elif name in self._helpers or _HELPER.match(name):
            self._add([Demand("helper", node)], node.line, place)
        return False

    def _branch(self, node: Node, place: _Place) -> None:
        condition, then = node.get("condition"), node.get("consequence", "body")
        if not condition or not then:
            return
        if start := node.get("initializer"):
            self._visit(start, place)
        others = [kid for kid in node.kids if kid.field == "alternative"]
        statements, fixed = then.statements if then.kind.endswith("block") else [then], constant(condition)
        dead = place._replace(idle="is in a branch that never runs")
        if any(is_failure(statement) for statement in statements):
            self._add(demands_of_condition(condition, False), node.line, place)
        else:
            if any(re.match(r"(t\.Logf?|fmt\.Print\w*|e?println!|print|console\.\w+)\(", s.text) for s in statements):
                self._add(demands_of_condition(condition, False), node.line, place._replace(idle="only logs a failure"))
            # A return after an assertion on the same thing narrows a type, or ends a case that was checked.
            is_checked = not self._asserted.isdisjoint(identifiers(condition))
            checks, returns = len(self.checks), len(self._returns)
            inner = (
                place
                if fixed
                else place._replace(conditional=True, guarded=place.guarded or not (others or is_checked))
            )
            self._visit(then, dead if fixed is False else inner)
            if not fixed and (is_checked or len(self.checks) > checks):
                del self._returns[returns:]
        for other in others:
            self._visit(other, dead if fixed else place._replace(conditional=True))


def _swallows(node: Node) -> bool:
    """Whether the statement catches and hides a failed assertion in its body."""
    broad = {"AssertionError", "Exception", "BaseException"}
    if node.kind == "with_statement":
        return "suppress" in (head := node.kids[0].tokens) and not broad.isdisjoint(head)
    if node.kind == "let_declaration":
        return node.tokens[1] == "_" and "catch_unwind" in node.tokens
    for handler in node.kids if node.kind == "try_statement" else ():
        if handler.kind == "catch_clause" or (
            handler.kind == "except_clause" and (len(handler.kids) == 1 or broad & set(handler.kids[0].tokens))
        ):
            return {"raise", "throw", "fail", "reject", "done", "append", "push"}.isdisjoint(handler.kids[-1].tokens)
    return False
