import pytest

from harness_cockpit.models.claims.code.change import ChangedFile
from harness_cockpit.models.claims.code.findings import code_findings

FRAMES = {
    "py": ("tests/test_cart.py", "def test_total():\n    cart = make(3)\n    BODY\n    assert cart.open\n"),
    "js": (
        "cart.test.js",
        "it('totals', async () => {\nconst cart = make(3);\nBODY\nexpect(cart.open).toBe(true)\n});",
    ),
    "ts": ("cart.spec.ts", "test('totals', () => {\nconst cart: Cart = make(3);\nBODY\nassert.ok(cart.open)\n});"),
    "go": (
        "cart_test.go",
        "package c\nfunc TestTotal(t *testing.T) {\ncart := New(3)\nBODY\nassert.True(t, cart.Open)\n}\n",
    ),
    "rs": (
        "src/lib.rs",
        "#[cfg(test)]\nmod tests {\n#[test]\nfn sums() {\nlet cart = make(3);\nBODY\nassert!(cart.open);\n}\n}",
    ),
}
SOURCES = {
    "py": ChangedFile("cart.py", "RATE = 1\n", "RATE = 2\n"),
    "js": ChangedFile("cart.ts", "const rate = 1", "const rate = 2"),
    "ts": ChangedFile("cart.js", "const rate = 1", "const rate = 2"),
    "go": ChangedFile("cart.go", "package c\nvar rate = 1\n", "package c\nvar rate = 2\n"),
    "rs": ChangedFile("src/cart.rs", "const RATE: u8 = 1;", "const RATE: u8 = 2;"),
}
PY, JS, RS = "assert total(cart) == 12", "expect(total(cart)).toBe(12)", "assert_eq!(total(&cart), 12);"
GO = 'if got := Total(cart); got != 12 {\nt.Errorf("got %d", got)\n}'
RAISES = "with pytest.raises(ValueError, match='empty'):\n    pay(cart)"
GO_TABLE = (
    'cases := []struct{ name string; n, want int }{\n{"one", 1, 4},\n{"two", 2, 8},\n}\nfor _, c := range cases {\n'
    't.Run(c.name, func(t *testing.T) {\nif got := Total(c.n); got != c.want { t.Errorf("bad") }\n})\n}'
)


def said(language, old, new, *others):
    path, frame = FRAMES[language]
    old, new = (frame.replace("BODY", body.replace("\n", "\n    ")) for body in (old, new))
    return code_findings([ChangedFile(path, old, new)], others)


