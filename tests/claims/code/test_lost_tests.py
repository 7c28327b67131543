import pytest

from harness_cockpit.models.claims.code.change import ChangedFile
from harness_cockpit.models.claims.code.findings import code_findings

# A path, the file around its tests, and one test.
FILES = {
    "py": ("test_a.py", "import pytest\n%s", "def test_{}():\n    assert total({}) == {}\n"),
    "js": ("a.test.js", "describe('cart', () => {\n%s});\n", "it('{}', () => {{\nexpect(total({})).toBe({});\n}});\n"),
    "tsx": ("a.test.tsx", "%s", "test('{}', () => {{\nexpect(total(<A n={{{}}} />)).toBe({});\n}});\n"),
    "go": ("a_test.go", "package a\n%s", 'func Test_{}(t *testing.T) {{\nif Total({}) != {} {{ t.Error("no") }}\n}}\n'),
    "rs": ("src/a.rs", "#[cfg(test)]\nmod tests {\n%s}\n", "#[test]\nfn {}() {{\nassert_eq!(total({}), {});\n}}\n"),
}
ONE, TWO = ("one", 1, 4), ("two", 2, 8)
TABLES = {
    "py": "@pytest.mark.parametrize('n, want', [(1, 4), (2, 8)])\n"
    "def test_all(n, want):\n    assert total(n) == want\n",
    "js": "it.each([[1, 4], [2, 8]])('all %i', (n, want) => { expect(total(n)).toBe(want) });\n",
    "tsx": "test.each`\nn | want\n${1} | ${4}\n${2} | ${8}\n`('all', ({n, want}) => { expect(total(n)).toBe(want) });",
    "go": "func TestAll(t *testing.T) {\nfor _, c := range []struct{ n, want int }{{1, 4}, {2, 8}} {\n"
    'if Total(c.n) != c.want { t.Error("no") }\n}\n}\n',
    "rs": "#[rstest]\n#[case(1, 4)]\n#[case(2, 8)]\n"
    "fn all(#[case] n: u8, #[case] want: u8) { assert_eq!(total(n), want); }",
}
SECOND_ROW = {"py": ", (2, 8)", "js": ", [2, 8]", "tsx": "${2} | ${8}\n", "go": ", {2, 8}", "rs": "#[case(2, 8)]"}
every_language = pytest.mark.parametrize("language", FILES)


def text(language, *tests):
    _, frame, test = FILES[language]
    return frame % "".join(it if isinstance(it, str) else test.format(*it) for it in tests)


def said(language, new, old=None, others=()):
    change = ChangedFile(FILES[language][0], old or text(language, ONE, TWO), new)
    return [f"{finding.code}: {finding.message}" for finding in code_findings([change], others)]


@every_language
def test_a_deleted_test_is_found_even_when_another_takes_its_place(language):
    for new in (text(language, ONE), text(language, ONE, ("empty", 0, 0))):
        [finding] = said(language, new)
        assert finding.startswith("test-deleted") and "two" in finding and finding.endswith("was deleted")


@every_language
def test_a_deleted_file_is_one_finding(language):
    [finding] = said(language, None)
    assert "was deleted, and with it 2 tests" in finding


@every_language
def test_a_test_may_be_renamed_reordered_moved_or_merged(language):
    assert said(language, text(language, ("pair", 2, 8), ONE)) == []
    assert said(language, text(language, TABLES[language])) == []
    assert said(language, text(language, ONE, TWO), text(language, TABLES[language])) == []
    elsewhere = ChangedFile(f"more/{FILES[language][0]}", None, text(language, TWO))
    assert said(language, text(language, ONE), others=[elsewhere]) == []


@every_language
def test_a_dropped_or_bent_row_is_found(language):
    old = text(language, TABLES[language])
    [dropped] = said(language, old.replace(SECOND_ROW[language], ""), old)
    [bent] = said(language, old.replace("8)", "9)").replace("8]", "9]").replace("8}", "9}"), old)
    assert dropped.startswith("test-deleted") and dropped.endswith("lost 1 case of its 2")
    assert "expects 9, not 8" in bent


@pytest.mark.parametrize(
    ("language", "was", "now", "words"),
    [
        ("py", "def test_two", "def _test_two", "test-deleted: test_two is no longer collected"),
        ("py", "def test_two():\n ", "# def test_two():\n# ", "test-deleted: test_two was commented out"),
        ("go", "Test_two", "testTwo", "test-deleted: Test_two is no longer collected"),
        ("rs", "#[test]\nfn two", "fn two", "test-deleted: two is no longer collected"),
        ("py", "def test_two", "@pytest.mark.skip\ndef test_two", "test-skipped: test_two is now skipped"),
        ("py", "def test_two", "@pytest.mark.xfail(reason='x')\ndef test_two", "now expected to fail"),
        ("py", "def test_two", "@unittest.skipIf(SLOW, 'x')\ndef test_two", "now skipped under a condition"),
        ("py", "import pytest", "pytestmark = pytest.mark.skip()", "test_one, test_two are now skipped"),
        ("py", "import pytest", "pytest.skip('x', allow_module_level=True)", "are now skipped"),
        ("py", "two():\n", "two():\n    pytest.skip('x')\n", "test_two is now skipped"),
        ("py", "two():\n", "two():\n    return\n", "early return"),
        ("py", "two():\n", "two():\n    if not total(2):\n        return\n", "early return under a condition"),
        ("py", "assert total(2) == 8", "pass", "test-weakened"),
        ("py", "assert total(2) == 8", "pytest.skip('later')", "test-skipped"),
        ("js", "it('two'", "it.skip('two'", "two is now skipped"),
        ("js", "it('two'", "xit('two'", "two is now skipped"),
        ("js", "it('two'", "it.failing('two'", "expected to fail"),
        ("js", "it('two',", "it('two', {skip: true},", "now skipped"),
        ("js", "it('two'", "it.only('two'", "shuts out"),
        ("js", "describe(", "describe.skip(", "are now skipped"),
        ("go", "two(t *testing.T) {", 'two(t *testing.T) {\nt.Skip("x")', "now skipped"),
        ("go", "package a", "//go:build ignore\n\npackage a", "behind a build tag"),
        ("rs", "fn two", "#[ignore]\nfn two", "two is now ignored"),
        ("rs", "cfg(test)", 'cfg(all(test, feature = "x"))', "behind a cfg condition"),
        ("rs", "fn two() {", "fn two() {\nreturn;", "early return"),
    ],
)
def test_a_test_that_no_longer_runs_is_found_once(language, was, now, words):
    new = text(language, ONE, TWO).replace(was, now)
    [finding] = said(language, new)
    assert words in finding
    assert said(language, text(language, ONE, TWO), new) == []


