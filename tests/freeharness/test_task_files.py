"""A change's boxes, in whichever files its schema tracks."""

import pytest

from support.freeharness import AT_THE_CAP, RULING, TASKS, hand_off
from support.repo import codes

CHANGE = "openspec/changes/login"
SCHEMA = "openspec/schemas/parts/schema.yaml"
NESTED = 'apply:\n  tracks: "**/tasks.md"\n'


@pytest.fixture
def change(repo):
    repo.write(f"{CHANGE}/tasks.md", "- [x] 1 a\n")
    repo.write(f"{CHANGE}/ui/tasks.md", "- [ ] 2 b\n")

    def standing():
        item = repo.item("login")
        return item["state"], item["progress"] and (item["progress"]["done"], item["progress"]["total"])

    return standing


@pytest.mark.parametrize("chooser", [f"{CHANGE}/.openspec.yaml", "openspec/config.yaml", "openspec/config.yml"])
@pytest.mark.parametrize("schema", [NESTED, "artifacts: [{id: tasks, generates: '**/*.md'}]"])
def test_nested_files_count_only_under_a_schema_that_tracks_them(repo, change, chooser, schema):
    repo.write(SCHEMA, schema)
    assert change() == ("done", (1, 1))
    repo.write(chooser, "schema: 'parts'  # ours\n")
    assert change() == ("open", (1, 2))
    repo.write(f"{CHANGE}/ui/tasks.md", "- [x] 2 b\n")
    assert change() == ("done", (2, 2))


def test_the_changes_own_schema_comes_before_the_projects(repo, change):
    repo.write(SCHEMA, NESTED)
    repo.write("openspec/config.yaml", "schema: parts\n")
    repo.write(f"{CHANGE}/.openspec.yaml", "schema: spec-driven\n")
    assert change() == ("done", (1, 1))


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ("apply: {tracks: ui/tasks.md}", (0, 1)),
        ("apply: {tracks: absent.md}", (1, 1)),
        ("apply: {tracks: ../../../*.md}", (1, 1)),
        ("apply: [", (1, 2)),
        (None, (1, 2)),
    ],
)
def test_other_schemas(repo, change, schema, expected):
    repo.write(f"{CHANGE}/.openspec.yaml", "schema: parts\n")
    if schema:
        repo.write(SCHEMA, schema)
    assert change()[1] == expected


def test_an_unreadable_one_is_not_passed_over(repo, change):
    repo.write(SCHEMA, NESTED)
    repo.write("openspec/config.yaml", "schema: parts\n")
    repo.write(f"{CHANGE}/ui/tasks.md", b"\0\1\2")
    assert (change(), codes(repo.item("login"))) == (("unreadable", None), ["unreadable"])


def test_links_that_lead_in_a_circle(repo, change):
    repo.write("openspec/config.yaml", "schema: parts\n")
    (repo.root / CHANGE / "ui/up").symlink_to("..")
    assert change() == ("open", (1, 2))


def test_a_brief_is_drafted_from_a_nested_box(repo, change):
    repo.write("openspec/config.yaml", "schema: parts\n")
    repo.write(f"{CHANGE}/ui/tasks.md", "# UI\n- [ ] 2 b\n  and more\n")
    assert "+and more" in repo.cockpit("draft-brief", "login", "--task", "2", "--dry-run").out
    assert repo.cockpit("draft-brief", "login", "--task", "3", "--dry-run").code == 2


def test_a_batch_is_ticked_in_each_file_unless_a_number_is_in_two(repo):
    repo.write("openspec/config.yaml", "schema: parts\n")
    hand_off(repo, then=AT_THE_CAP + RULING, Task="1.1, 2.1 (batch)")
    nested = repo.write(TASKS.replace("tasks.md", "ui/tasks.md"), "- [ ] 2.1 b\n- [ ] 1.1 again\n")
    assert "2 boxes for task 1.1" in repo.cockpit("close", "1.1").err
    nested.write_text("- [ ] 2.1 b\n- [ ] 2.2 c\n")
    assert repo.cockpit("close", "1.1").code == 0
    assert (repo.read(TASKS), nested.read_text()) == ("- [x] 1.1 Do the work\n", "- [x] 2.1 b\n- [ ] 2.2 c\n")
    assert repo.item("checkout/1.1")["state"] == "done"