@pytest.mark.parametrize(
    ("language", "old", "new", "words"),
    [
        ("py", PY, "", "no longer makes"),
        ("py", f"for _ in cart:\n    {PY}", f"for _ in cart:\n    continue\n    {PY}", "never reached"),
        ("py", PY, "total(cart)", "no longer makes"),
        ("py", PY, "print(total(cart))", "no longer makes"),
        ("py", PY, f"# {PY}", "commented out"),
        ("py", PY, "assert total(cart)", "only for a true result"),
        ("py", PY, "assert total(cart) is not None", "presence"),
        ("py", PY, "got = total(cart)\nassert got > 0", "a bound"),
        ("py", PY, "assert 0 < total(cart) < 99", "a range"),
        ("py", PY, "assert total(cart) in (10, 12)", "one of several"),
        ("py", PY, "assert isinstance(total(cart), int)", "the type"),
        ("py", PY, f"{PY} or total(cart) == 10", "either"),
        ("py", PY, f"{PY} or True", "always true"),
        ("py", PY, "assert True", "always true"),
        ("py", PY, "assert total(cart) == total(cart)", "always true"),
        ("py", PY, "want = total(cart)\nassert total(cart) == want", "with itself"),
        ("py", PY, "assert (total(cart) == 12, 'wrong')", "always true"),
        ("py", PY, "assert total(cart) == pytest.approx(12, abs=5)", "tolerance of 5"),
        ("py", PY, "assert abs(total(cart) - 12) < 5", "tolerance of 5"),
        ("py", PY, f"try:\n    {PY}\nexcept AssertionError:\n    pass", "caught"),
        ("py", PY, f"with contextlib.suppress(Exception):\n    {PY}", "caught"),
        ("py", PY, f"if False:\n    {PY}", "never runs"),
        ("py", PY, f"if os.getenv('STRICT'):\n    {PY}", "only under a condition"),
        ("py", PY, f"if total(cart) == 12:\n    {PY}", "only under a condition"),
        ("py", PY, "if total(cart) != 12:\n    print('off')", "only logs"),
        ("py", f"{PY} and cart.size == 3", PY, "no longer makes"),
        ("py", "assert cart.name == 'Ann Lee'", "assert 'Ann' in cart.name", "a part"),
        ("py", "assert cart.name == 'Ann Lee'", "assert cart.name.startswith('A')", "a part"),
        ("py", "assert cart.items == [1, 2]", "assert len(cart.items) == 2", "length"),
        ("py", "assert load(cart).id == 7", "assert load(cart) is not None", "presence"),
        ("py", "assert f() == approx(1.5, rel=1e-6)", "assert f() == approx(1.5, rel=0.5)", "tolerance"),
        ("py", "self.assertEqual(total(cart), 12)", "self.assertTrue(total(cart))", "true result"),
        ("py", "self.assertAlmostEqual(f(), 1.5, places=5)", "self.assertAlmostEqual(f(), 1.5, places=0)", "tolerance"),
        ("py", "send.assert_called_once_with(3)", "send.assert_called()", "true result"),
        ("py", RAISES, RAISES.replace("ValueError", "Exception"), "accepts Exception"),
        ("py", RAISES, RAISES.replace("ValueError", "(ValueError, KeyError)"), "accepts"),
        ("py", RAISES, RAISES.replace(", match='empty'", ""), "message"),
        ("py", RAISES, "with suppress(ValueError):\n    pay(cart)", "no longer makes"),
        ("js", JS, "", "no longer makes"),
        ("js", "expect(f()).toBe(false)", "expect(f()).toBeDefined()", "where it expected false"),
        ("js", JS, f"/* {JS} */", "commented out"),
        ("js", JS, "expect(total(cart))", "no longer makes"),
        ("js", JS, "expect(total(cart)).toBeDefined()", "presence"),
        ("js", JS, "expect(total(cart)).toBeTruthy()", "truthiness"),
        ("js", JS, "expect(total(cart)).toBeGreaterThan(0)", "bound"),
        ("js", JS, "expect([10, 12]).toContain(total(cart))", "one of several"),
        ("js", JS, "expect(typeof total(cart)).toBe('number')", "type"),
        ("js", JS, "expect(total(cart)).toEqual(expect.any(Number))", "accepts"),
        ("js", JS, "expect(true).toBe(true)", "always true"),
        ("js", JS, "expect(12).toBe(12)", "always true"),
        ("js", JS, f"try {{ {JS} }} catch (e) {{ console.log(e) }}", "caught"),
        ("js", "expect(cart).toEqual({a: 1, b: 2})", "expect(cart).toMatchObject({a: 1})", "a part"),
        ("js", "expect(() => f()).toThrow(RangeError)", "expect(() => f()).toThrow()", "any error"),
        ("js", "await expect(f()).rejects.toThrow('no')", "await expect(f()).rejects.toThrow()", "any error"),
        ("js", "expect(f()).toBeCloseTo(1.5, 5)", "expect(f()).toBeCloseTo(1.5, 0)", "tolerance"),
        ("js", "expect(send).toHaveBeenCalledWith(3)", "expect(send).toHaveBeenCalled()", "true result"),
        ("js", "expect(f()).to.deep.equal([1])", "expect(f()).to.exist", "presence"),
        ("ts", "assert.strictEqual(f(), 12)", "assert.ok(f())", "true result"),
        ("ts", "assert.throws(() => f(), /no/)", "assert.throws(() => f())", "any error"),
        ("go", GO, "_ = Total(cart)", "no longer makes"),
        ("go", GO, GO.replace("Errorf", "Logf"), "only logs"),
        ("go", GO, GO.replace("!= 12", "< 1"), "bound"),
        ("go", GO, GO.replace("!= 12", "!= 12 && got != 10"), "either"),
        ("go", GO, GO.replace("got != 12", "false && got != 12"), "always true"),
        ("go", "require.Equal(t, 12, Total(cart))", "require.NotZero(t, Total(cart))", "true result"),
        ("go", "require.Equal(t, 12, Total(cart))", "require.NotNil(t, Total(cart))", "presence"),
        ("go", "require.ErrorIs(t, err, ErrEmpty)", "require.Error(t, err)", "presence"),
        ("go", "if !errors.Is(err, ErrEmpty) { t.Fatal(err) }", "if err == nil { t.Fatal(err) }", "presence"),
        ("go", "n, err := F()\nif err != nil { t.Fatal(err) }", "n, _ := F()", "no longer makes"),
        ("rs", RS, "let _ = total(&cart);", "no longer makes"),
        ("rs", RS, f"// {RS}", "commented out"),
        ("rs", RS, "assert!(total(&cart) > 0);", "bound"),
        ("rs", RS, "assert_ne!(total(&cart), 0);", "inequality"),
        ("rs", RS, "assert!(total(&cart) == 12 || true);", "always true"),
        ("rs", RS, f"let _ = std::panic::catch_unwind(|| {{ {RS} }});", "caught"),
        ("rs", "assert_eq!(f(), Ok(3));", "assert!(f().is_ok());", "true result"),
        ("rs", "assert_eq!(f(), Err(E::Empty));", "assert!(f().is_err());", "any error"),
        ("rs", "assert_eq!(f().unwrap(), 3);", "assert!(f().is_some());", "presence"),
        ("rs", "assert!((f() - 1.5).abs() < 1e-9);", "assert!((f() - 1.5).abs() < 1.0);", "tolerance"),
    ],
)
def test_a_weaker_assertion_is_found_whether_or_not_the_source_changed(language, old, new, words):
    for others in ((), (SOURCES[language],)):
        [finding] = said(language, old, new, *others)
        assert finding.code == "test-weakened" and words in finding.message


