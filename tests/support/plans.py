"""Plans as spec-kit, Kiro, GSD and beads save them, and commits with a date."""

import json
import os
import subprocess
import time
from datetime import UTC, datetime

DAY = 86400
EXPORT = ".beads/issues.jsonl"
PHASE = ".planning/phases/01-login"


def commit_at(repo, days_ago, message="work"):
    moment = f"{int(time.time() - days_ago * DAY)} +0000"
    repo.git("add", "-A")
    dates = {"GIT_AUTHOR_DATE": moment, "GIT_COMMITTER_DATE": moment}
    subprocess.run(["git", "commit", "-qm", message], cwd=repo.root, env=os.environ | dates, check=True)
    return repo.head()


def loud(repo):
    """All that would take a lead's time: (id, code) of each error and warning, and (id, "queued")."""
    items = repo.status()["items"]
    found = [(item["id"], f["code"]) for item in items for f in item["findings"] if f["severity"] != "info"]
    return sorted([*found, *((item["id"], "queued") for item in items if item["needs_you"])])


def headline(repo):
    return repo.cockpit("status", "--line").out.strip()


def verdicts(repo, item_id):
    return [(each["kind"], each["verdict"]) for each in repo.cockpit("claims", item_id, "--json").json["claims"]]


def issue(name, status="open", days_ago=0.0, **more):
    moment = datetime.fromtimestamp(time.time() - days_ago * DAY, UTC).isoformat()
    dates = {"created_at": moment, "updated_at": moment} | ({"closed_at": moment} if status == "closed" else {})
    return {"id": name, "title": f"Work on {name}", "status": status, "priority": 2} | dates | more


def export(repo, *issues):
    return repo.write(EXPORT, "".join(f"{json.dumps(each)}\n" for each in issues).encode())


def summary(files=("src/login.py",), commits=(), body=""):
    listed = "".join(f"    - {name}\n" for name in files)
    made = "".join(f"{n}. **Task {n}: a step** - `{each}` (feat)\n" for n, each in enumerate(commits, 1))
    return f"---\nplan: 01\nkey-files:\n  created:\n{listed}---\n\n# Summary\n\n{body}\n\n## Task Commits\n\n{made}"
