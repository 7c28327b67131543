"""Every action that edits a journal, on journals saved in other ways."""

from dataclasses import replace

import pytest

from harness_cockpit.cockpit.core.backend import all_actions
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.models.document import Document
from robustness.forms import ENCODINGS
from robustness.shop import Shop

_RULING = {"finding": "café", "decision": "naïve", "cost": "little"}
# The action, its item and its values.
_DECISIONS = (
    ("evaluate", "checkout/1.2", {"verdict": "return", "reason": "café"}),
    ("round", "checkout/1.2", {"addressed": "1", "open": "0"}),
    ("rule", "checkout/2.4", _RULING | {"outcome": "too-big"}),
    ("recover", "checkout/1.2", {"force": "yes"}),
    ("accept-phase", "search-v2", {"phase": "p03", "override": "café"}),
    ("anchor", "search-v2", {"phase": "p03", "anchor": "head", "commit": "HEAD"}),
    ("revise", "search-v2", {"corrects": "p01", "name": "café", "intent": "a", "evidence": "b"}),
    ("fix-markers", "search-v2", {}),
    ("promote", "search-v2", {"to": "quick"}),
    ("rule", "vouchers/3", _RULING),
    ("loop answer", "auto", {"aligned": "no", "change": "café"}),
)


def _plan(backend, items, name, named, values):
    item = next(item for item in items if item.key.id == named)
    action = next(each for each in all_actions(harnesses()) if each.name == name and each.concerns(item))
    return item, backend.plan(action, replace(backend.begin(action, item), values=values))


def _planned(shop, form):
    """Each journal gains an accent, without which Windows-1252 could not be told from UTF-8."""
    texts = {path: f"{text}\nCafé.\n" for path, text in shop.texts.items() if path.endswith(".md")}
    journal = ".oat/projects/shared/search-v2/implementation.md"
    texts[journal] = texts[journal].replace("**Status:**", "Status:", 1)
    report = ".freeharness/sdd/checkout/1.2.review.md"
    texts[report] = texts[report].replace("tests/test_cart.py", "tests/cart.py", 1)
    with shop.saved({path: form(text) for path, text in texts.items() if not path.startswith((".harness", "docs"))}):
        backend = shop.backend()
        items, edits = backend.read_board().items, []
        for name, named, values in _DECISIONS:
            _, plan = _plan(backend, items, name, named, values)
            own = [edit for edit in plan.edits if edit.before and edit.after]
            assert own, name
            edits += own
        return edits


@pytest.mark.parametrize("name", ["crlf", "bom", "utf-16", "utf-16-be-bare", "windows-1252"])
def test_a_write_keeps_the_encoding_and_the_line_ends(shop, name):
    for edit in _planned(shop, ENCODINGS[name]):
        before, after = (Document.decode(edit.path, raw) for raw in (edit.before, edit.after))
        assert after.text != before.text, edit.path
        assert (after.encoding, after.bom) == (before.encoding, before.bom), edit.path
        assert after.saved == after.text.replace("\n", before.newline), edit.path


def test_so_does_an_action_that_follows_another(tmp_path):
    shop, form = Shop(tmp_path.resolve() / "shop"), ENCODINGS["utf-16"]
    report, plan_file = ".freeharness/sdd/checkout/1.2.review.md", "Harness/tasks/auto/PLAN.md"
    paths = (report, "openspec/changes/checkout/tasks.md", plan_file)
    for path in paths:
        (shop.root / path).write_bytes(form(shop.texts[path]))
    backend = shop.backend()

    def carry_out(name, named, **values):
        item, plan = _plan(backend, backend.read_board().items, name, named, values)
        backend.carry_out(item.key, name, plan)

    carry_out("evaluate", "checkout/1.2", verdict="accept", reason="café", override="seen")
    (shop.root / report).write_bytes(form(shop.texts[report]))
    carry_out("restore", "checkout/1.2")
    carry_out("rule", "checkout/1.2", outcome="too-big", **_RULING)
    carry_out("close", "checkout/1.2")
    carry_out("loop stop", "auto")
    carry_out("loop resume", "auto", direction="café")
    for path in paths:
        raw = (shop.root / path).read_bytes()
        assert form(Document.decode(path, raw).text) == raw != form(shop.texts[path]), path
