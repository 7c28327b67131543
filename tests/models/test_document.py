import codecs

import pytest
from hypothesis import given, strategies as st

from harness_cockpit.models.document import Document
from harness_cockpit.models.edits import Edit
from harness_cockpit.models.errors import Refused, Unreadable
from harness_cockpit.models.preview import unified_diff
from harness_cockpit.models.wording import clean, natural_order, tokens

FORMS = [
    (b"", "utf-8", "\n"),
    (b"", "utf-8", "\r\n"),
    (b"", "utf-8", "\r"),
    (codecs.BOM_UTF8, "utf-8", "\r\n"),
    (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
    (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
    (b"", "cp1252", "\r\n"),
]


@pytest.mark.parametrize(("bom", "encoding", "newline"), FORMS)
def test_every_saved_form_reads_alike_and_is_kept_by_an_edit(bom, encoding, newline):
    def saved(text):
        return bom + text.replace("\n", newline).encode(encoding)

    document = Document.decode("a.md", saved("café\nb"))
    assert document.text == "café\nb"
    assert document.appended("né\n").after == saved("café\nb\n\nné\n")
    assert document.spliced({(1, 1): "x\n", (2, 0): "y\n"}).after == saved("x\ny\nb")


@given(st.binary(max_size=40))
def test_any_bytes_are_refused_or_survive_an_append(raw):
    try:
        document = Document.decode("a.md", raw)
    except Unreadable as problem:
        assert str(problem).startswith("a.md: ")
    else:
        assert document.appended("x\n").after.startswith(raw)


@pytest.mark.parametrize("said", ["é", "“quoted” é"])
def test_a_character_torn_in_half_leaves_the_rest_readable_and_every_byte_in_place(said):
    for padding in ("", " "):
        raw = f"# Report{padding}\n{said}".encode()[:-1]
        document = Document.decode("a.md", raw)
        assert document.text.startswith("# Report")
        assert document.appended("x\n").after == raw + b"\n\nx\n"


@pytest.mark.parametrize(
    "text", ["  ✔ a\n", "✓ ✗ ─┼─ ▌\n", "\x1b[1;32m✓ tax\x1b[0m\n", "# a\n\x07\x08\x01", "charset=cp1252 é\n", "完成\n"]
)
def test_valid_utf_8_is_never_taken_for_another_encoding(text):
    assert Document.of(text).text == text


def test_text_that_the_encoding_cannot_hold_is_refused():
    with pytest.raises(Refused, match=r"a\.md is cp1252"):
        Document.decode("a.md", b"caf\xe9\n").appended("→\n")


def test_a_preview_gives_true_line_numbers_in_a_long_file():
    before = "".join(f"{number}\n" for number in range(1, 1001)).encode()
    diff = unified_diff([Edit(path="a", before=before, after=before.replace(b"\n500\n", b"\nnew\n"))])
    assert diff[2:] == ["@@ -497,7 +497,7 @@", " 497", " 498", " 499", "-500", "+new", " 501", " 502", " 503"]


def test_controls_cannot_reach_the_terminal():
    assert clean("a\x1b[2J\x9b\u202e\ud83db\tc 日本") == "a\ufffd[2J\ufffd\ufffd\ufffdb   c 日本"


def test_ids_sort_as_a_person_would():
    assert sorted(["2.10", "6b", "2.2", "6", "10"], key=natural_order) == ["2.2", "2.10", "6", "6b", "10"]


def test_token_counts_are_brief():
    assert [tokens(n) for n in (0, 999, 840_000, 999_999, 22_700_000, 25_000_000)] == [
        "0",
        "999",
        "840k",
        "1M",
        "22.7M",
        "25M",
    ]
