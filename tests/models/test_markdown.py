import pytest
from hypothesis import given, strategies as st
from markdown_it import MarkdownIt

from harness_cockpit.models.markdown import Line, Markdown, field, table

LINES = st.lists(
    st.sampled_from(
        [
            *("```", "````", "~~~", "~~~~", "```json", "~~~ a`b", "``` a`b", "   ```", "    ```", "\t```", "``` "),
            *("# one", "## two", "   ### three", "    # indented", "#none", "####### seven", "text", ""),
        ]
    ),
    max_size=30,
)


@given(LINES)
def test_headings_and_fences_agree_with_a_commonmark_parser(lines):
    text = "".join(f"{line}\n" for line in lines)
    tokens, page = MarkdownIt().parse(text), Markdown(text)
    assert [h.line for h in page.headings] == [t.map[0] + 1 for t in tokens if t.type == "heading_open"]
    assert [fence.start for fence in page.fences] == [t.map[0] + 1 for t in tokens if t.type == "fence"]


@given(st.text(alphabet="`~#-| \tab\n:*", max_size=200), st.booleans())
def test_every_line_is_prose_or_code_and_keeps_its_number(text, nested):
    page = Markdown(text, loose=nested)
    code = [number for fence in page.fences for number in range(fence.start, (fence.end or page.end - 1) + 1)]
    assert sorted(code + [line.number for line in page.prose]) == list(range(1, page.end))
    assert all(text.split("\n")[line.number - 1] == line.text for line in page.prose)


def test_a_heading_in_a_tilde_fence_is_no_heading():
    page = Markdown("## Task 1: a\n~~~\n## Task 2: sample\n~~~\nmust log\n")
    [section] = page.sections()
    assert [line.text for line in page.body(section)] == ["must log"]


def test_a_section_runs_to_the_next_heading_of_its_level():
    page = Markdown("## a\n### b\nx\n## c\n")
    assert [(section.heading.title, section.end) for section in page.sections()] == [("a", 4), ("b", 4), ("c", 5)]


def test_a_comment_in_frontmatter_is_no_heading():
    page = Markdown("---\n# note\na: 1\n---\n# Title\n", frontmatter=True)
    assert ([h.title for h in page.headings], page.frontmatter) == (["Title"], "# note\na: 1")


@pytest.mark.parametrize(
    "text", ["Tier: fast", "**Tier:** fast", "- **TIER**: fast", "**Tier: fast**", "1. `tier`: fast", "Tier : fast  "]
)
def test_a_field_is_read_however_it_is_dressed(text):
    assert field(Line(3, text)) == (3, "tier", "fast")


@pytest.mark.parametrize("text", ["> Tier: fast", "The banner shows `**Count:** 7` in red.", "https://example.invalid"])
def test_a_quoted_field_is_no_field(text):
    assert field(Line(1, text)) is None


def test_a_table_loses_its_rule_and_keeps_escaped_pipes():
    rows = table(Markdown("| a | b |\n|---|:-:|\n| x \\| y | - |\n").prose)
    assert rows == [(1, ("a", "b")), (3, ("x | y", "-"))]
