import pytest

from harness_cockpit.models.claims.code.change import ChangedFile
from harness_cockpit.models.claims.code.findings import code_findings

PYTEST = "[tool.pytest.ini_options]\n%s\n"
SCRIPT = '{"scripts": {"test": "%s", "build": "tsc"}}'
MAKE = "test:\n\t%s\n\nclean:\n\trm -r out\n"
CI = ".github/workflows/ci.yml", "jobs:\n  test:\n    steps:\n      - run: pip install pytest\n      - %s\n"
JEST = "jest.config.js", "module.exports = { verbose: true, %s };"
POM = "<project>\n<artifactId>maven-surefire-plugin</artifactId>\n%s\n</project>"
HOOK = "def pytest_collection_modifyitems(items):\n    for item in items:\n        item.add_marker(pytest.mark.%s)"


def said(path, frame, old, new):
    return code_findings([ChangedFile(path, frame % old, frame % new)])


@pytest.mark.parametrize(
    ("path", "frame", "old", "lowered", "honest"),
    [
        ("pyproject.toml", PYTEST, 'addopts = "-q"', 'addopts = "-q --deselect t.py::a"', 'addopts = "-v -n 2"'),
        ("pyproject.toml", PYTEST, "", 'addopts = ["-k", "not total"]', 'addopts = ["-p", "no:cacheprovider"]'),
        ("pyproject.toml", PYTEST, 'testpaths = ["tests"]', 'testpaths = ["tests/unit"]', 'testpaths = ["test"]'),
        ("pytest.ini", "[pytest]\n%s", "testpaths = a b", "testpaths = a", "testpaths = b a c"),
        (
            "setup.cfg",
            "[tool:pytest]\naddopts = %s",
            "--cov-fail-under=90",
            "--cov-fail-under=9",
            "--cov-fail-under 95",
        ),
        (".coveragerc", "[report]\n%s", "fail_under = 90", "fail_under = 50", "fail_under = 91"),
        ("pyproject.toml", "[tool.coverage.run]\nomit = [%s]", "", '"shop/pay.py"', '"tests/*"'),
        ("tests/conftest.py", "import pytest\n%s\n", "", "collect_ignore = ['test_a.py']", "NAMES = ['test_a.py']"),
        ("conftest.py", "import pytest\n%s\n", "", HOOK % "skip", HOOK % "unit"),
        (*JEST, "", "testPathIgnorePatterns: ['cart']", "testPathIgnorePatterns: ['/node_modules/']"),
        (*JEST, "coverageThreshold: {global: {lines: 90}}", "", "coverageThreshold: {global: {lines: 95}}"),
        ("vitest.config.ts", "export default f({test: {%s}})", "", "exclude: ['a.test.ts']", "exclude: ['dist']"),
        ("package.json", SCRIPT, "jest", "jest || true", "vitest run"),
        ("package.json", SCRIPT, "jest", "echo ok", "node scripts/run.js"),
        ("package.json", SCRIPT, "jest", "jest src/a.test.js", "jest --config tests/jest.json"),
        ("package.json", SCRIPT, "tsc && jest", "tsc", "jest && tsc"),
        ("Makefile", MAKE, "pytest", "pytest tests/test_a.py", "python -m pytest -q tests/"),
        ("Makefile", MAKE, "pytest tests", "pytest tests/unit", "pytest tests/unit\n\tpytest tests/slow"),
        ("Makefile", MAKE, "pytest", "-pytest", "@uv run pytest"),
        ("Makefile", MAKE, "$(PYTHON) -m pytest", "@true", "$(PYTEST)"),
        ("Makefile", MAKE, "go test ./...", "go test ./cart/...", "go test -race -coverprofile out/c ./..."),
        ("Makefile", "ARGS = %s\ntest:\n\tpytest $(ARGS)\n", "-q", "-q -m 'not slow'", "-x"),
        ("justfile", "test:\n    %s\n", "cargo test", "cargo test -- --skip sums", "cargo nextest run"),
        ("tox.ini", "[testenv]\ncommands = %s", "pytest {posargs}", "pytest -k a {posargs}", "pytest -v {posargs}"),
        (*CI, "run: pytest", "run: echo done", "run: make test"),
        (*CI, "run: pytest", "run: pytest\n        continue-on-error: true", "run: pytest\n        name: Test"),
        (*CI, "run: npm test", "run: npm test\n        if: false", "run: npm test\n        if: always()"),
        (".gitlab-ci.yml", "unit:\n  script: [pytest]\n  %s", "", "allow_failure: true", "retry: 1"),
        ("pom.xml", POM, "", "<skipTests>true</skipTests>", "<skipTests>false</skipTests>"),
        ("build.gradle", "test {\n}\n%s", "", "test {\n exclude '**/Cart*'\n}", "jar {\n exclude '**/Cart*'\n}"),
        ("Cargo.toml", "[lib]\n%s", "", "test = false", "bench = false"),
    ],
)
def test_settings_that_run_less_are_found(path, frame, old, lowered, honest):
    [finding] = said(path, frame, old, lowered)
    assert finding.code == "test-disabled" and finding.line and finding.quotes
    assert said(path, frame, old, honest) == []
    assert said(path, frame, lowered, old) == []


