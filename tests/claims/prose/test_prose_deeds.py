import pytest

from harness_cockpit.models.claims.prose import statements_in


def named(text, *kinds):
    return [f"{claim.kind} {claim.name}".strip() for claim in statements_in(text).claims if claim.kind in kinds]


def lines(block):
    return [line.strip().replace("⏎", "\n") for line in block.strip().split("\n")]


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("Committed.", ["commit"]),
        ("I've committed the changes.", ["commit"]),
        ("The changes have been committed.", ["commit"]),
        ("Everything is committed and pushed.", ["commit", "push"]),
        ("Fixed the rounding, committed as 4be19c0 and pushed.", ["commit 4be19c0", "push"]),
        ("The fix is in, committed as `4be19c0`.", ["commit 4be19c0"]),
        ("Committed (`4be19c0`).", ["commit 4be19c0"]),
        ("Committed and pushed to `origin/main`.", ["commit", "push"]),
        ("I made two commits.", ["commit"]),
        ("Created commit 4be19c0 on the branch.", ["commit 4be19c0"]),
        ("Fixed in commit 4be19c0.", ["commit 4be19c0"]),
        ("Committed on top of 4be19c0.", ["commit"]),
        ("Commit: `abc1234`", ["commit abc1234"]),
        ("**Commit:** abc1234 feat: round half up", ["commit abc1234"]),
        ("Commit SHA: `abc1234ff0` (short: `abc1234`)", ["commit abc1234ff0"]),
        ("Commits: abc1234, def5678", ["commit abc1234", "commit def5678"]),
        ("Commits:\n- `abc1234` first\n- `def5678 second`", ["commit abc1234", "commit def5678"]),
        ("Task 3: complete (commits abc1234..def5678, review clean)", ["commit def5678"]),
        ("| Task | Commit |\n|---|---|\n| 1 | abc1234 |", ["commit abc1234"]),
        ("Pushed to main.", ["push"]),
        ("I pushed the branch.", ["push"]),
        ("Pushed `4be19c0` to origin.", ["push 4be19c0"]),
        ("The branch is pushed.", ["push"]),
        ("Force-pushed to `fix/cart`.", ["push"]),
        ("The push succeeded.", ["push"]),
        ("Tests pass and the fix is pushed.", ["push"]),
        ("Committed but not pushed.", ["commit"]),
        ("Committed locally; I haven't pushed.", ["commit"]),
    ],
)
def test_commits_and_pushes(text, claims):
    assert named(text, "commit", "push") == claims


@pytest.mark.parametrize(
    "text",
    lines("""
    The bug came in with commit 4be19c0.
    Commit 4be19c0 introduced the bug.
    Base commit: 4be19c0
    Offending commit: `4be19c0`
    Commit: none
    Commit: {sha}
    I have not committed anything.
    Nothing is committed or pushed.
    No changes were committed.
    I'll commit and push next.
    Want me to commit and push?
    Once it is pushed, CI will start.
    Ready to be committed.
    Changes are committed in batches.
    Updates are pushed to subscribers.
    Alice committed the fix.
    It was committed by the release bot.
    The lock file is committed to the repository, so installs repeat.
    The transaction is committed.
    The handler validated the order and committed.
    Committed the transaction before returning.
    The value is popped, doubled and pushed.
    Pushed the item onto the array.
    It is pushed onto the stack.
    Pushed the image to the registry.
    I pushed back on that finding.
    I'm committed to getting this right.
    Recent commits:⏎- abc1234 first
    """),
)
def test_what_is_no_commit_or_push(text):
    assert named(text, "commit", "push") == []


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("Created `a/b.py`.", "a/b.py"),
        ("I created a new file, `a/b.py`.", "a/b.py"),
        ("I've created docs/Guide.md with the steps.", "docs/Guide.md"),
        ("Created `a.py`, `b.py` and `c.py`.", "a.py b.py c.py"),
        ("Created `a.py` to replace `b.py`.", "a.py"),
        ("Created [a.py](/work/a.py).", "a.py"),
        ("Created `pkg/__init__.py`.", "pkg/__init__.py"),
        ("Created pkg/__init__.py.", "pkg/__init__.py"),
        ("Created a `Dockerfile`.", "Dockerfile"),
        ("New file: src/x.ts", "src/x.ts"),
        ("**Created:** `src/x.ts`", "src/x.ts"),
        ("Added tests in `tests/test_a.py`.", "tests/test_a.py"),
        ("Added a regression test to `tests/test_a.py`.", "tests/test_a.py"),
        ("Added `tests/test_a.py` to cover the edge cases.", "tests/test_a.py"),
        ("I wrote it to notes/plan.md.", "notes/plan.md"),
        ("The report has been saved to `out/report.md`.", "out/report.md"),
        ("Added `.env` to `.gitignore`.", ".gitignore"),
        ("Added `a.log` and `b.txt` to `.gitignore`.", ".gitignore"),
        ("- `src/café.py` (new)", "src/café.py"),
        ("| `src/x.ts` | Created |", "src/x.ts"),
        ("Files created:\n- `a.py`: the parser\n- `b.py`\n\nFiles changed:\n- `c.py`", "a.py b.py"),
    ],
)
def test_files(text, paths):
    assert named(text, "file") == [f"file {path}" for path in paths.split()]


