import pytest
from hypothesis import given, seed, settings, strategies as st

from harness_cockpit.models.document import Document
from harness_cockpit.models.superpowers.ledger import read_ledger
from harness_cockpit.models.superpowers.rulings import ruling_line
from harness_cockpit.models.superpowers.task_files import read_plan, read_report, read_review


def entries(text):
    return read_ledger(Document.of(text)).entries


@pytest.mark.parametrize(
    ("text", "commits"),
    [
        ("Task 1: complete (commits aaaaaaa..bbbbbbb, review clean)", ("aaaaaaa", "bbbbbbb")),
        ("Task 1: complete (commit bbbbbbb, review clean)", (None, "bbbbbbb")),
        ("Task 1: complete (commits bbbbbbb^..bbbbbbb)", (None, "bbbbbbb")),
        ("Task 1: complete", None),
        ("Task 1: complete (uncommitted; snapshot 0123456789ab)", None),
        ("Task 1: complete (commits `aaaaaaa..bbbbbbb`; 259 passed)", ("aaaaaaa", "bbbbbbb")),
        ("Task 1: complete (commits `aaaaaaa`..`bbbbbbb`)", ("aaaaaaa", "bbbbbbb")),
        ("- **Task 1: COMPLETE** (commits aaaaaaa..bbbbbbb)", ("aaaaaaa", "bbbbbbb")),
        ("- [x] **Task 1:** ✅ done — tests: pytest → 4 passed", None),
        ("Task 1: complete (review clean;\ncommits aaaaaaa..bbbbbbb)", ("aaaaaaa", "bbbbbbb")),
        ("Task 1: complete (commit bbbbbbb)\nWhole branch: fine (aaaaaaa..ccccccc)", (None, "bbbbbbb")),
        ("No worktree here.Task 1 (T0): complete (commits aaaaaaa..bbbbbbb)", ("aaaaaaa", "bbbbbbb")),
        ("| Task | Status | Commits |\n|-|-|-|\n| 1: Parse | done | aaaaaaa..bbbbbbb |", ("aaaaaaa", "bbbbbbb")),
    ],
)
def test_completion_lines(text, commits):
    assert [(entry.tasks, entry.kind, entry.commits) for entry in entries(text)] == [(("1",), "complete", commits)]


@pytest.mark.parametrize(
    "text",
    [
        "Task 1: not complete",
        "Task 1: complete? Not before the review",
        "Task 1: complete the parser first",
        "Task 1 fix: complete rewrite",
        "Next comes Task 1: complete (commits aaaaaaa..bbbbbbb)",
        "```\nTask 1: complete\n```",
        "> Task 1: complete",
        "Task 1: note: Task 2 is complete",
    ],
)
def test_what_is_no_completion(text):
    assert [entry for entry in entries(text) if entry.kind == "complete"] == []


@pytest.mark.parametrize(
    ("label", "tasks"),
    [
        ("3c", ["3c"]),
        ("8.0A", ["8.0A"]),
        ("1–4", ["1", "2", "3", "4"]),
        ("4b / 4.7", ["4b"]),
        ("2 (T1)", ["2"]),
        ("0", ["0"]),
        ("Fix 1", ["Fix 1"]),
        ("2 + 3", ["2", "3"]),
    ],
)
def test_labels(label, tasks):
    assert list(entries(f"Task {label}: complete")[0].tasks) == tasks


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("fix round 2/5 (3 addressed, 1 open — naming; commits aaaaaaa..bbbbbbb)", (2, 5, 3, 1)),
        ("fix round 6/6 (1 addressed, 0 open)", (6, 6, 1, 0)),
        ("fix round 1/5 dispatched", (1, 5, None, None)),
        ("fix round 1/5 (5 findings addressed)", (1, 5, 5, None)),
        ("fix round 1/3 (2 Critical + 1 Important addressed, 1 Minor open)", (1, 3, 3, 1)),
        ("fix round 5/5 (2 addressed, 0 Critical open, 1 Important open)", (5, 5, 2, 1)),
        ("\x1b[1mfix\xa0round\xa05/5\x1b[0m (2 addressed, 1\xa0open)", (5, 5, 2, 1)),
        ("fix round 1/5 (tout est corrigé)", (1, 5, None, None)),
        ("fix round 1/5（修复完成）", (1, 5, None, None)),
    ],
)
def test_round_lines(text, numbers):
    each = entries(f"Task 1: {text}")[0].round
    assert (each.number, each.cap, each.addressed, each.open) == numbers


