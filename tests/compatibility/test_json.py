"""`shapes.json` has the types at each place of each `--json` output. A later version may add to them, and no more.

To take in what was added: `KEEP_SHAPES=1 pytest tests/compatibility`. That never takes anything away.
"""

import json
import os
import shlex
import subprocess
import threading
from collections import defaultdict
from pathlib import Path

import click
import pytest

from harness_cockpit.cockpit.commands.main import cockpit
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.demo.player import build_demo
from support import policy
from support.freeharness import report_path
from support.repo import COCKPIT, Repo

SHAPES = Path(__file__).with_name("shapes.json")
TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "integer", float: "number"}
CASES = "skills/refunds/evals/cases.yaml"
RULING = "--finding f --decision d --cost c --outcome scope"
# On the demo, in this order.
COMMANDS = [
    *("status --all", "claims checkout/1.2", "claims checkout/1.5", "claims 7c41e9b2", "claims b83f02d6"),
    *(f"{command} --by {group}" for command in ("budget", "usage") for group in ("day", "task", "model")),
    *("validate-plan search-v2", "scope search-v2 p01", "scope accounts p02"),
    *("policy owner shop/cart.py", "policy imports shop", "policy command './gradlew :nope:test'", "policy revision"),
    *("policy risk", "policy check", "policy render --check", "policy render --dry-run"),
    *(f"evals check {CASES}", f"evals grade {CASES} own-check .demo/evals/own-check.jsonl", "evals judges"),
    *("evals workers", "evals rubric --pass", "verify 1.2 --yes", "evaluate 1.3 --return --reason r --yes"),
    *(f"rule 2.4 {RULING}", "close 2.4", "undo", "draft-brief checkout --task 2.5 --dry-run"),
    *("round 1.2 --addressed 0 --open 1", "restore 1.2", "finish checkout/1.2", "roll-back checkout/1.2"),
    *("accept-phase search-v2 --phase p03 --override o --dry-run", "anchor accounts --phase p03 --base --dry-run"),
    *("revise search-v2 --corrects p01 --name n --intent i --evidence e --dry-run", "fix-markers search-v2"),
    *("promote search-v2 --to quick", "loop answer --aligned yes", "loop stop", "loop resume", "log", "doctor"),
    *("accept 019a4f3c --override o", "return 7c41e9b2", "land 019a4f3c b83f02d6"),
    *("tell 7c41e9b2 t", "hooks install", "hooks status", "hooks remove", "check", "dismiss 1.3"),
]


def places(value, place="$"):
    yield place, TYPES.get(type(value), "null")
    if isinstance(value, dict):
        # Each harness has its own detail.
        own = f"<{value['harness']} {value['kind']}>" if {"harness", "kind", "detail"} <= value.keys() else ""
        for key, each in value.items():
            yield from places(each, f"{place}{own * (key == 'detail')}.{key}")
    elif isinstance(value, list):
        for each in value:
            yield from places(each, f"{place}[]")


def shape_of(value):
    types = defaultdict(set)
    for place, kind in places(value):
        types[place].add(kind)
    return {place: " ".join(sorted(kinds)) for place, kinds in sorted(types.items())}


def taken_away(kept, shape):
    """What was only ever seen as null, which means "not known", may become known."""
    wanted = {place: set(kinds.split()) - {"null"} for place, kinds in kept.items()}
    return [place for place, kinds in wanted.items() if place not in shape or not kinds <= set(shape[place].split())]


def watched(repo):
    with subprocess.Popen([COCKPIT, "watch", "--json"], stdout=subprocess.PIPE, text=True) as watch:
        limit, lines = threading.Timer(60, watch.kill), map(json.loads, watch.stdout)
        limit.start()
        try:
            watching = next(line for line in lines if line["event"] == "watching")
            (repo.root / report_path("1.4")).unlink()
            return {"watch": next(lines), "watch, when it starts": watching}
        finally:
            limit.cancel()
            watch.kill()


def outputs(tmp_path, monkeypatch, capsys):
    stage = build_demo(tmp_path.resolve() / "demo", harnesses()).stage
    monkeypatch.chdir(stage.root)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(stage.locations.claude[0]))
    monkeypatch.setenv("CODEX_HOME", str(stage.locations.codex))
    monkeypatch.setenv("XDG_STATE_HOME", str(stage.locations.state.parent))
    demo, found = Repo(stage.root, capsys), {}
    for command in COMMANDS:
        result = demo.cockpit(*shlex.split(command), "--json")
        assert result.out, (command, result.err)
        found[command] = result.json
    found |= watched(demo)
    repo = Repo.create(tmp_path.resolve() / "shop", capsys)
    monkeypatch.chdir(repo.root)
    policy.adopt(repo)
    policy.add_agents(repo)
    for name, text in {"policy verdict": policy.verdict(repo), "policy verdict, invalid": "{}"}.items():
        found[name] = policy.piped(repo, text, "verdict", "-", "--record", "--json").json
    return found


def test_no_key_or_type_is_taken_from_any_output(tmp_path, monkeypatch, capsys):
    shapes = {name: shape_of(value) for name, value in outputs(tmp_path, monkeypatch, capsys).items()}
    kept = json.loads(SHAPES.read_text())
    assert {name: gone for name in kept if (gone := taken_away(kept[name], shapes.get(name, {})))} == {}
    if os.environ.get("KEEP_SHAPES"):
        SHAPES.write_text(json.dumps(shapes, indent=1) + "\n")


def names_with_json(group, family=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from names_with_json(command, f"{name} ")
        elif any("--json" in parameter.opts for parameter in command.params):
            yield family + name


def test_every_command_with_json_has_a_shape():
    kept, old = json.loads(SHAPES.read_text()), {f"{h.command_name} {a}": a for h in harnesses() for a in h.aliases}
    names = [old.get(name, name) for name in names_with_json(cockpit)]
    assert [name for name in names if not any(f"{k} ".startswith(f"{name} ") for k in kept)] == []


@pytest.mark.parametrize(
    ("later", "gone"),
    [
        ({"rows": [{"n": 1, "why": "known", "more": 1}, {"n": None}], "new": 1}, []),
        ({"rows": [{"why": None}]}, ["$.rows[].n"]),
        ({"rows": [{"n": "1", "why": None}]}, ["$.rows[].n"]),
        ({"rows": [{"n": 1}]}, ["$.rows[].why"]),
    ],
)
def test_adding_passes_and_taking_away_fails(later, gone):
    assert taken_away(shape_of({"rows": [{"n": 1, "why": None}]}), shape_of(later)) == gone
