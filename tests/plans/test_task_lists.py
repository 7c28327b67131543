import pytest

from harness_cockpit.models.claims.task_claims import newly_claimed
from harness_cockpit.models.document import Document
from harness_cockpit.models.tasklist import read_task_list


def tasks(text):
    return read_task_list(Document.of(text), detailed=True)


@pytest.mark.parametrize(
    ("line", "task", "done", "optional"),
    [
        ("- [X] T012 [P] [US1] Do it", "T012", True, False),
        ("* [x] **T012a**: Do it", "T012a", True, False),
        ("- [✔️] [T012] Do it", "T012", True, False),
        ("- [ ]* 2.3 Do it", "2.3", False, True),
        ("- [x]\\* 2.3 Do it", "2.3", True, True),
        ("- [-] 2. Do it", "2", False, False),
        ("- [~] **2.1** Do it", "2.1", False, False),
        ("- [ ] *Do it*", None, False, False),
    ],
)
def test_marks_and_ids(line, task, done, optional):
    [box] = tasks(line).boxes
    assert (box.id, box.done, box.optional) == (task, done, optional)


def test_only_a_detailed_reading_leaves_out_what_is_no_task():
    text = "- [x] T1 a\n  - [ ] a step\n- [ ] no id\n```\n- [ ] T9 a\n```\n## Validation Checklist\n- [ ] Has paths\n"
    assert [box.text for box in tasks(text).boxes] == ["a", "no id"]
    assert [box.id for box in read_task_list(Document.of(text)).boxes] == [None] * 5


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("[P] [US1] Create the Cart model in src/cart.py", "src/cart.py"),
        ("Add `src/a.py`, `src/b.py` and src/c.py.", "src/a.py src/b.py src/c.py"),
        ("Contract test for POST /api/cart.json in tests/test_cart.py (depends on T001)", "tests/test_cart.py"),
        ("Build the page in app/(shop)/[id]/page.tsx", "app/(shop)/[id]/page.tsx"),
        ("Update README.md with the new flag", "README.md"),
        ("Parse config.json in src\\load.py", "src/load.py"),
        ("Crear `src/carro.ts` con el total", "src/carro.ts"),
        ("カートを作る（src/cart.py）", "src/cart.py"),
        ("Move src/old.py to src/new.py", "src/new.py"),
        ("Add totals to src/cart.py, following the pattern in src/order.py", "src/cart.py"),
        ("Add totals in src/cart.py. The rates are in src/tax.py", "src/cart.py"),
        ("Add totals\n  in src/cart.py", "src/cart.py"),
        ("Totals\n  - Create `src/cart.py`\n  - Reuse `src/tax.py`\n  - _Requirements: 1.1_", "src/cart.py"),
        ("Totals\n  **File**: `src/cart.py`", "src/cart.py"),
        ("Write tests for `/login`; a short password is refused in `src/login.spec.ts`", "src/login.spec.ts"),
        ("Create `app/[...all]/route.ts` and contracts/Cart.sol", "app/[...all]/route.ts contracts/Cart.sol"),
        ("Totals\n  - Create a button (inline, or extract to `src/button.tsx`)", ""),
        ("Delete `src/old.py`", ""),
        ("Verify the totals in src/cart.py", ""),
        ("Run `pytest tests/test_cart.py`", ""),
        ("Commit it per the rules and the house conventions in AGENTS.md", ""),
        ("Describe the house conventions in docs/style.md", "docs/style.md"),
        ("Apply the colours per research.md", ""),
        ("Set up Next.js and React/Node.js", ""),
        ("Create src/models/[entity].py and src/*.py and src/{a,b}.py", ""),
        ("Create src/cart.py (skipped: not in this release)", ""),
        ("~~Create src/cart.py~~", ""),
        ("Update docs/cart.md if needed", ""),
        ("Add totals in src/cart.py or src/order.py", ""),
    ],
)
def test_a_task_claims_only_the_files_that_it_writes(text, files):
    assert [claim.name for claim in newly_claimed(tasks(f"- [x] T001 {text}"), ())] == files.split()
    assert newly_claimed(tasks(f"- [ ] T001 {text}"), ()) == ()


