from textwrap import dedent

import pytest
from hypothesis import given, strategies as st

from harness_cockpit.models.document import Document
from harness_cockpit.models.evals.cases import parse_cases
from harness_cockpit.models.evals.javascript import javascript_pattern
from harness_cockpit.models.evals.soundness import check
from harness_cockpit.models.patterns import BadPattern, search

HEAD = "cases:\n  - id: one\n    input: Do it.\n    graders:\n"


def found_in(text):
    return [(each.code, each.line) for each in check(parse_cases(Document.of(dedent(text), "cases.yaml")))]


# Each answer is also node's.
@pytest.mark.parametrize(
    ("pattern", "flags", "text", "matches"),
    [
        (r"\bcafé\b", "", "a café here", False),
        (r"\bcaf\b", "", "a café here", True),
        (r"\w", "i", "é\u212aſ", False),
        (r"\d", "", "٣", False),
        ("NÃO", "i", "não", True),
        ("[à-ü]", "i", "É", True),
        ("[^é]", "i", "É", False),
        ("k", "i", "\u212a", False),
        ("é", "", "É", False),
        (r"a\sb", "", "a\xa0b", True),
        (r"[^\S]", "", "\u2003", True),
        ("done$", "", "done\n", False),
        ("^done$", "m", "x\rdone\n", True),
        ("a.b", "", "a\rb", False),
        ("a.b", "s", "a\nb", True),
        (r"(?<word>\w+) \k<word>", "", "so so", True),
        (r"^(a)?\1b", "", "b", True),
        ("a[^]b", "", "a\nb", True),
        ("a[]", "", "a", False),
        ("^a{,2}$", "", "a{,2}", True),
        ("cat{e}", "", "cut", False),
        (r"\A", "", "b", False),
        (r"^[\w-.]+$", "", "a-b.c", True),
    ],
)
def test_a_pattern_means_what_it_does_in_javascript(pattern, flags, text, matches):
    assert bool(search(javascript_pattern(pattern, flags), text)) is matches


@pytest.mark.parametrize("pattern", ["(?i)a", "(?P<n>a)", "a++", "[a", "(a", "a\\", "[z-a]", "*", "(a{999}){999}"])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(BadPattern):
        javascript_pattern(pattern)


@pytest.mark.parametrize(
    ("grader", "code"),
    [
        ("{type: regexp, expected: a}", "unknown-grader"),
        ("{type: regex, expected: a, not_expect: b}", "unknown-key"),
        ("{type: tool_used, expected: Bash, flags: i}", "unknown-key"),
        ("{type: regex}", "empty-grader"),
        ("{type: regex, expected: []}", "empty-grader"),
        ("{type: llm, rubric: ' '}", "empty-grader"),
        ("{type: regex, expected: [a, '']}", "schema"),
        ("{type: regex, expected: '(a'}", "bad-pattern"),
        ("{type: regex, expected: a, flags: x}", "bad-pattern"),
        ("{type: tool_used, not_expected: ':rm'}", "schema"),
        ("{type: file_exists, path: a/../../b}", "bad-path"),
        ("{type: file_exists, path: /etc}", "bad-path"),
        ("{expected: a}", "schema"),
        ("regex", "schema"),
        ("{type: regex, not_expected: 'Bash:rm'}", "pattern-for-tool"),
        (r"{type: regex, not_expected: '\b(oui|voilà)\b'}", "ascii-boundary"),
    ],
)
def test_a_faulty_grader_is_named_at_its_line(grader, code):
    assert found_in(f"{HEAD}      - {grader}\n") == [(code, 5)]


def test_faults_of_the_file():
    case = HEAD.removeprefix("cases:\n") + "      - {type: regex, expected: a}\n"
    assert found_in(f"cases:\n{case}") == []
    assert found_in(f"cases:\n{case}{case}") == [("repeated-id", 6)]
    assert found_in(f"cases:\n{case}    ablation: maybe\n    expected_skill: x\n") == [("schema", 6)]
    assert found_in("") == found_in("cases: []") == [("schema", 1)]
    assert found_in('cases:\n  - id: "one\n') == [("bad-yaml", 2)]
    assert found_in(HEAD) == [("schema", 4)]


def test_fixtures_are_held_against_the_regex_graders():
    graders = "      - {type: regex, expected: done, not_expected: maybe, flags: i}\n    fixtures:\n"
    assert found_in(f"{HEAD}{graders}      pass_example: DONE\n      fail_examples: [MAYBE done, no]\n") == []
    wrong = "      pass_example: maybe done\n      fail_examples:\n        - no\n        - done\n"
    assert found_in(HEAD + graders + wrong) == [("fixture", 7), ("fixture", 10)]
    assert found_in(f"{HEAD}      - {{type: llm, rubric: Good.}}\n    fixtures: {{pass_example: a}}\n") == [
        ("fixture", 6)
    ]


def test_a_pattern_that_runs_out_of_time_does_not_count_as_failing_its_fail_example():
    text = f"{HEAD}      - {{type: regex, expected: '^(a|aa)+$'}}\n    fixtures: {{fail_examples: {'a' * 80}!}}\n"
    assert found_in(text) == [("bad-pattern", 5)]


@given(st.lists(st.sampled_from([*"[]()^$|*+?{},-\\é0189kcxu<>:=!bS", "\\b", "(?"])).map("".join), st.text("ims"))
def test_no_pattern_raises(pattern, flags):
    found = found_in(f"{HEAD}      - {{type: regex, expected: '{pattern}', flags: '{flags}'}}\n")
    assert {line for _, line in found} <= {5}


@given(st.lists(st.sampled_from(["cases: ", "id: ", "graders: ", "fixtures: ", "type: ", "llm", *"[]{},\n -~"])))
def test_no_file_raises(parts):
    assert found_in("".join(parts))
