"""What is worked out for one Base is used again for the next, and must not change its answer."""

from itertools import permutations

from harness_cockpit.cockpit.harnesses.freeharness.checkouts import Checkout
from harness_cockpit.cockpit.workspace.git import Git
from harness_cockpit.cockpit.workspace.tree import WorkingTree


def test_the_changes_since_a_commit_do_not_depend_on_what_was_asked_before(repo):
    bases = []
    for step in range(3):
        repo.write("grows.py", "line\n" * (step + 1))
        repo.write("returns.bin", b"\0%d" % (step % 2))
        repo.write("hidden.py", f"{step}\n")
        repo.write(f"new{step}.py", "new\n")
        bases.append(repo.commit(f"step {step}"))
    repo.git("update-index", "--assume-unchanged", "hidden.py")
    repo.git("rm", "-q", "--cached", "new1.py")
    repo.write("hidden.py", "edited\n")
    (repo.root / "new0.py").unlink()
    repo.write("new0.py/inside.py", "a folder now\n")
    alone = {base: WorkingTree(Git(repo.root)).changes_since(base) for base in bases}
    assert [[c.added for c in alone[base] if c.path == "grows.py"] for base in bases] == [[2], [1], []]
    for order in permutations(bases):
        tree = WorkingTree(Git(repo.root))
        assert {base: tree.changes_since(base) for base in order} == alone


def test_bases_looked_up_together_are_as_those_looked_up_alone(repo):
    first = repo.head()
    repo.git("checkout", "-qb", "aside")
    aside = repo.commit("aside")
    repo.git("checkout", "-q", "main")
    bases = [first, first[:8], aside, "f" * 40, "main", None]
    together = Checkout(repo.root, Git(repo.root))
    together.look_up(bases)
    assert list(map(together.commit, bases)) == list(map(Checkout(repo.root, Git(repo.root)).commit, bases))
    assert together.commit(aside) == (aside, False)
