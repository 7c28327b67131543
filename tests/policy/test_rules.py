"""The rules that can be tested with a string."""

import pytest
from hypothesis import given, strategies as st

from harness_cockpit.models.document import Document
from harness_cockpit.models.policy.agents import read_agent, read_platforms
from harness_cockpit.models.policy.evidence import Revision, judge
from harness_cockpit.models.policy.gate import violations
from harness_cockpit.models.policy.gradle import command_faults, settings_findings
from harness_cockpit.models.policy.prompt_checks import prompt_findings
from harness_cockpit.models.policy.registry_file import read_registry
from harness_cockpit.models.policy.risk import risk_of
from harness_cockpit.models.policy.shell_rules import human_only
from support.policy import JPA, MODULES, REGISTRY, registry

LIBRARY = registry()
BAD = f"import {JPA}"


def lines(path, text, rules=LIBRARY):
    return [finding.line for finding in violations(rules, path, text)]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{id: a, path: b, role: domain}", "the id a is repeated"),
        ("{id: b, path: ./a/, role: domain}", "the path a is repeated"),
        ("{id: b, path: b, role: boss}", "unknown role"),
        ("{id: b, path: b, role: domain, depends_on: [z]}", "unknown module z"),
        ("{id: b, path: b, role: domain, depends_on: [b]}", "cycle: b → b"),
        ("{id: b, path: ../b, role: domain}", "leaves the repository"),
        ("{id: b, role: domain}", "has no path"),
        ("{id: b, id: c}", "twice"),
    ],
)
def test_a_bad_registry_gives_line_and_cause_and_no_modules(entry, cause):
    read = read_registry(Document.of(f"modules:\n- {{id: a, path: a, role: domain}}\n- {entry}\n"))
    assert [(each.line, cause in each.message) for each in read.findings] == [(3, True)]
    assert not read.modules


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "A.java",
            f"import static {JPA}.of;\nimport jakarta.persistence.*;\nimport jakarta\n .persistence.Id;",
            [1, 2, 3],
        ),
        ("A.java", f'// {BAD};\n/*\n{BAD};\n*/ String a = """\n\\"""\n{BAD};\n""", b = "{BAD};";', []),
        ("A.java", f"char c = '\"'; /* /* */ {BAD};", [1]),
        ("A.java", "import jakarta.persistencex.A;\nimport org.library.ids.Id;\nimport org.library.coreapi.A;", [3]),
        ("A.java", '// Runtime.getRuntime().exec\nvar p = Runtime.getRuntime().exec("x");', [2]),
        ("A.kt", f'/* /* */\n{BAD}\n*/\nval a = """\\\n{BAD}\n${{f("""x""")}}\n{BAD}\\"""\n{BAD} as E', [8]),
        ("A.kt", "import `jakarta`.persistence.Id", [1]),
        ("a.py", '"""\nimport flask\n"""\ndef f():\n    import os, flask as g  # import django', [5]),
        ("a.py", 'def (:\n"""\nimport flask\n"""\nfrom django import (\n  db)\nimport os, flask', [5, 7]),
        ("a.py", "from . import b\nfrom .. import lending\nfrom ..ids import Id", [2]),
        ("a.py", "def (:\nfrom .. import lending\nfrom ..lending import x", [2, 3]),
    ],
)
def test_only_real_imports_count(name, text, expected):
    assert lines(f"src/core/{name}", text) == expected


def test_dependencies_are_direct_and_an_import_belongs_to_the_longest_root():
    assert lines("src/adapter/in/web/A.java", "import org.library.lending.A;\nimport org.library.core.A;") == [2]
    both = "import org.library.adapter.out.Retry;\nimport org.library.adapter.out.sms.A;"
    assert lines("src/adapter/out/mail/A.java", both) == [2]
    twins = registry([{"id": name, "path": name, "role": "domain", "packages": ["p"]} for name in "ab"])
    assert lines("b/A.java", "import p.A;", twins) == []


def test_a_sample_is_exempt_only_by_its_data():
    text = "import org.library.core.A;"
    assert lines("src/demo/A.java", text) == []
    assert lines("src/demo/A.java", text, registry([{**each, "exempt": []} for each in MODULES])) == [1]


def test_shell_is_unsafe_as_an_argument_and_not_as_a_variable():
    text = "self.shell = True\nrun(a, shell=True)\nrun(\n    a,\n    shell=True\n)\n"
    assert [each.line for each in violations(LIBRARY, "a.py", text)] == [2, 5]


