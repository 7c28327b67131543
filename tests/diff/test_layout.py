from hypothesis import given, settings, strategies as st

from harness_cockpit.cockpit.workspace.diffs import Side, diff_files
from harness_cockpit.models.board import Tone
from harness_cockpit.models.diff.change_set import MarkedFile
from harness_cockpit.models.diff.layout import rows_of
from harness_cockpit.models.diff.patch import changed_words
from harness_cockpit.widgets.diff.syntax import Coloured

TEXT = st.lists(st.sampled_from(["a", "b", "", "+a", "-- b", "@@ -1 +1 @@", "\\ x", "é\x0c"]), max_size=25).map(
    "\n".join
)


@settings(max_examples=40)
@given(TEXT, TEXT)
def test_every_line_of_a_diff_is_the_line_of_that_number_and_both_layouts_show_them_all(old, new):
    [diff] = diff_files(
        [MarkedFile(path="f", change=None, mark="", tone=Tone.GOOD)], {"f": Side(old)}, {"f": Side(new)}
    )
    lines = [line for hunk in diff.hunks for line in hunk.lines]
    assert bool(lines) == (old != new)
    assert all(old.split("\n")[line.old - 1] == line.text for line in lines if line.old)
    assert all(new.split("\n")[line.new - 1] == line.text for line in lines if line.new)
    unified = [row.line for row in rows_of(diff, (), split=False, folded=False) if row.line]
    split = [line for row in rows_of(diff, (), split=True, folded=False) for line in (row.line, row.partner) if line]
    assert set(unified) == set(split) == set(lines) and len(unified) == len(split) == len(lines)


def test_changed_words_are_marked_only_where_the_lines_are_alike():
    assert changed_words("return net * 19 // 100", "return net * 20 // 100") == ([(13, 15)], [(13, 15)])
    assert changed_words("import os", "total = price * quantity") == ([], [])


def test_colours_follow_a_string_across_lines_and_never_alter_the_text():
    lines = ['"""A docstring', "def not_code():", '"""', "def f():\treturn 1", *["x = 1"] * 500, "\ufeffodd"]
    coloured = Coloured("a.py", "\n".join(lines))
    assert [coloured.line(number).plain for number in (2, 4, 505)] == [
        "def not_code():",
        "def f():    return 1",
        "\ufeffodd",
    ]
    assert [coloured.line(number).spans[0].style for number in (2, 4)] == ["$code", "$keyword"]
