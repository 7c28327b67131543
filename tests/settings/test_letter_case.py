"""A word from a fixed set is taken in any letter case, and a word that is not in the set is still refused."""

import json

import pytest

from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.models.document import Document
from harness_cockpit.models.evals.cases import parse_cases
from harness_cockpit.models.policy.agents import read_platforms
from harness_cockpit.models.policy.risk import risk_of
from harness_cockpit.models.wording import spelled
from support.freeharness import hand_off
from support.policy import piped, registry
from support.repo import write_settings


def write_theme(name, text):
    folder = write_settings("").parent / "themes"
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.toml").write_text(text)


def test_an_exact_word_wins_and_a_doubtful_one_is_left():
    assert [spelled(word, ["Sea", "sea", "P1"]) for word in ("sea", "Sea", "SEA", "p1")] == ["sea", "Sea", "SEA", "P1"]


@pytest.mark.parametrize(("given", "meant"), [("DARK", "dark"), ("High-Contrast", "high-contrast"), ("sepia", "Sepia")])
def test_a_theme(repo, given, meant):
    write_theme("Sepia", "extends = 'LIGHT'")
    write_settings(f"theme = '{given}'")
    assert open_backend().settings.theme == meant
    assert "needs a terminal" in repo.cockpit("--theme", given).err
    assert f"no theme {given}s" in repo.cockpit("--theme", f"{given}s").err
    write_settings(f"theme = '{given}s'")
    assert f"no theme {given}s" in repo.cockpit("status").err


def test_a_keys_name_but_not_a_letter(repo):
    write_settings("[keys]\ndiff = ['I', 'F3']\nsubmit = 'Ctrl+G'")
    assert open_backend().settings.keys == {"diff": ["I", "f3"], "submit": "ctrl+g"}
    write_settings("[keys]\ndiff = 'F33'")
    assert "there is no key" in repo.cockpit("status").err


@pytest.mark.parametrize(
    "words", ["usage --by MODEL", "budget --by Day", "completion ZSH", "log --since LAST-LOOK", "log --since 2H"]
)
def test_an_option(repo, words):
    assert repo.cockpit(*words.split()).code == 0
    assert repo.cockpit(*f"{words}X".split()).code == 2


def test_a_capital_m_could_mean_months(repo):
    assert repo.cockpit("log", "--since", "1M").code == 2


def test_a_severity_is_kept_as_the_harness_spells_it(repo):
    hand_off(repo)
    comment = ("comment", "1.1", "src/a.py:1", "--text", "no", "--severity")
    assert "P1" in repo.cockpit(*comment, "p1").out
    assert repo.cockpit(*comment, "p7").code == 2
    assert "P0|P1" in repo.cockpit("comment", "--help").out


def test_a_field_of_an_action(repo):
    folder = "Harness/tasks/auto"
    repo.write(f"{folder}/PROGRESS.md", "# Progress\n")
    repo.write(f"{folder}/PLAN.md", "# Plan\n")

    def answer(word):
        return repo.cockpit("loop", "answer", "--aligned", word, "--dry-run")

    assert "must be one of" not in answer("YES").err
    assert answer("YES").code == answer("yes").code
    assert "must be one of" in answer("YESS").err


def test_a_hooks_platform(repo):
    event = json.dumps({"hook_event_name": "Stop"})
    assert [piped(repo, event, "hook", name).code for name in ("Claude", "Claudia")] == [0, 2]


@pytest.mark.parametrize(("word", "counts"), [("Regulated", True), ("Relaxed", False)])
def test_the_registrys_profile(word, counts):
    module = {"id": "a", "path": "a", "role": "domain"}
    assert registry([module], profile=word).regulated == counts
    assert (risk_of(registry([{**module, "profiles": [word]}]), ["a/A.java"]).profile == "regulated") == counts


@pytest.mark.parametrize(("word", "faults"), [("MD", 0), ("MDX", 1)])
def test_a_platforms_format(word, faults):
    assert len(read_platforms(Document.of(f"antigravity: {{format: {word}}}")).findings) == faults


@pytest.mark.parametrize(("word", "faults"), [("Regex", []), ("Regexp", ["unknown-grader"])])
def test_a_graders_type(word, faults):
    cases = parse_cases(Document.of(f"cases: [{{id: a, input: b, graders: [{{type: {word}, expected: c}}]}}]"))
    assert [finding.code for finding in cases.findings] == faults
