"""A file that cannot be read costs its own row and names the cause."""

import os

import pytest

from harness_cockpit.cockpit.workspace.files import LONGEST_LINE, MOST_BYTES, MOST_LINES, read_bytes
from harness_cockpit.models.errors import Unreadable
from harness_cockpit.models.scopes import LONGEST_COMPARED, shared_path
from harness_cockpit.models.yaml_data import MOST_DEPTH, BadData, read_yaml
from robustness.shop import draw, rows

# One file of each kind, and the row that answers for it.
_VICTIMS = {
    ".freeharness/sdd/catalogue/9.1.brief.md": "catalogue/9.1",
    ".freeharness/sdd/catalogue/9.2.review.md": "catalogue/9.2",
    "openspec/changes/gift-cards/tasks.md": "gift-cards",
    ".oat/projects/shared/licence-audit/state.md": "licence-audit",
    ".oat/projects/shared/search-v2/plan.md": "search-v2",
    ".oat/projects/shared/accounts/implementation.md": "accounts",
    ".superpowers/sdd/vouchers/progress.md": "vouchers",
    "Harness/tasks/auto/PROGRESS.md": "auto",
    "Harness/tasks/task-rotate-keys/STATE.json": "task-rotate-keys",
    "Harness/tasks/task-add-gift-wrap/PROGRESS.md": "task-add-gift-wrap",
    ".session/31-3-session.md": "31-3",
    ".pennyfarthing/agents/dev.md": "agents/dev",
    ".harness/evidence/RATE-7/quality-reviewer.json": "RATE-7/quality-reviewer",
    ".claude/agents/implementer.md": "agent-files",
    "internal/results/benchmarks/cart-review/plain-reviewer/runs/judge_1.json": "benchmarks/cart-review",
}


_OBSTACLES = {
    "fifo": (os.mkfifo, "not a regular file"),
    "folder": (lambda file: file.mkdir(), "not a regular file"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
    "link loop": (lambda file: file.symlink_to(file.name), "too many levels of symbolic links"),
    "line": (b"a\n" + b"b" * (LONGEST_LINE + 1), "line 2 is longer than the limit of 2 MB"),
}


@pytest.fixture(scope="module")
def clean(shop):
    return rows(shop.backend().read_board())


@pytest.mark.parametrize("name", _OBSTACLES)
def test_what_is_no_journal_costs_one_row_in_every_harness(shop, clean, name):
    content, cause = _OBSTACLES[name]
    with shop.saved(dict.fromkeys(_VICTIMS, content)):
        backend = shop.backend()
        board = backend.read_board()
        assert not board.repositories[0].faulty, board.repositories[0].limits
        items = {item.key.id: item for item in board.items if item.key.root == str(shop.root)}
        silent = [path for path, row in _VICTIMS.items() if row not in items or cause not in str(items[row].findings)]
        assert silent == []
        for row in _VICTIMS.values():
            draw(backend, items[row])
    # A plan's tasks are known from its ledger, and the verdicts of a task form one chain.
    bound = ("vouchers/", "RATE-7/")
    others = [key for key in clean if key[2] not in _VICTIMS.values() and not key[2].startswith(bound)]
    states = {key: row["state"] for key, row in rows(board).items()}
    assert {key[2] for key in others if states.get(key) != clean[key]["state"]} <= {"agents"}


def test_the_limit_on_size(tmp_path):
    (tmp_path / "a").touch()
    os.truncate(tmp_path / "a", MOST_BYTES + 1)
    with pytest.raises(Unreadable, match="larger than the limit of 32 MB"):
        read_bytes(tmp_path, "a")


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_the_limits_on_lines(tmp_path, end):
    for raw in (end * MOST_LINES, (b"a" * (LONGEST_LINE - 1) + end) * 2):
        (tmp_path / "a").write_bytes(raw)
        assert read_bytes(tmp_path, "a") == raw
    (tmp_path / "a").write_bytes(end * (MOST_LINES + 1))
    with pytest.raises(Unreadable, match="1,000,000 lines"):
        read_bytes(tmp_path, "a")


def test_the_limits_on_yaml():
    assert read_yaml("[" * MOST_DEPTH + "]" * MOST_DEPTH).data
    laughs = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))
    for source in ("[" * 50 + "]" * 50, "[" * 100_000, "&a [*a]", laughs):
        with pytest.raises(BadData, match="nests too deeply"):
            read_yaml(source)


def test_scopes_too_long_to_compare_count_as_overlapping():
    start = "a/" * LONGEST_COMPARED
    assert shared_path([f"{start}*.py"], [f"{start}*.js"])
    assert not shared_path(["a/*.py"], ["a/*.js"])
