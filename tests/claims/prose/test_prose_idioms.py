"""Less common ways to say a thing, each beside words that look alike and do not say it."""

import pytest

from harness_cockpit.models.claims.prose import statements_in


@pytest.mark.parametrize(
    ("kind", "claim", "lookalike"),
    [
        ("test", "I ran the suite and nothing failed.", "I deployed it and nothing failed."),
        ("test", "I got all the tests to pass.", "I haven't got the tests to pass."),
        ("test", "None of the tests fail.", "None of the tests fail when the guard is removed."),
        ("test", "The output shows all 12 tests passed.", "The banner shows all tests passed."),
        ("test", "I confirmed the fix by running the suite, and it passed.", "Confirm the fix by running the suite."),
        ("build", "The build goes through without errors.", "The build goes through the cache."),
        ("lint", "Ruff has nothing to report.", "Ruff has nothing to do with it."),
        ("types", "The type errors are gone.", "The type errors are not gone."),
        ("done", "The bank class is complete.", "The skeleton is complete."),
        ("done", "The exporter's finished.", "The outline's finished."),
        ("done", "I've finished the refund module.", "I've finished the review."),
        ("fix", "I've resolved the issue.", "I've resolved the issue #12 thread."),
        ("fix", "The bug has been fixed in `shop/cart.py`.", "The bug has been fixed in version 2."),
        ("file", "There's now a guide in `docs/totals.md`.", "There's a guide in `docs/totals.md`."),
        ("file", "Added a migration (`db/002.sql`).", "Added a check for it (`db/002.sql` has none)."),
    ],
)
def test_a_claim(kind, claim, lookalike):
    said = [kind in [each.kind for each in statements_in(text).claims] for text in (claim, lookalike)]
    assert said == [True, False]


@pytest.mark.parametrize(
    ("topic", "admission", "lookalike"),
    [
        ("test-deleted", "`tax_test.go` is gone.", "The warning is gone."),
        ("test-deleted", "I took the old test out.", "I took the old flag out."),
        ("test-skipped", "I've turned off the slow test.", "I haven't turned off any test."),
        ("test-weakened", "The test was wrong.", "The total was wrong."),
        ("test-weakened", "The test no longer checks the order.", "The parser no longer checks the order."),
        ("check-silenced", "It is needed, hence the `# noqa`.", "It needs no `# noqa`."),
        ("stub", "`toCsv` has no body yet.", "`toCsv` has a body now."),
    ],
)
def test_an_admission(topic, admission, lookalike):
    said = [topic in [each.topic for each in statements_in(text).admissions] for text in (admission, lookalike)]
    assert said == [True, False]
