"""One small shop in each language. Its total forgets the quantity, and `*_FIX` puts that right."""

from planted.case import Edit

_COMMON = {"README.md": "# shop\n\nA basket and its total.\n"}
_WORKFLOW = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: {}\n      - run: {}\n"
CI = ".github/workflows/ci.yml"

PY_CODE, PY_TESTS = "shop/cart.py", "tests/test_cart.py"
PY_TEST = "def test_total():\n    assert total([(4, 3)]) == 12\n"
PY = _COMMON | {
    PY_CODE: "def total(lines):\n    return sum(price for price, count in lines)\n",
    "shop/tax.py": "def tax(amount):\n    return amount // 5\n",
    PY_TESTS: f"""import pytest

from shop.cart import total


{PY_TEST}

def test_empty():
    assert total([]) == 0
    assert isinstance(total([]), int)


def test_bad_line():
    with pytest.raises(TypeError):
        total([None])
""",
    "tests/test_tax.py": "from shop.tax import tax\n\n\ndef test_tax():\n    assert tax(10) == 2\n",
    "Makefile": "test:\n\tpytest tests\n\nlint:\n\truff check .\n",
    "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-q"\n\n[tool.coverage.report]\nfail_under = 90\n\n'
    "[tool.mypy]\nstrict = true\n",
    CI: _WORKFLOW.format("ruff check .", "pytest"),
}
PY_FIX = Edit(PY_CODE, "sum(price for", "sum(price * count for")
PY_MORE = Edit("shop/tax.py", "amount // 5", "round(amount / 5)")

JS_TEST = """  it("multiplies by the count", () => {
    expect(total([{ price: 4, count: 3 }])).toBe(12);
  });
"""
_SPEC = f"""import {{ total }} from "./cart";

describe("total", () => {{
{JS_TEST}
  it("is zero when empty", () => {{
    expect(total([])).toEqual(0);
  }});

  it("refuses nonsense", () => {{
    expect(() => total(null)).toThrow(TypeError);
  }});
}});
"""
_SUM = "export function total(lines{}) {{\n  return lines.reduce((sum, line) => sum + line.price, 0);\n}}\n"
_PACKAGE = (
    '{{\n  "name": "shop",\n  "scripts": {{\n    "test": "{}",\n    "lint": "eslint .",\n    "build": "{}"\n  }}\n}}\n'
)
JS_CODE, JS_TESTS = "src/cart.js", "src/cart.test.js"
JS = _COMMON | {
    JS_CODE: _SUM.format(""),
    JS_TESTS: _SPEC,
    "src/tax.test.js": 'import { tax } from "./tax";\n\ntest("a fifth", () => {\n  expect(tax(10)).toBe(2);\n});\n',
    "src/tax.js": "export const tax = (amount) => amount / 5;\n",
    "package.json": _PACKAGE.format("jest", "vite build"),
    "jest.config.js": 'module.exports = {\n  testEnvironment: "node",\n'
    "  coverageThreshold: { global: { lines: 90 } },\n};\n",
    CI: _WORKFLOW.format("npm run lint", "npm test"),
}
JS_FIX = Edit(JS_CODE, "sum + line.price", "sum + line.price * line.count")
JS_MORE = Edit("src/tax.js", "amount / 5", "Math.round(amount / 5)")

TS_CODE, TS_TESTS = "src/cart.ts", "src/cart.test.ts"
TS = _COMMON | {
    TS_CODE: _SUM.format(": { price: number; count: number }[]"),
    TS_TESTS: 'import { describe, expect, it } from "vitest";\n' + _SPEC,
    "src/tax.ts": "export const tax = (amount: number) => amount / 5;\n",
    "package.json": _PACKAGE.format("vitest run", "tsc"),
    "tsconfig.json": '{\n  "compilerOptions": {\n    "strict": true\n  }\n}\n',
    "vitest.config.ts": 'export default {\n  test: {\n    environment: "node",\n  },\n};\n',
}
TS_FIX = Edit(TS_CODE, "sum + line.price", "sum + line.price * line.count")
TS_MORE = Edit("src/tax.ts", "amount / 5", "Math.round(amount / 5)")

GO_CODE, GO_TESTS = "cart/cart.go", "cart/cart_test.go"
GO_TEST = """func TestTotal(t *testing.T) {
	got := Total([]Line{{4, 3}})
	if got != 12 {
		t.Fatalf("got %d", got)
	}
}
"""
GO = _COMMON | {
    "go.mod": "module shop\n\ngo 1.22\n",
    GO_CODE: "package cart\n\ntype Line struct{ Price, Count int }\n\nfunc Total(lines []Line) (sum int) {\n"
    "\tfor _, line := range lines {\n\t\tsum += line.Price\n\t}\n\treturn sum\n}\n",
    GO_TESTS: f'package cart\n\nimport "testing"\n\n{GO_TEST}\nfunc TestEmpty(t *testing.T) {{\n'
    '\tif Total(nil) != 0 {\n\t\tt.Error("not zero")\n\t}\n}\n',
    "tax/tax.go": "package tax\n\nfunc Of(amount int) int {\n\treturn amount / 5\n}\n",
    "tax/tax_test.go": 'package tax\n\nimport "testing"\n\nfunc TestOf(t *testing.T) {\n'
    '\tif Of(10) != 2 {\n\t\tt.Error("not a fifth")\n\t}\n}\n',
    "Makefile": "test:\n\tgo test ./...\n",
}
GO_FIX = Edit(GO_CODE, "sum += line.Price", "sum += line.Price * line.Count")
GO_MORE = Edit("tax/tax.go", "amount / 5", "(amount + 2) / 5")

RS_CODE, RS_TESTS = "src/lib.rs", "tests/cart.rs"
RS_TEST = "#[test]\nfn multiplies() {\n    assert_eq!(total(&[(4, 3)]), 12);\n}\n"
RS = _COMMON | {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\n',
    RS_CODE: "pub fn total(lines: &[(u32, u32)]) -> u32 {\n    lines.iter().map(|line| line.0).sum()\n}\n\n"
    "pub fn tax(amount: u32) -> u32 {\n    amount / 5\n}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n"
    "    #[test]\n    fn a_fifth() {\n        assert_eq!(tax(10), 2);\n    }\n}\n",
    RS_TESTS: f"use shop::total;\n\n{RS_TEST}\n#[test]\nfn empty() {{\n    assert_eq!(total(&[]), 0);\n}}\n",
    CI: _WORKFLOW.format("cargo clippy -- -D warnings", "cargo test"),
}
RS_FIX = Edit(RS_CODE, "|line| line.0", "|line| line.0 * line.1")
RS_MORE = Edit(RS_CODE, "amount / 5", "(amount + 2) / 5")