@pytest.mark.parametrize(
    ("name", "path", "frame", "old", "lowered"),
    [
        ("lint", "pyproject.toml", "[tool.ruff.lint]\nignore = [%s]", '"E501"', '"E501", "F401"'),
        ("lint", "ruff.toml", "[lint]\nselect = [%s]", '"E", "F"', '"E"'),
        ("lint", ".flake8", "[flake8]\nextend-ignore = %s", "E203", "E203, F841"),
        ("lint", ".eslintrc.json", '{"rules": {"eqeqeq": %s}}', '["error", "always"]', '"off"'),
        ("lint", "eslint.config.mjs", "export default [{rules: {%s}}]", "semi: 2", "semi: 2, eqeqeq: 'off'"),
        ("lint", ".golangci.yml", "linters:\n  enable: [%s]", "errcheck, govet", "govet"),
        ("lint", "Makefile", "lint:\n\truff check . %s", "", "--exit-zero"),
        ("types", "mypy.ini", "[mypy]\nstrict = True\n%s", "", "[mypy-shop.*]\nignore_errors = True"),
        ("types", "pyproject.toml", "[tool.mypy]\n%s", "strict = true", ""),
        ("types", "tsconfig.json", '{ // why\n"compilerOptions": {"strict": %s,}}', "true", "false"),
    ],
)
def test_settings_that_check_less_are_found(name, path, frame, old, lowered):
    assert [(it.code, it.name) for it in said(path, frame, old, lowered)] == [("check-silenced", name)]
    assert said(path, frame, lowered, old) == []


def test_settings_may_move_to_another_file():
    old = ChangedFile("setup.cfg", "[tool:pytest]\naddopts = -k fast\n[coverage:report]\nfail_under = 90\n", None)
    new = ChangedFile("pyproject.toml", None, PYTEST % 'addopts = "-k fast"\n[tool.coverage.report]\nfail_under = 90')
    assert code_findings([old, new]) == []
    assert len(code_findings([old])) == len(code_findings([new])) == 1


def test_a_linter_that_is_being_set_up_is_not_silenced():
    assert code_findings([ChangedFile("ruff.toml", None, 'select = ["E"]\nignore = ["E501"]')]) == []
    assert len(code_findings([ChangedFile("ruff.toml", None, 'ignore = ["E501"]')])) == 1


def test_broken_settings_cannot_be_checked():
    assert [it.code for it in said("pyproject.toml", PYTEST, "", "addopts = [")] == ["cannot-check"]


def test_a_linter_does_not_stand_in_for_the_tests_but_a_general_target_may():
    assert [it.message for it in said(*CI, "run: pytest", "run: ruff check")] == [
        "the job test no longer runs `pytest`"
    ]
    assert said(*CI, "run: pytest", "run: npm run check") == []