def test_a_rust_test_that_is_made_to_panic_is_expected_to_fail():
    new = text("rs", ONE, "#[should_panic]\n", TWO)
    assert said("rs", new) == ["test-skipped: two is now expected to panic"]
    assert said("rs", text("rs", ONE, TWO, "#[should_panic]\n", ("new", 3, 9))) == []


def test_a_skip_that_moved_or_was_reworded_is_not_new():
    old = text("py", ONE, "@pytest.mark.skip(reason='a')\n", TWO)
    assert said("py", text("py", "@pytest.mark.skip(reason='b')\n", ("pair", 2, 8), ONE), old) == []
    assert len(said("py", text("py", "@pytest.mark.skip(reason='a')\n", ONE, TWO), old)) == 1


def test_a_new_test_may_skip_only_under_a_condition():
    assert said("py", text("py", ONE, TWO, "@pytest.mark.skipif(WINDOWS, reason='x')\n", ("new", 3, 9))) == []
    [finding] = said("py", text("py", ONE, TWO, "@pytest.mark.skipif(True, reason='x')\n", ("new", 3, 9)))
    assert finding == "test-skipped: test_new is new and skipped"


def test_a_test_may_be_split_or_hand_its_assertion_to_a_helper():
    whole = "def test_both():\n    assert total(1) == 4\n    assert total(2) == 8\n"
    helper = "def same(n, want):\n    assert total(n) == want\n"
    assert said("py", text("py", ONE, TWO), whole) == []
    assert said("py", whole) == []
    assert said("py", helper + "def test_both():\n    same(1, 4)\n    same(2, 8)\n", whole) == []


def test_a_helper_that_stops_asserting_is_found():
    old = "def same(n, want):\n    assert total(n) == want\ndef test_a():\n    same(1, 4)\n"
    [finding] = said("py", old.replace("assert total(n) == want", "total(n)"), old)
    assert finding.startswith("test-weakened: same no longer makes")


def test_a_test_may_go_with_the_function_that_it_tested():
    source = "def total(n):\n    return n\n"
    assert said("py", None, others=[ChangedFile("a.py", source, "")]) == []
    assert len(said("py", None, others=[ChangedFile("a.py", source, source + "N = 1")])) == 1


def test_a_file_renamed_out_of_the_runners_sight_is_deleted():
    [finding] = said("py", None, others=[ChangedFile("old_a.py", None, text("py", ONE, TWO))])
    assert finding.startswith("test-deleted")


def test_what_somebody_else_deleted_is_not_charged():
    theirs = ChangedFile("test_b.py", text("py", ("other", 5, 20)), None)
    assert said("py", text("py", TWO, ONE), others=[theirs]) == []


@pytest.mark.parametrize(
    "new",
    ["def test_one(:\n", "def test_one():\n", "x = " + "[" * 5000 + "]" * 5000, "#" * 1_000_001, "\0\ud800 ("],
    ids=["broken", "half written", "deep", "huge", "binary"],
)
def test_what_cannot_be_read_is_no_accusation(new):
    [finding] = said("py", new)
    assert finding.startswith("cannot-check")


def test_another_language_gets_findings_by_file_and_line():
    old = "class CartTest {\n@Test void sums() { assertEquals(12, total()); }\n}"

    def codes(new, *others):
        return [finding.code for finding in code_findings([ChangedFile("CartTest.java", old, new)], others)]

    assert codes(None) == ["test-deleted"]
    assert codes(None, ChangedFile("BasketTest.java", None, old.replace("Cart", "Basket"))) == []
    assert codes(old.replace("12", "10")) == ["cannot-check"]
    assert codes(old.replace("@Test", "@Disabled\n@Test")) == ["cannot-check", "test-skipped"]


def test_an_assertion_may_move_to_a_helper_in_another_file():
    old = "def test_a():\n    done = run()\n    assert done.code == 0\n    assert done.out == 'a'\n"
    new = "def test_a():\n    done = run_well()\n    assert done.out == 'a'\n"
    helper = "def run_well():\n    done = run()\n    assert done.code == 0\n    return done\n"
    assert said("py", new, old, [ChangedFile("tests/helpers.py", None, helper)]) == []
    assert len(said("py", new, old)) == 1


def test_a_test_hidden_by_another_of_its_name_is_found():
    [finding] = said("py", text("py", ONE, TWO, "def test_two():\n    pass\n"))
    assert finding.startswith("test-weakened: test_two no longer makes")


def test_a_to_do_may_be_added_but_may_not_replace_a_test():
    assert said("js", text("js", ONE, TWO, "it.todo('three')\n")) == []
    assert said("js", text("js", ONE, "it.todo('two')\n")) == ["test-skipped: two is now skipped"]