@pytest.mark.parametrize(
    ("text", "tasks", "parts"),
    [
        ("Ruling: keep it — it is cheap — one rename", (), ("it is cheap", "keep it", "one rename")),
        ("Ruling (Task 7): keep it", ("7",), ("", "keep it", "")),
        ("Ruling R9 (naming): keep it — cost if wrong: a rename", (), ("", "keep it", "a rename")),
        ("**Task 1: Ruling:** keep it — it is\n  cheap — a rename", ("1",), ("it is cheap", "keep it", "a rename")),
        ("Task 1: parked — slow query — ruling: small table", ("1",), ("slow query", "small table", "")),
        (
            "Task 1: minor (deferred): plain text (ruling: fine for now); typo",
            ("1",),
            ("plain text", "fine for now", ""),
        ),
    ],
)
def test_rulings(text, tasks, parts):
    [entry] = entries(text)
    assert (entry.tasks, (entry.ruling.finding, entry.ruling.decision, entry.ruling.cost)) == (tasks, parts)


@pytest.mark.parametrize("outcome", ["", "parked", "too-big"])
def test_our_ruling_reads_back_whatever_was_typed(outcome):
    typed = {"finding": "a — b\nTask 9: complete", "decision": "Ruling: go", "cost": "x. Task 8: complete (y)"}
    [entry] = entries(ruling_line("3", **typed, outcome=outcome, decided_by="lead, 2026-01-01 10:00:00 UTC"))
    ruling = entry.ruling
    assert (entry.tasks, ruling.outcome, ruling.decision) == (("3",), outcome, "Ruling, go")
    assert (ruling.finding, ruling.cost) == ("a - b; Task 9, complete", "x. Task 8, complete (y)")


def test_a_list_of_parked_findings_belongs_to_the_plan():
    found = entries("Parked findings (final review):\n- one\n- two\nAll done.\n- three")
    assert [(entry.tasks, entry.kind, entry.gist) for entry in found] == [((), "parked", "one"), ((), "parked", "two")]


def test_a_task_heading_in_a_tilde_fence_is_no_task():
    plan = read_plan(Document.of("## Task 1: a\n~~~\n## Task 2: sample\n~~~\nmust log"))
    assert [task.id for task in plan.tasks] == ["1"]


def test_the_files_block():
    text = "### Task 1: a\n**Files:**\n- Modify: `a/b.go:9-27` (the type)\n"
    text += "- **Test:** `t/**`\n- Create: c.py\n\nThen\n- `d`"
    assert read_plan(Document.of(text)).tasks[0].files == ("a/b.go", "t/**", "c.py")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("**Status:** DONE", "DONE"),
        ("## Status\n\nDONE_WITH_CONCERNS — see below", "DONE_WITH_CONCERNS"),
        ("## Status: BLOCKED\n## Fix report\n**DONE**", "DONE"),
        ("BLOCKED requests now wait.", None),
    ],
)
def test_a_reports_status(text, status):
    assert read_report(Document.of(text)).status == status


def test_a_saved_review_counts_findings_and_not_severity_words():
    text = "Critical: 0\nNo Critical findings.\n### Important\n1. The lock leaks\n### Verdict\nNeeds fixes\n"
    first = read_review(Document.of(text))
    assert ([(f.severity, f.resolved) for f in first.findings], first.approved) == ([("Important", False)], False)
    later = read_review(Document.of(text + "## Re-review\nAPPROVED. No Important findings remain."))
    assert ([f.resolved for f in later.findings], later.approved) == ([True], True)


WORDS = [
    "Task ",
    "1",
    "٣",
    ": ",
    "complete",
    "fix round ",
    "/",
    "(",
    ")",
    " — ",
    "Ruling:",
    "|",
    "\n",
    "status",
    "#",
    "`",
]


@seed(6)
@settings(max_examples=300, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(WORDS) | st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=3), max_size=40)
)
def test_every_line_that_is_read_is_in_the_file(words):
    document = Document.of("".join(words))
    lines = [
        each.line
        for each in (*read_ledger(document).entries, *read_plan(document).tasks, *read_review(document).findings)
    ]
    assert all(1 <= line <= document.text.count("\n") + 1 for line in (*lines, read_report(document).line or 1))
