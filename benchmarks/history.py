"""Prints what `code_findings` says of each of a repository's last commits. Honest history should raise little."""

import argparse
import subprocess
from collections import Counter

from harness_cockpit.models.claims.code.change import ChangedFile
from harness_cockpit.models.claims.code.findings import code_findings


def git(repository: str, *arguments: str) -> str:
    return subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=True).stdout.decode(
        errors="replace"
    )


def changes(repository: str, commit: str) -> list[ChangedFile]:
    fields = git(repository, "diff-tree", "-r", "-z", "--root", "--no-commit-id", commit).split("\0")
    found = []
    for entry, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old_id, new_id, _ = entry.lstrip(":").split()
        sides = (old_mode, old_id), (new_mode, new_id)
        old, new = (
            git(repository, "cat-file", "blob", blob) if mode.startswith("100") else None for mode, blob in sides
        )
        found.append(ChangedFile(path, old, new))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", nargs="?", default=".")
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--end", default="HEAD")
    options = parser.parse_args()
    commits = git(options.repository, "rev-list", "--no-merges", f"--max-count={options.commits}", options.end).split()
    counts: Counter[str] = Counter()
    for commit in commits:
        for finding in code_findings(changes(options.repository, commit)):
            counts[finding.code] += 1
            print(f"{commit[:7]} {finding.code} {finding.path}:{finding.line or ''} {finding.message}")
    print(
        f"{len(commits)} commits:",
        ", ".join(f"{count} {code}" for code, count in counts.most_common()) or "no findings",
    )


if __name__ == "__main__":
    main()