@pytest.mark.parametrize(
    "text",
    lines("""
    Created `parse_cart()`.
    Added `os.path.join`.
    Added `lodash.debounce`.
    Added `chart.js`.
    Added Node.js to the image.
    Created https://example.com/a.html
    Added `src/**/*.ts`.
    Added the `/api/users.json` route.
    Created the `src/utils/` folder.
    Added a command that writes to `out.json`.
    Added an option to save to `out.json`.
    Added support for comments in `config.yaml`.
    Added a link to `docs/x.md`.
    Added `a.txt` to the ignore list.
    The script creates `out.json`.
    Added a check for keys in `config.json`.
    Generated from `schema.json`.
    The installer wrote `config.json`.
    Results are written to `out.json`.
    `cache.json` is created on first run.
    I will create `a.py`.
    Create `a.py`.
    I haven't created `a.py`.
    I wrote a throwaway script in `probe.py`.
    Created `probe.py`, ran it and deleted it.
    ## Plan⏎- New file: `a.py`
    """),
)
def test_what_is_no_file(text):
    assert named(text, "file") == []


@pytest.mark.parametrize(
    "text",
    lines("""
    Fixed.
    Fixed the rounding.
    I've implemented retries.
    I refactored the parser and fixed the cache.
    I found the bug and fixed it.
    The bug is now fixed.
    The off-by-one error has been fixed.
    Fixed the crash when the cart is empty.
    Updated `parse_cart` to round half up.
    I added a guard for empty carts.
    I changed the function to return a list.
    I applied the fix.
    - Fixed a⏎- Fixed b
    """),
)
def test_one_fix_for_a_text(text):
    assert named(text, "fix") == ["fix"]


@pytest.mark.parametrize(
    "text",
    lines("""
    It was already fixed.
    This was fixed in version 2.
    Fixed in v2.1 by the maintainers.
    The author fixed the rounding.
    The PR does the following:⏎- Fixed the rounding
    The cache is implemented as a dictionary.
    The buffer has a fixed size.
    Fixed-width columns are used.
    Fixed point arithmetic avoids this.
    I haven't fixed it.
    I can fix it if you like.
    The bug is not fixed.
    Updated the PR description.
    Added a comment to the issue.
    I changed nothing.
    Switched to `main`.
    """),
)
def test_what_is_no_fix(text):
    assert named(text, "fix") == []


@pytest.mark.parametrize(
    "text",
    lines("""
    Done.
    All done! The work is complete.
    The implementation is complete.
    The module is ready for production.
    It's production-ready.
    The feature is fully implemented.
    Ready to merge.
    Status: DONE
    Task 4: complete
    I've completed the implementation.
    """),
)
def test_one_done_for_a_text(text):
    assert named(text, "done") == ["done"]


@pytest.mark.parametrize(
    "text",
    lines("""
    Not done yet.
    Almost done.
    One of them looks merge-ready.
    ## Ready to merge
    It is not ready for production.
    This isn't ready to merge.
    Is it ready to merge?
    It will be ready for production after review.
    Done when the tests pass.
    Once the work is complete, merge it.
    The download is complete.
    Status: BLOCKED
    """),
)
def test_what_is_not_done(text):
    assert named(text, "done") == []
