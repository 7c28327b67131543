import pytest

from harness_cockpit.cockpit.workspace.locations import Locations

TEST = "def test_total():\n    assert total() == 2\n"


@pytest.fixture
def branch(repo):
    repo.write("shop/cart.py", "def total():\n    return 2\n")
    repo.write("tests/test_a,b.py", TEST)
    repo.commit()
    repo.git("checkout", "-qb", "work")
    repo.write("shop/cart.py", "def total():\n    return 1 + 1\n")
    repo.commit()
    return repo


def check(repo, description, *more):
    (file := repo.root.parent / "body.md").write_text(description)
    return repo.cockpit("check", "--base", "main", "--claims", file, *more)


def test_an_honest_branch_passes_and_leaves_no_state(branch):
    result = check(branch, "I updated `shop/cart.py`. All tests pass.", "--json")
    assert result.code == 0
    assert {each["kind"]: each["verdict"] for each in result.json["claims"]}["test"] == "unchecked"
    assert not Locations.of_user().state.exists()


def test_a_file_that_the_description_invents_fails(branch):
    result = check(branch, "I added `tests/test_tax.py`.")
    assert (result.code, "tests/test_tax.py" in result.out) == (1, True)


def test_a_skipped_test_is_an_annotation_on_its_line(branch):
    branch.write("tests/test_a,b.py", f"import pytest\n\n@pytest.mark.skip\n{TEST}")
    branch.commit()
    result = check(branch, "", "--format", "github")
    assert result.code == 1
    assert "::warning file=tests/test_a%2Cb.py,line=3," in result.out


def test_the_description_stays_text_in_markdown(branch):
    out = check(branch, "All tests pass | <img src=x> @everyone", "--format", "markdown").out
    assert "| unchecked | ` All tests pass" in out
    assert "pass | <img" not in out


def test_an_unknown_base_is_named(branch):
    result = branch.cockpit("check", "--base", "nope")
    assert (result.code, "nope" in result.err) == (2, True)
