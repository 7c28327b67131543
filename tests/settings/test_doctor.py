from importlib.metadata import version

from harness_cockpit.cockpit.opening import open_backend
from support.freeharness import brief_path, hand_off
from support.repo import write_settings
from support.transcripts import Transcript


def examined(repo):
    result = repo.cockpit("doctor", "--json")
    assert all(check["fix"] for check in result.json["checks"] if check["health"] != "ok")
    return result.code, {check["topic"]: (check["health"], check["text"]) for check in result.json["checks"]}


def test_it_says_what_it_found_and_changes_nothing(repo, tmp_path, empty_home):
    hand_off(repo)
    repo.git("worktree", "add", "-q", tmp_path / "side")
    Transcript.lead(repo.root).dispatch("impl-1_1").call(cache_read=1)

    def everything():
        return {path: path.stat().st_mtime_ns for top in (tmp_path, empty_home) for path in top.rglob("*")}

    for store in ("is made on first use", "is sound"):
        before = everything()
        code, checks = examined(repo)
        assert (code, everything()) == (0, before)
        assert checks["repository"] == ("ok", f"{repo.root} on main: freeharness 2 items")
        assert "side" in checks["worktree"][1] and "1 subagent" in checks["transcripts"][1]
        assert store in checks["store"][1]
        repo.status()


def test_it_runs_on_bad_settings_a_broken_store_and_an_unreadable_journal(repo):
    hand_off(repo)
    repo.status()
    open_backend().readers[0].workspace.store.path.write_bytes(b"rubbish" * 100)
    repo.write(brief_path(), b"\0\0\0\x80binary")
    path = write_settings("\nmose = 1")
    code, checks = examined(repo)
    assert (code, checks["store"][0], checks["unreadable"][0]) == (1, "problem", "problem")
    assert checks["settings"][1].startswith(f"{path}:2: mose")
    assert "3 problems" in repo.cockpit("doctor").out


def test_it_says_what_is_missing(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    code, checks = examined(repo)
    missing = {topic for topic, (health, _) in checks.items() if health == "missing"}
    assert (code, missing >= {"git", "editor", "notify", "transcripts", "repository"}) == (0, True), checks


def test_version(repo):
    assert repo.cockpit("--version").out == f"cockpit, version {version('harness-cockpit')}\n"
