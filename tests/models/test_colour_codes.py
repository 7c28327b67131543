"""A journal that was pasted from a terminal reads as it looked there, and an edit keeps its codes."""

import pytest

from harness_cockpit.cockpit.core.backend import Backend
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.demo.player import build_demo
from harness_cockpit.models.document import Document
from harness_cockpit.models.markdown import Markdown
from harness_cockpit.models.oat.saving import saving_findings
from harness_cockpit.models.tasklist import read_task_list, ticked
from harness_cockpit.models.wf_loop.journal import parse_journal
from support.freeharness import AT_THE_CAP, RULING, TASKS, hand_off

PASTED = [
    "\x1b[32m- [{}] 1.1 a\x1b[0m",
    "\x1b[01;31m\x1b[K- [{}]\x1b[m\x1b[K 1.1 a",
    "- \x1b[38:5:2m[{}\x1b(B\x1b[m] \x1b[1m1.1\x1b[0m a",
]
JOURNALS = (".freeharness", "openspec", ".oat", "Harness", ".session", ".superpowers", "sprint", "docs/superpowers")


@pytest.mark.parametrize("line", PASTED)
def test_a_box_counts_on_its_own_line_and_keeps_its_codes(line):
    boxes = read_task_list(Document.of(f"\x1b[1m# Tasks\n\x1b[0m\n{line.format(' ')}\n")).boxes
    assert [box[:4] for box in boxes] == [(3, False, "1.1", "a")]
    assert ticked(line.format(" ")) == line.format("x")


def test_colour_makes_no_box_and_other_sequences_stay_to_be_seen():
    assert read_task_list(Document.of("- \x1b[1m[a](b)\x1b[0m\n- \x1b[mx]\n")).boxes == ()
    assert Markdown("\x1b[1ma\x1b]0;b\x07\x1b[2J").lines == ["a\x1b]0;b\x07\x1b[2J"]


@pytest.mark.parametrize("form", ["\x1b[1m{}\x1b[0m", "{}"])
def test_a_loops_cycle(form):
    journal = parse_journal(Document.of(f"## Cycle 1\n\n{form.format('## Cycle 2')}\n"))
    assert [(cycle.number, cycle.line) for cycle in journal.cycles] == [(1, 1), (2, 3)]


@pytest.mark.parametrize(("line", "found"), [("## Phase 1: a", [2]), ("**Status:** completed", [2]), ("2 passed", [])])
def test_what_oat_itself_may_miss_is_pointed_out(line, found):
    document = Document.of(f"# Plan\n\x1b[32m{line}\x1b[0m\n")
    assert [each.line for each in saving_findings(document, Markdown(document.text))] == found


def test_closing_changes_one_byte_and_a_diff_still_shows_codes(repo):
    hand_off(repo, then=AT_THE_CAP + RULING)
    repo.write("src/a.py", "RED = '\x1b[31m'\n")
    assert "\ufffd[31m" in repo.cockpit("diff", "1.1").out
    listed = f"{PASTED[0]}\r\n\x1b[31m- [ ] 1.2 b\x1b[0m\r\n"
    path = repo.write(TASKS, listed.format(" ").encode())
    assert repo.item("checkout")["progress"]["total"] == 2
    assert repo.cockpit("close", "1.1").code == 0
    assert path.read_bytes() == listed.format("x").encode()


def test_the_demo_reads_the_same_with_every_line_of_every_journal_coloured(tmp_path):
    stage = build_demo(tmp_path.resolve() / "demo", harnesses()).stage
    paths = [path for folder in JOURNALS for path in (stage.root / folder).rglob("*.md")]

    def findings_of(item):
        return [(each.code, each.line) for each in item.findings if each.code != "colour-codes"]

    def read():
        reader = Backend.open([stage.root], harnesses(), stage.locations).readers[0]
        reader.read_journals()
        return {
            item.key: (item.title, item.state, item.progress, findings_of(item)) for item in reader.items(stage.now)
        }

    plain = read()
    for path in paths:
        path.write_text("".join(f"\x1b[32m{line}\x1b[0m\n" for line in path.read_text().splitlines()))
    assert len({key.harness for key in plain}) >= 6
    assert read() == plain
