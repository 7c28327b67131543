import pytest
from hypothesis import given, strategies as st

from harness_cockpit.cockpit.serving.names import viewer_name
from harness_cockpit.cockpit.serving.readable_files import may_show
from harness_cockpit.cockpit.serving.request_guard import RequestGuard

GATE = RequestGuard(frozenset({"desk"}), "s3cret")


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "127.0.0.1:1", "[::1]:80", "desk:80", "192.0.2.7:80"])
def test_the_names_of_this_server_pass_on_any_port(host):
    assert GATE.refusal("/s3cret/ws", host, f"http://{host}", "192.0.2.7") == ""


@pytest.mark.parametrize(
    "host", ["", "localhost.other.invalid", "localhost@other.invalid", "localhost:1/", "192.0.2.8"]
)
def test_other_names_do_not(host):
    assert "name" in GATE.refusal("/s3cret/", host, None, "192.0.2.7")


@pytest.mark.parametrize("origin", ["", "null", "http://localhost:81", "http://localhost:80.other.invalid"])
def test_the_origin_must_be_the_page_itself(origin):
    assert "another site" in GATE.refusal("/s3cret/ws", "localhost:80", origin, "127.0.0.1")


@given(st.text())
def test_no_other_path_passes(path):
    assert "secret" in GATE.refusal(path, "localhost", None, "127.0.0.1")


@pytest.mark.parametrize(
    ("typed", "name"),
    [("", "guest"), ("Zoë O'Neil", "Zoë O'Neil"), ("a\n## Verdict: `x`\u202e", "a Verdict x"), ("x" * 99, "x" * 24)],
)
def test_a_name_is_plain_short_and_marked(typed, name):
    assert viewer_name(typed) == f"{name} (browser)"


def test_two_viewers_never_share_a_name():
    assert viewer_name("Ana", {"Ana (browser)", "Ana 2 (browser)"}) == "Ana 3 (browser)"


def test_only_the_repository_and_what_is_kept_about_it_may_be_shown(repo, tmp_path):
    kept = tmp_path / "kept"
    (repo.root / "out").symlink_to(tmp_path)
    (repo.root / "alias.md").symlink_to("README.md")
    for path in ("README.md", "alias.md", "src/../README.md", f"{kept}/grades.json", ".git/worktrees/a/gitdir"):
        assert may_show(kept, repo.root, path), path
    for path in ("../notes.md", f"{tmp_path}/notes.md", "out/notes.md", ".git/config", "../shop-2/a.md"):
        assert not may_show(kept, repo.root, path), path
    assert may_show(kept, repo.root / "service", "../README.md")


def test_a_home_folder_that_is_a_checkout_is_not_shared(empty_home, tmp_path):
    (empty_home / ".git").mkdir()
    assert not may_show(tmp_path, empty_home / "notes", "../.profile")


def test_worktrees_may_read_each_other(repo, tmp_path):
    other = tmp_path.resolve() / "other"
    assert not may_show(tmp_path / "kept", repo.root, f"{other}/README.md")
    repo.git("worktree", "add", "-q", str(other))
    assert may_show(tmp_path / "kept", repo.root, f"{other}/README.md")
    assert may_show(tmp_path / "kept", other, f"{repo.root}/README.md")
    assert not may_show(tmp_path / "kept", other, f"{repo.root}/.git/config")