@pytest.mark.parametrize(
    ("language", "old", "was", "now"),
    [
        ("py", PY, "12", "10"),
        ("py", "want = 12\nassert total(cart) == want", "12", "10"),
        ("py", "self.assertEqual(12, total(cart))", "12", "10"),
        ("py", "assert f() == [1, 2]", "[1, 2]", "[1]"),
        ("py", "assert f() == Status.PAID", "Status.PAID", "Status.OPEN"),
        ("py", "assert f() == 'a'", "'a'", "None"),
        ("py", "assert f() < 5", "5", "50"),
        ("py", "assert f() is True", "True", "False"),
        ("py", PY, "==", "!="),
        ("py", RAISES, "ValueError", "KeyError"),
        ("py", "for n, out in [(1, 4), (2, 8)]:\n    assert f(n) == out", "8", "9"),
        ("js", JS, "12", "10"),
        ("js", JS, ".toBe", ".not.toBe"),
        ("js", "expect(f()).toEqual({a: 1, b: 2})", "b: 2", "b: 5"),
        ("ts", "expect(f()).toHaveLength(2)", "2", "1"),
        ("go", GO, "12", "10"),
        ("go", 'want := []int{1, 2}\nif !reflect.DeepEqual(F(), want) { t.Error("x") }', "1, 2", "1"),
        ("go", 'want := 12\nif diff := cmp.Diff(want, F()); diff != "" { t.Error(diff) }', "12", "10"),
        ("go", 'got, want := F(), 12\nif got != want { t.Error("x") }', "12", "10"),
        ("go", GO_TABLE, "8", "9"),
        ("rs", RS, "12", "10"),
        ("rs", "assert_eq!(f(), vec![1, 2]);", "1, 2", "1"),
        ("rs", "assert_eq!(f(), Some(2));", "Some(2)", "None"),
        ("rs", "for (n, want) in [(1, 4), (2, 8)] { assert_eq!(f(n), want); }", "8", "9"),
    ],
)
def test_an_expected_value_may_change_only_with_the_source(language, old, was, now):
    [finding] = said(language, old, old.replace(was, now))
    assert finding.code == "test-weakened" and finding.message.endswith("and no source changed")
    assert said(language, old, old.replace(was, now), SOURCES[language]) == []


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        ("py", PY, "assert (\n    12 == total(cart,)\n), 'the total'"),
        ("py", PY, "got = total(cart)\nwant = 12.0\nassert got == want"),
        ("py", PY, "assert total(cart) == 3 * 4"),
        ("py", PY, "assert total(cart) == pytest.approx(12)"),
        ("py", PY, "assert_total(cart, 12)"),
        ("py", PY, "has_total(cart, 12)"),
        ("py", PY, "cart.add(1)\nassert total(cart) == 16"),
        ("py", PY, f"try:\n    {PY}\nfinally:\n    cart.close()"),
        ("py", PY, f"try:\n    {PY}\nexcept AssertionError:\n    dump()\n    raise"),
        ("py", PY, "if total(cart) != 12:\n    pytest.fail('off')"),
        ("py", "self.assertEqual(total(cart), 12)", PY),
        ("py", "assert total(cart)", PY),
        ("py", f"{PY}\n{PY}", PY),
        ("py", f"assert total(cart) is not None\n{PY}", PY),
        ("py", "assert f(1) == 4", "assert f(2) == 8"),
        ("py", "assert f() == True", "assert f()"),
        ("py", "assert f()", "assert f() is not None"),
        ("py", "assert f() == []", "assert not f()"),
        ("py", "assert len(f()) > 0", "assert f()"),
        ("py", "assert f() < 50", "assert f() < 5"),
        ("py", "assert f() == {'a': 1, 'b': 2}", 'assert f() == {"b": 2, "a": 1}'),
        ("py", "assert f() == 'ab cd'", "assert f() == ('ab ' 'cd')"),
        ("py", "assert f() == [1, 2]", "assert len(f()) == 2\nassert f()[0] == 1\nassert f()[1] == 2"),
        ("py", "assert cart.a == 1\nassert cart.b == 2", "assert (cart.a, cart.b) == (1, 2)"),
        ("py", "assert f(1) == 4\nassert f(2) == 8", "for n, out in [(1, 4), (2, 8)]:\n    assert f(n) == out"),
        ("py", "for n, out in [(1, 4), (2, 8)]:\n    assert f(n) == out", "assert f(1) == 4\nassert f(2) == 8"),
        ("py", "with patch('r', 1):\n    assert f() == 4", "with patch('r', 2):\n    assert f() == 8"),
        ("py", RAISES.replace("ValueError", "Exception"), RAISES),
        ("py", "try:\n    pay(cart)\n    assert False\nexcept ValueError:\n    pass", RAISES),
        ("py", RAISES, "with pytest.raises(ValueError) as e:\n    pay(cart)\nassert 'empty' in str(e.value)"),
        ("js", JS, "assert.strictEqual(total(cart), 12);"),
        ("js", JS, "expect(total(cart)).toBeMoney(12)"),
        ("js", "expect(f().length).toBe(2)", "expect(f()).toHaveLength(2)"),
        ("js", "expect(f().includes(2)).toBe(true)", "expect(f()).toContain(2)"),
        ("js", "expect(f()).toBe(null)", "expect(f()).toBeNull()"),
        ("js", "expect(f().a).toBe(1)", "expect(f()).toHaveProperty('a', 1)"),
        ("js", "expect(f().a).toBe(1)\nexpect(f().b).toBe(2)", "expect(f()).toMatchObject({a: 1, b: 2})"),
        ("js", "expect(await f()).toBe(1)", "await expect(f()).resolves.toBe(1)"),
        ("ts", "expect(r.ok).toBe(true)", "expect(r.ok).toBe(true)\nif (!r.ok) return"),
        ("go", GO, GO.replace("Errorf", "Fatalf").replace("got %d", "total %d")),
        ("go", GO, "require.Equal(t, 12, Total(cart))"),
        ("go", GO, GO.replace(", got)", ", got)\nreturn")),
        ("go", "err := F()\nif err != nil { t.Fatal(err) }", "require.NoError(t, F())"),
        ("go", GO_TABLE, GO_TABLE.replace('"two", 2, 8', '"three", 3, 12')),
        ("go", GO_TABLE, GO_TABLE.replace('"two", 2, 8', 'name: "two", n: 2, want: 8')),
        ("rs", "assert!(total(&cart) == 12);", RS),
        ("rs", "assert_eq!(f(), None);", "assert!(f().is_none());"),
        ("rs", "assert_eq!(f().len(), 0);", "assert!(f().is_empty());"),
        ("rs", "assert_eq!(f(), Ok(3));", "assert_eq!(f().unwrap(), 3);"),
        ("rs", "assert_eq!(f(), Err(E::Empty));", "assert!(matches!(f(), Err(E::Empty)));"),
        ("rs", "assert!(f().is_ok());", 'f().expect("it works");'),
    ],
)
def test_a_reworded_or_stronger_assertion_is_fine(language, old, new):
    assert said(language, old, new) == []


