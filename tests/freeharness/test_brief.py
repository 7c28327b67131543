import pytest

from harness_cockpit.models.document import Document
from harness_cockpit.models.freeharness.brief import read_brief
from support.freeharness import brief, brief_path


def read(text):
    return read_brief(Document.of(text, brief_path()))


def faults(text):
    return [(finding.code, finding.severity.value) for finding in read(text).findings]


def test_a_plain_brief():
    found = read(brief(why="Why.\nR:1.1.1: keep E3\n- **D:one-pool**: share it", depends="1.2, 1.10"))
    assert found.findings == ()
    assert (found.title, found.tasks, found.task_class, found.ceiling) == (
        "Do the work",
        ("1.1",),
        "untagged",
        25_000_000,
    )
    assert [(ruling.id, ruling.text) for ruling in found.rulings] == [
        ("R:1.1.1", "keep E3"),
        ("D:one-pool", "share it"),
    ]
    assert found.depends == ("1.2", "1.10")


def test_a_loosely_written_brief_reads_like_the_plain_one():
    loose = brief().replace("Tier: fast", "- **TIER:** `Fast`").replace("## Write scope", "## **Write Scope** (exact)")
    assert read("\ufeff" + loose.replace("- src/", "* `./src/` (new)").replace("\n", "\r\n")) == read(brief())


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"Spec": None}, "brief-header"),
        ({"Spec": "openspec/changes/checkout"}, "brief-spec"),
        ({"Tier": "strong | standard | fast"}, "brief-tier"),
        ({"Ceiling": "25M"}, "brief-ceiling"),
        ({"Ceiling": "0"}, "brief-ceiling"),
        ({"Ceiling": "2.5"}, "brief-ceiling"),
        ({"Report": "../x.review.md"}, "brief-report"),
        ({"Report": ".freeharness/sdd/checkout/../other/1.1.review.md"}, "brief-report"),
        ({"Report": brief_path()}, "brief-report"),
        ({"base": "--output=x"}, "brief-base"),
        ({"base": "<git rev-parse HEAD>"}, "brief-base"),
        ({"scope": ()}, "brief-scope"),
        ({"scope": ("<path>",)}, "brief-scope"),
        ({"scope": ("../other/",)}, "brief-scope"),
        ({"why": "line\n" * 16}, "brief-digest"),
        ({"why": "Why.\n```\nx\n```"}, "brief-digest"),
        ({"why": "R:1.1.1: a\nR:1.1.1: b"}, "brief-digest"),
    ],
)
def test_each_broken_rule_is_an_error_with_a_line(options, code):
    assert [fault for fault in faults(brief(**options)) if fault[1] == "error"] == [(code, "error")]
    assert all(finding.line for finding in read(brief(**options)).findings)


def test_a_bad_ceiling_is_not_the_default():
    assert [read(brief(Ceiling=text)).ceiling for text in ("lots", "1,500,000", "1_000", "42")] == [
        None,
        1_500_000,
        1000,
        42,
    ]


def test_headers_count_only_above_the_first_section_and_outside_fences():
    text = brief(Tier=None).replace("\n## Why", "```\nTier: fast\n```\n## Why") + "Tier: fast\n"
    assert faults(text) == [("brief-header", "error")]


def test_wrong_order_only_warns():
    assert faults(brief(Tier=None).replace("Change:", "Tier: fast\nChange:")) == [("brief-header-order", "warning")]


def test_a_batch_names_its_members():
    assert read(brief(Task="1.3, 1.4, 1.10 (batch)")).tasks == ("1.3", "1.4", "1.10")


def test_scope_entries_keep_inner_spaces_and_globs():
    entries = ("docs/my notes.md", "`src/**/*.py`, `a b.py` — not `c.py`", "**/x", "app/(auth)/[id].ts")
    assert read(brief(scope=entries)).scope == (
        "docs/my notes.md",
        "src/**/*.py",
        "a b.py",
        "**/x",
        "app/(auth)/[id].ts",
    )


@pytest.mark.parametrize(
    ("verify", "commands"),
    [
        ("- `pytest -q` gives `12 passed`\n- `mypy` and `ruff check .`", ("pytest -q", "mypy", "ruff check .")),
        ("```sh\n# build first\nmake \\\n  all\nmake test\n```", ("make all", "make test")),
        ("```console\n$ npm test\nok\n```", ("npm test",)),
        (
            "pytest tests/a.py -q\nCI=1 npm test\n./check.sh\nruff check .",
            ("pytest tests/a.py -q", "CI=1 npm test", "./check.sh", "ruff check ."),
        ),
        ("All tests must pass.\nthe suite is green\nRun these:\nnone", ()),
        ("`make a` then `./check.sh`, `run_tests`", ("make a", "./check.sh", "run_tests")),
        ("In `web/`, run `true` and check that `a.py` exports `foo`", ("true",)),
        ("```\ncd web  # the client\nnpm test\n```", ("cd web && npm test",)),
        ("<the commands that prove it>", ()),
    ],
)
def test_verify_commands(verify, commands):
    assert read(brief(verify=verify)).verify == commands


@pytest.mark.parametrize("forbidden", ["\nDo NOT touch:\n- db.py", "### Out of scope\n- db.py", "- Forbidden: `db.py`"])
def test_what_the_scope_section_forbids_is_not_in_scope(forbidden):
    assert read(brief(scope=[f"**src/a.py**\n- Modify: `not.py`\n{forbidden}"])).scope == ("src/a.py", "not.py")
