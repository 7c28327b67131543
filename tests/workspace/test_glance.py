from harness_cockpit.cockpit.workspace.git import Git
from harness_cockpit.cockpit.workspace.glance import glance_at_code


def test_every_change_to_the_code_shows_and_none_to_a_journal(repo):
    repo.write("deep/down/a.py", "a\n")
    repo.write(".gitignore", "built/\n")
    repo.commit()

    def glance():
        return glance_at_code(Git(repo.root), ["journals"])

    seen = [glance()]
    repo.write("journals/one.md", "text\n")
    repo.write("built/a.o", "")
    assert glance() == seen[0]
    for change in (
        lambda: repo.write("deep/down/a.py", "ab\n"),
        lambda: repo.write("deep/down/a.py", "abc\n"),
        lambda: repo.write("deep/new.py", ""),
        lambda: (repo.write("README.md", "staged at once\n"), repo.git("add", "README.md")),
        (repo.root / "deep/down/a.py").unlink,
    ):
        change()
        assert glance() not in seen
        seen.append(glance())
