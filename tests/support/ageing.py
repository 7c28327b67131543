"""Work that was committed long ago, as a fresh clone has it: every file's own time is now."""

import os
import subprocess
import time


def commit_days_ago(repo, days):
    at = f"{int(time.time() - days * 86400)} +0000"
    repo.git("add", "-A", "-f")
    dated = os.environ | {"GIT_AUTHOR_DATE": at, "GIT_COMMITTER_DATE": at}
    subprocess.run(["git", "commit", "-q", "--allow-empty", "-m", "work"], cwd=repo.root, env=dated, check=True)


def headline(repo):
    """What needs the lead and what is working."""
    return repo.cockpit("status", "--line").out.strip().removesuffix(" · 1 idle")


def loud(item):
    """The codes of its errors and warnings."""
    return sorted(finding["code"] for finding in item["findings"] if finding["severity"] != "info")
