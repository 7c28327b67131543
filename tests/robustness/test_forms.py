"""A journal saved or typed in another way gives the clean file's board, or a finding that names the cause."""

import unicodedata

import pytest

from harness_cockpit.models.changes import Change
from harness_cockpit.models.document import Document
from harness_cockpit.models.errors import Unreadable
from harness_cockpit.models.freeharness.guard import guard, guard_on_board
from harness_cockpit.models.oat.plan import parse_plan
from harness_cockpit.models.oat.state import parse_state
from harness_cockpit.models.scopes import allows, shared_path
from harness_cockpit.models.wf_loop.steering import parse_directions
from robustness.forms import DRESS, ENCODINGS, SPACING, outside_code
from robustness.shop import rows

# OAT itself is strict, so its projects are read as meant and then say what OAT will miss.
_OAT_MAY_SAY = ("crlf", "bom", "utf-16", "oat-misreads", "brief-")
# To the guard these are code, so they would be changed files of the tasks in flight.
_CODE = (".harness/agents", ".harness/project", "docs")
_GENERATED = (".claude", ".codex", ".agents")


@pytest.fixture(scope="module")
def clean(shop):
    return rows(shop.backend().read_board())


def _expect(shop, clean, files):
    with shop.saved({path: raw for path, raw in files.items() if not path.startswith(_CODE)}):
        board = shop.backend().read_board()
    found = rows(board)
    assert found.keys() == clean.keys()
    for key, row in found.items():
        if key[0] == "oat" and "invalid-frontmatter" in row["findings"]:
            assert "must start on line 1" in str(next(item.findings for item in board.items if item.key[1:] == key))
            continue
        if (
            key[0] == "oat"
            and (own := [c for c in row["findings"] if not c.startswith(_OAT_MAY_SAY)]) != row["findings"]
        ):
            row |= {"findings": own, "need": clean[key]["need"]}
        assert row == clean[key], key


@pytest.mark.parametrize("name", ENCODINGS)
def test_encodings_and_line_ends(shop, clean, name):
    _expect(shop, clean, {path: ENCODINGS[name](text) for path, text in shop.texts.items()})


@pytest.mark.parametrize("name", SPACING)
def test_spacing(shop, clean, name):
    typed = {path: text for path, text in shop.texts.items() if not path.startswith(_GENERATED)}
    _expect(shop, clean, {path: SPACING[name](text).encode() for path, text in typed.items()})


@pytest.mark.parametrize("name", DRESS)
def test_case_bold_bullets_and_titles(shop, clean, name):
    dress = DRESS[name] if name == "title-on-top" else lambda text: outside_code(DRESS[name], text)
    pages = {path: text for path, text in shop.texts.items() if path.endswith(".md") and not path.startswith(".claude")}
    _expect(shop, clean, {path: dress(text).encode() for path, text in pages.items()})


@pytest.mark.parametrize("name", ENCODINGS)
def test_the_text_is_the_same_in_every_encoding(shop, name):
    for text in ("# Café – “naïve”\nÆ\n", *(text for path, text in shop.texts.items() if path.startswith(_CODE))):
        assert Document.decode("a", ENCODINGS[name](text)).text == text


@pytest.mark.parametrize("raw", [b"\0" * 8, bytes(range(256)), b"text\0more", b"\x7fELF\2\1\1\0\0\0"])
def test_binary_is_not_taken_for_utf_16(raw):
    with pytest.raises(Unreadable, match="not a text file"):
        Document.decode("a", raw)


@pytest.mark.parametrize(("top", "cause"), [("\n\n", "blank lines"), ("# State\n\n", "title")])
def test_frontmatter_that_starts_late_is_named(top, cause):
    (finding,) = parse_state(Document.of(f"{top}---\noat_phase: plan\n---\n")).findings
    assert finding.line == 3
    assert f"take away the {cause}" in finding.message


def test_a_no_break_space_in_frontmatter_is_named():
    (finding,) = parse_state(Document.of("---\noat_workflow_mode:\xa0brief\noat_phase: plan\n---\n")).findings
    assert "no-break space" in finding.message


def test_rules_under_a_title_are_no_frontmatter():
    assert not parse_plan(Document.of("# Plan\n\n---\n\nGoal: ship it\n\n---\n")).findings


def test_oat_is_said_to_miss_utf_16_and_a_label_in_other_dress():
    plan = parse_plan(Document.decode("a", "## Phase p01: a\n- intent: b\n**Exit evidence:** c\n".encode("utf-16-le")))
    assert [finding.code for finding in plan.findings] == ["utf-16"]
    assert [finding.message for finding in plan.grammar] == [
        "p01 has no **Intent:** line with text; line 2 must start exactly so"
    ]


def test_a_checkpoint_answer_in_other_dress():
    assert parse_directions(Document.of("## **CHECKPOINT ANSWER After Cycle 5**\n")).answered_after == 5


@pytest.mark.parametrize(("typed", "on_disk"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_an_accent_is_the_same_however_it_is_composed(typed, on_disk):
    claimed, changed = (unicodedata.normalize(form, "café/é.py") for form in (typed, on_disk))
    scope = [claimed.partition("/")[0] + "/*.py"]
    assert allows(scope, changed)
    assert shared_path(scope, [changed])
    assert guard([claimed], [changed], scope) == []
    change = Change.model_construct(path=changed, digest="1")
    assert guard_on_board([claimed], [change], scope, [], {changed: "1"}, []).charged == (change,)