@pytest.mark.parametrize(
    ("earlier", "is_new"),
    [("- [x] T1 Write src/a.py", False), ("- [x] T7 Create src/a.py", False), ("- [ ] T1 Create src/a.py", True)],
)
def test_a_reworded_or_renumbered_tick_is_not_new(earlier, is_new):
    assert bool(newly_claimed(tasks("- [x] T1 Create src/a.py"), [tasks(earlier)])) == is_new


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("Create src/cart.py\n  - Round the total if needed", "src/cart.py"),
        ("Create src/cart.py. Log the discount, if any", "src/cart.py"),
        ("Create src/cart.py, which prints `SKIP` for a gift", "src/cart.py"),
        ("Create src/cart.py\n  - Empty lines are **skipped** in the total", "src/cart.py"),
        ("Create src/cart.py\n  - **Deferred imports**: none", "src/cart.py"),
        ("Totals\n  - Create src/cart.py\n  - Update docs/cart.md if needed", "src/cart.py"),
        ("Totals\n  - Create src/cart.py\n  - Create src/tax.py (skipped)", "src/cart.py"),
        ("Create src/cart.py. Only if the old one is slow", ""),
        ("Create src/cart.py\n  - Only if the old one is slow", ""),
        ("Create src/cart.py\n  - Skipped: the shop has one", ""),
        ("Create src/cart.py\n  - Deferred to the next release", ""),
        ("Create src/cart.py\n  - **Note**: merged into T002", ""),
        ("Update src/cart.py\n  - No changes needed", ""),
        ("Update src/cart.py\n  - **Result**: it was right, so no change needed", ""),
    ],
)
def test_a_condition_or_a_skip_covers_only_what_it_is_about(text, files):
    assert [claim.name for claim in newly_claimed(tasks(f"- [x] T001 {text}"), ())] == files.split()


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("**Last gate** — run `test ! -e src/old.py`", ""),
        ("**Last gate** — write `tests/test_gate.py`", "tests/test_gate.py"),
        ("Write tests for export limits in tests/test_limits.py", "tests/test_limits.py"),
        ("Make the job export totals to out/totals.json", ""),
    ],
)
def test_a_file_that_a_command_or_the_program_uses_is_no_claim(text, files):
    assert [claim.name for claim in newly_claimed(tasks(f"- [x] T001 {text}"), ())] == files.split()


@pytest.mark.parametrize(
    ("task", "done"),
    [
        ("### T001: Totals [P] ✅", True),
        ("### [X] T001 Totals", True),
        ("#### T001 - Totals (done)", True),
        ("### T001 Totals\n**Status**: Complete", True),
        ("### T001 Totals\n- [x] Round", True),
        ("### T001 Totals\n- [x] Round\n- [ ] Sum", False),
        ("### [ ] T001 Totals\n- [x] Round", False),
        ("### T001 Totals\n**Status**: not complete", False),
        ("### T001 Complete the totals", False),
    ],
)
def test_tasks_may_be_headings(task, done):
    found = tasks(f"## Setup\n{task}\n**File**: `src/cart.py`\n### T002 Tax\n### T003 Ship\n## Goals\n- [x] Fast\n")
    assert [(box.id, box.done) for box in found.boxes] == [("T001", done), ("T002", False), ("T003", False)]
    assert [claim.name for claim in newly_claimed(found, ())] == ["src/cart.py"] * done


@pytest.mark.parametrize(
    "text",
    [
        "- [x] T001 a\n- [ ] T002 b\n## Notes\n### T001 Why\n### T002 Why\n### T003 Why\n",
        "### T001 Totals\n- [x] a\n### T002 Tax\n- [ ] b\n",
    ],
)
def test_boxes_that_tell_the_progress_outrank_headings(text):
    assert [box.text for box in tasks(text).boxes] == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("Implement the `out/totals.json` writer in `src/report.py`", "src/report.py"),
        ("Add the `out/a.csv` and `out/b.csv` exporters in `src/report.py`", "src/report.py"),
        ("`audit.json` log of every refund", ""),
        ("A chart of sales `out/sales.png`", ""),
        ("Create `data/rates.json` with the rates", "data/rates.json"),
        ("Crear `data/tasas.json`", "data/tasas.json"),
        ("Put the rates in `data/rates.json`", "data/rates.json"),
        ("`package.json`: add a lint script", "package.json"),
        ("Add the `src/csv.py` writer", "src/csv.py"),
    ],
)
def test_a_programs_output_is_no_claim(text, files):
    assert [claim.name for claim in newly_claimed(tasks(f"- [x] T001 {text}"), ())] == files.split()
