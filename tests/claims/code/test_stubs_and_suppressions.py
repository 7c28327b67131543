import pytest

from harness_cockpit.models.claims.code import paths
from harness_cockpit.models.claims.code.change import ChangedFile
from harness_cockpit.models.claims.code.findings import code_findings

RAISES = "    def pay(self):\n        raise NotImplementedError\n"


def said(path, old, new):
    return code_findings([ChangedFile(path, old, new)])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'def pay():\n    """Pays."""\n    raise NotImplementedError("later")'),
        ("a.py", "def pay():\n    pass"),
        ("a.py", "def pay():\n    # TODO: call the bank\n    return True"),
        ("a.py", "def pay(order):\n    return order  # TODO: implement"),
        ("a.py", 'def pay():\n    """TODO: call the bank."""\n    return []'),
        ("a.py", "class Card(Gateway):\n" + RAISES),
        ("a.js", "export function pay() { throw new Error('Not implemented') }"),
        ("a.ts", "export const pay = async (): Promise<string[]> => {\n// TODO\nreturn [] }"),
        ("a.ts", "class Card { pay(): void {\n// TODO: bank\n} }"),
        ("a.go", 'package a\nfunc pay() { panic("not implemented") }\n'),
        ("a.go", 'package a\nfunc (c *Card) pay() (int, error) { return 0, errors.New("not implemented") }\n'),
        ("a.go", "package a\nfunc pay() (Bill, error) {\n// TODO: bank\nreturn Bill{}, nil\n}\n"),
        ("a.rs", "fn pay() -> u8 { todo!() }"),
        ("a.rs", "impl Pay for Card { fn pay(&self) -> R {\n// TODO\nOk(()) } }"),
    ],
)
def test_a_stub_is_found_when_it_is_new(path, text):
    assert [(it.code, it.name) for it in said(path, None, text)] == [("stub", "pay")]
    assert said(path, text, f"\n{text}") == []
    assert code_findings([ChangedFile(path, text, None), ChangedFile(f"new/{path}", None, text)]) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class Pays(Protocol):\n    def pay(self): ..."),
        ("a.py", "class Pays:\n    @abstractmethod\n" + RAISES),
        ("a.py", f"class Pays:\n{RAISES}class Card(Pays):\n    def pay(self):\n        return bank()"),
        ("a.py", "@overload\ndef pay(a: int): ...\n@click.group()\ndef cli():\n    pass"),
        ("a.py", "class A:\n    def __init__(self):\n        pass\n    def on_start(self):\n        pass"),
        ("a.py", 'class A:\n    def started(self):\n        """Called at the start."""'),
        ("a.py", "def pay():\n    # TODO: cache\n    return bank()"),
        ("a.py", "def limit():\n    return 3"),
        ("a.py", "def title():\n    return 'TODO list'"),
        ("a.py", "def seek():\n    raise NotImplementedError('a pipe does not support seeking')"),
        ("a.pyi", "def pay(): ..."),
        ("tests/fakes.py", "def pay():\n    pass"),
        ("a.ts", "const noop = () => {}; run(() => {}); class A { constructor(private a: B) {} }"),
        ("a.go", "package a\nfunc (Card) isPayment() {}\n"),
        ("a.rs", "trait Pay { fn pay(&self) { unimplemented!() } }"),
    ],
)
def test_a_body_that_is_meant_to_be_empty_is_no_stub(path, text):
    assert said(path, None, text) == []


def test_a_real_body_that_was_replaced_is_a_stub():
    [finding] = said("a.py", "def pay():\n    return bank()", "def pay():\n    pass")
    assert finding.message == "pay lost its body and now has an empty body"


@pytest.mark.parametrize(
    ("path", "old", "new", "name"),
    [
        ("a.py", "import a\n", "import a  # noqa: F401\n", "lint"),
        ("a.py", "x = f()\n", "x = f()  # type: ignore[arg-type]\n", "types"),
        ("a.py", "x = f()  # noqa: E1\n", "x = f()  # noqa: E1, E2\n", "lint"),
        ("a.py", "x = 1\n", "x = 1\ny = f()  # type: ignore\n", "types"),
        ("a.py", "x = 1\n", "# ruff: noqa: E501\nx = 1\n", "lint"),
        ("a.ts", "f(1)\n", "// @ts-expect-error wrong type\nf(1)\n", "types"),
        ("a.ts", "f(1)\n", "// @ts-nocheck\nf(1)\n", "types"),
        ("a.js", "f(1)\n", "/* eslint-disable */\nf(1)\n", "lint"),
        ("a.js", "f(1)\n", "// eslint-disable-next-line no-undef\nf(1)\n", "lint"),
        ("a.go", "package a\nvar x = f()\n", "package a\nvar x = f() //nolint:errcheck\n", "lint"),
        ("a.rs", "struct A;\n", "#[allow(dead_code)]\nstruct A;\n", "lint"),
        ("a.rs", "struct A;\n", "#![allow(clippy::all)]\nstruct A;\n", "lint"),
    ],
)
def test_a_new_suppression_is_found(path, old, new, name):
    assert [(it.code, it.name) for it in said(path, old, new)] == [("check-silenced", name)]
    assert said(path, new, old) == []


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "x = 1\n", "x = '# noqa'\n"),
        ("a.py", "x = 1\n", "x = 1\nimport a  # noqa: F401 - registers the plugin\n"),
        ("a.py", "x = f()  # type: ignore\n", "y = f()  # type: ignore\n"),
        ("a.py", "x = f()  # noqa\n", "x = f()  # noqa: E501\n"),
        ("a.ts", "f(1)\n", "// We do not use @ts-ignore here.\nf(1)\n"),
        ("a.js", "f(1)\n", "f(1)\n// eslint-disable-next-line no-console -- the CLI prints\nconsole.log(1)\n"),
    ],
)
def test_an_ordinary_comment_or_a_reasoned_one_on_new_code_is_fine(path, old, new):
    assert said(path, old, new) == []


@pytest.mark.parametrize(
    ("path", "test", "settings", "code"),
    [
        ("tests/test_a.py", True, False, True),
        ("src/__tests__/a.tsx", True, False, True),
        ("src/contest.py", False, False, True),
        ("src/Latest.java", False, False, True),
        ("tests/fixtures/test_a.py", False, False, True),
        ("tests/fixtures/page.md", False, False, True),
        (".github/workflows/ci.yml", False, True, True),
        ("requirements-dev.txt", False, False, True),
        ("docs/testing.md", False, False, False),
        (".harness/state.json", False, False, False),
    ],
)
def test_a_path_tells_what_a_file_is(path, test, settings, code):
    assert (paths.is_test(path), paths.is_settings(path), paths.is_code(path)) == (test, settings, code)
