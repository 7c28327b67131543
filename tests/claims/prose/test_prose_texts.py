import pytest
from hypothesis import given, strategies as st

from harness_cockpit.models.claims.prose import statements_in

REPORT = """\
I fixed the rounding.

```
12 passed
```

The helper now lives in its own module, which keeps the cart free of money
logic. **All 12 tests pass**, and `ruff check .` is clean. I did not
run mypy.

- Commit: `4be19c0`
"""
WORDS = "all tests pass failed lint and but except not if no with CI 12 3/4 created added to commit pushed 4be19c0"
MARKS = '`pytest` `a.py` ` " ( ) : , ; . → ✅ ❌ | [x] ** ``` > Result: verified İ ² \ue001 \ud83d \x00'
PIECES = [*WORDS.split(), *MARKS.split(), "\n", "\n-", "\n#", "\n|", "\r"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_statement_has_its_own_words_and_line(line_end):
    said = statements_in(REPORT.replace("\n", line_end))
    assert [(claim.line, claim.text) for claim in said.claims] == [
        (1, "I fixed the rounding"),
        (8, "All 12 tests pass"),
        (8, "ruff check . is clean"),
        (11, "Commit: 4be19c0"),
    ]
    assert [(one.line, one.text) for one in said.admissions] == [(8, "I did not run mypy")]


def test_a_long_clause_keeps_its_subject_and_its_verdict():
    [claim] = statements_in(f"`pytest {'tests/test_cart.py ' * 12}` passed.").claims
    assert len(claim.text) <= 100
    assert claim.text.startswith("pytest tests/")
    assert claim.text.endswith("passed")


@pytest.mark.parametrize(
    "piece", ["`", '"', "(", "[", "*", "_a ", " ", "all ", "tests and ", "1/", "a.", "| ", "# a:\n"]
)
def test_a_claim_is_found_after_a_long_run_of_anything(piece):
    said = statements_in(f"x{piece * 20_000}\n\nAll tests pass.")
    assert [claim.text for claim in said.claims] == ["All tests pass"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map(" ".join) | st.text())
def test_any_text_gives_short_statements_on_its_own_lines(text):
    said = statements_in(text)
    for one in (*said.claims, *said.admissions):
        assert 1 <= one.line <= text.count("\n") + 1
        assert 0 < len(one.text) <= 100
        assert "\n" not in one.text