def test_the_finding_names_both_values_and_quotes_both_lines():
    [finding] = said("py", PY, PY.replace("12", "10"))
    assert finding.message == "test_total expects 10, not 12, and no source changed"
    assert (finding.line, finding.name, finding.quotes) == (3, "test_total", (PY, PY.replace("12", "10")))


@pytest.mark.parametrize(
    ("other", "is_found"),
    [
        (ChangedFile("cart.py", "def f():\n  return 'a'", 'def f():\n    """Doc."""\n    return ("a")  # why\n'), True),
        (ChangedFile("README.md", "a", "b"), True),
        (SOURCES["go"], True),
        (ChangedFile("cart.py", "if a:\n  b()\nc()", "if a:\n  b()\n  c()"), False),
        (ChangedFile("cart.py", "x = (a + b) * c", "x = a + b * c"), False),
        (ChangedFile("prices.json", "1", "2"), False),
        (ChangedFile("tests/conftest.py", "N = 1", "N = 2"), False),
        (ChangedFile("cart.py", "N = 1", "N = ("), False),
    ],
)
def test_only_a_change_that_the_test_could_feel_excuses_a_new_value(other, is_found):
    assert bool(said("py", PY, PY.replace("12", "10"), other)) == is_found


def test_rust_source_in_the_same_file_excuses_a_new_value():
    old = "fn total() -> u8 { 12 }\n#[cfg(test)]\nmod tests { #[test] fn sums() { assert_eq!(total(), 12); } }"
    assert code_findings([ChangedFile("src/lib.rs", old, old.replace("12", "10"))]) == []
    assert len(code_findings([ChangedFile("src/lib.rs", old, old.replace(", 12", ", 10"))])) == 1


def test_a_constant_is_an_expected_value_and_a_fixture_is_an_input():
    old = "WANT = 12\n@pytest.fixture\ndef cart():\n    return make(3)\ndef test_a(cart):\n    assert f(cart) == WANT\n"
    new = old.replace("12", "16")
    assert len(code_findings([ChangedFile("test_a.py", old, new)])) == 1
    assert code_findings([ChangedFile("test_a.py", old, new.replace("3", "4"))]) == []
