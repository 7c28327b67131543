import re
from itertools import product

import pytest
from hypothesis import given, settings, strategies as st

from harness_cockpit.models.freeharness.scope import additions, shared_path
from harness_cockpit.models.scopes import matches

SEGMENT = st.sampled_from(["a", "b", "ab", "*", "**", "a*", "*b", "*a*", ".a"])
PATTERN = st.builds(
    lambda parts, end: "/".join(parts) + end, st.lists(SEGMENT, min_size=1, max_size=3), st.sampled_from(["", "", "/"])
)
NAMES = ["a", "b", "ab", "ba", ".a"]
PATHS = ["/".join(parts) for depth in (1, 2, 3, 4) for parts in product(NAMES, repeat=depth)]


def as_regex(pattern):
    pattern += "**" if pattern.endswith("/") else ""
    meaning = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}
    return re.compile("".join(meaning.get(part) or re.escape(part) for part in re.findall(r"\*\*/|\*\*|.", pattern)))


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("src/a.py", "src/a.py", True),
        ("src", "src/a.py", False),
        ("src/", "src/x/a.py", True),
        ("src/", "src2/a.py", False),
        ("src/*.py", "src/x/a.py", False),
        ("src/*", "src/.env", True),
        ("a/**/b", "a/b", True),
        ("a/**/b", "a/xb", False),
        ("**/*.py", "a.py", True),
        ("app/[id]/x.ts", "app/[id]/x.ts", True),
        ("app/[id]/*.ts", "app/i/x.ts", False),
        ("a?.py", "ab.py", False),
        ("*a" * 40 + "*b", "a" * 200, False),
    ],
)
def test_what_a_pattern_allows(pattern, path, expected):
    assert matches(pattern, path) is expected


@given(PATTERN, st.sampled_from(PATHS))
def test_matching_agrees_with_a_regular_expression(pattern, path):
    assert matches(pattern, path) == bool(as_regex(pattern).fullmatch(path))


@settings(max_examples=300)
@given(PATTERN, PATTERN)
def test_a_shared_path_is_allowed_by_both_and_is_found_whenever_there_is_one(first, second):
    one, other, found = as_regex(first), as_regex(second), shared_path([first], [second])
    if found is None:
        assert not [path for path in PATHS if one.fullmatch(path) and other.fullmatch(path)]
    else:
        assert one.fullmatch(found) and other.fullmatch(found)
        assert not {"", ".", ".."} & set(found.split("/"))


def test_overlap_names_a_path_that_need_not_exist():
    assert shared_path(["src/*.py"], ["src/a*"]) == "src/a.py"
    assert shared_path(["src/*.py"], ["src/*.ts", "tests/"]) is None
    assert shared_path([".freeharness/"], [".freeharness/sdd/x"]) is None


def test_only_entries_that_allow_more_are_additions():
    assert additions(["src/", "a/*.py"], ["src/x/*.py", "a/b.py", "a/**", "db.py"]) == ["a/**", "db.py"]