def test_a_three_way_apply_stages():
    assert [human_only(f"git apply {flag} a.diff") for flag in ("-3", "--check")] == ["git apply", None]


def test_a_pattern_that_runs_away_fails_closed():
    [finding] = violations(registry(unsafe_patterns=["(a|aa)+$"]), "A.java", "a" * 80 + "!")
    assert finding.code == "cannot-check"


@pytest.mark.parametrize(
    ("paths", "level", "profile", "reason"),
    [
        ([f"docs/security/{n}.md" for n in range(99)], "low", "review-lite", "docs"),
        (["src/core/Author.java", "README.md"], "medium", "review-standard", "behavior"),
        (["tool.zig"], "medium", "review-standard", "behavior"),
        (["src/core/fixtures/a", "src/ids/fixtures/a"], "medium", "review-standard", "several modules"),
        (["src/core/A.java", "db/V2.sql"], "high", "audit-deep", "migration: db/V2.sql"),
        (["src/core-api/A.java"], "high", "audit-deep", "public-contract"),
        ([REGISTRY], "high", "audit-deep", "architecture-rule"),
    ],
)
def test_risk_follows_the_surface(paths, level, profile, reason):
    risk = risk_of(LIBRARY, paths)
    assert (risk.level, risk.profile, risk.reason.startswith(reason)) == (level, profile, True)
    assert risk_of(registry(profile="regulated"), paths).profile == "regulated"


@pytest.mark.parametrize(
    "script",
    [
        *("git -C x commit", "env A=b git add .", "a && git commit", "bash -c 'git add .'", "bash -e -c 'git add .'"),
        *("git commit -m --dry-run", "git add --dry-run --no-dry-run ."),
        *('x="$(git commit)"', "echo `git add .`", "eval git add .", "ls | xargs -n1 git add", "sudo -u a git add ."),
        *(
            "git -c alias.z=commit z",
            "bash <<E\ngit commit\nE",
            "echo git add . | sh",
            "/usr/bin/git --no-pager commit",
        ),
    ],
)
def test_staging_and_committing_are_seen(script):
    assert human_only(script) in ("git add", "git commit")


@pytest.mark.parametrize(
    "script",
    [
        "git add --dry-run .",
        "git log --grep commit",
        "echo 'git commit'",
        "echo '$(git add)'",
        "cat <<E\ngit add\nE",
        "git merge-base a b",
    ],
)
def test_talk_of_committing_is_not(script):
    assert human_only(script) is None


@pytest.mark.parametrize(
    ("script", "fine"),
    [
        ("./gradlew check :core:test --tests a:b -Px=a:b", True),
        ("./gradlew :web:test", False),
        ("./gradlew :adapter:in:test", False),
        ("cd src && gradle adapter-web:test", False),
        ("./gradlew check -x :gone:test", False),
        ("./gradlew $TASK", False),
    ],
)
def test_gradle_commands(script, fine):
    assert (not command_faults(LIBRARY, script)) == fine


_PIECES = [
    *(
        '"',
        '"""',
        "'",
        "/*",
        "*/",
        "${",
        "}",
        "{",
        "[",
        "]",
        "\n",
        "\\",
        ":",
        ",",
        " ",
        "(",
        ")",
        "$(",
        "`",
        "9" * 5000,
    ),
    *("import ", "from ", ".", "a", "٣", "git ", "-c ", "gradlew ", "-p", "include ", "modules", "- ", "---\n"),
    *("```ca-verdict\n", "\n```\n", "tests", "tests.run: 1\n", "agent: ", "claude: ", "agents: ", "null", "1"),
]


@given(st.lists(st.sampled_from(_PIECES), max_size=25).map("".join))
def test_no_parser_raises_and_no_noise_is_a_verdict(text):
    document = Document.of(text)
    for read in (read_registry, read_agent, read_platforms):
        read(document)
    for name in ("A.java", "A.kt", "a.py"):
        violations(LIBRARY, f"src/core/{name}", text)
    human_only(text), command_faults(LIBRARY, text)
    list(settings_findings(LIBRARY, "s", text, REGISTRY)), list(prompt_findings(LIBRARY, document))
    assert judge(LIBRARY, document, Revision(head="a", changes=()), lambda *_: None).findings
