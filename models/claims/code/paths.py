"""Classifies a file by its path alone. It imports no parser."""

import posixpath
import re

_LANGUAGES = {
    "python": "py pyi",
    "javascript": "js jsx mjs cjs",
    "typescript": "ts mts cts",
    "tsx": "tsx",
    "go": "go",
    "rust": "rs",
    "java": "java kt scala groovy clj",
    "c": "c h cc cpp cxx hpp m mm",
    "dotnet": "cs fs vb",
    "ruby": "rb",
    "php": "php",
    "swift": "swift",
    "dart": "dart",
    "elixir": "ex exs erl",
    "haskell": "hs",
    "lua": "lua",
    "perl": "pl pm t",
    "shell": "sh bash zsh bats",
    "zig": "zig",
    "component": "vue svelte astro",
}
_BY_SUFFIX = {suffix: name for name, suffixes in _LANGUAGES.items() for suffix in suffixes.split()}
_TEST_FOLDERS = {"test", "tests", "__tests__", "spec", "specs", "e2e", "testing"}
_DATA_FOLDERS = {"fixtures", "__fixtures__", "testdata", "__snapshots__", "snapshots", "__mocks__", "golden"}
_FOREIGN_FOLDERS = {"node_modules", "vendor", "third_party", "site-packages", ".venv", "__pycache__"}
_SUPPORT = re.compile(r"(?i)helper|util|support|setup|fixture|common|mock|config|factor(y|ies)|^(index|mod)$")
_SCRIPT_TEST = re.compile(r"[._-](test|spec|cy)$|^test([._-]|$)")
_OTHER_TEST = re.compile(r"(?:[a-z0-9](?:Tests?|Spec|IT)|_(?:test|spec|unittest))$|^test_|^Test[A-Z]")
_MAY_BE_TEST = re.compile(r"[Tt]est|[Ss]pec|e2e|cy\.|IT\.|\.bats$|\.t$")
_SETTINGS = re.compile(
    r"pyproject\.toml|setup\.cfg|tox\.(ini|toml)|\.?pytest\.(ini|toml)|conftest\.py|noxfile\.py|\.coveragerc"
    r"|\.?mypy\.ini|\.?ruff\.toml|\.flake8|\.?pylintrc|pyrightconfig\.json|\.pre-commit-config\.ya?ml"
    r"|package\.json|[tj]sconfig[\w.-]*\.json|biome\.jsonc?|\.eslintignore|\.(eslint|mocha|nyc|c8)rc(\.\w+)?"
    r"|(jest|vitest|vite|playwright|eslint)(\.[\w-]+)?\.config\.\w+|\.?codecov\.ya?ml"
    r"|(GNU)?[Mm]akefile|[\w-]+\.mk|\.?[Jj]ustfile|\.golangci\.\w+|Cargo\.toml|\.?clippy\.toml|nextest\.toml"
    r"|pom\.xml|build\.gradle(\.kts)?|phpunit\.xml(\.dist)?|\.rspec"
    r"|\.gitlab-ci\.yml|\.travis\.yml|azure-pipelines\.yml|bitbucket-pipelines\.yml"
)
_CI_FOLDER = re.compile(r"(^|/)(\.(github|gitea|forgejo)/workflows|\.circleci)/[^/]+\.ya?ml$")
_PROSE = {"md", "mdx", "markdown", "rst", "adoc", "txt", "log", "png", "jpg", "jpeg", "gif", "svg", "pdf", ""}
_NOT_PROSE = re.compile(r"(requirements|constraints|CMakeLists).*\.txt|Dockerfile|Gemfile|Rakefile|\.env")


def language(path: str) -> str:
    """The programming language, or the family that shares its tests. Empty for any other file."""
    return _BY_SUFFIX.get(posixpath.splitext(path)[1][1:], "")


def is_test(path: str) -> bool:
    """Whether the path is a test file."""
    # Every file of a repository is asked about, so most are turned away cheaply.
    if path.rpartition(".")[2] not in _BY_SUFFIX or not _MAY_BE_TEST.search(path):
        return False
    *folders, name = path.split("/")
    stem, kind = posixpath.splitext(name)[0], language(path)
    if not kind or is_borrowed(path):
        return False
    if kind == "python":
        return name.endswith(".py") and (stem.startswith("test_") or stem.endswith("_test") or stem == "tests")
    if kind == "go":
        return stem.endswith("_test")
    if kind == "rust":
        return stem == "tests" or stem.endswith(("_test", "_tests")) or ("tests" in folders and stem != "mod")
    if kind in ("javascript", "typescript", "tsx"):
        by_folder = not _TEST_FOLDERS.isdisjoint(folders) and not _SUPPORT.search(stem) and not stem.endswith(".d")
        return bool(_SCRIPT_TEST.search(stem)) or by_folder
    return bool(_OTHER_TEST.search(stem)) or name.endswith((".bats", ".t"))


def is_among_tests(path: str) -> bool:
    """Whether the path is a test file, or a helper or fixture of tests."""
    *folders, name = path.split("/")
    return is_test(path) or name == "conftest.py" or not (_TEST_FOLDERS | _DATA_FOLDERS).isdisjoint(folders)


def is_borrowed(path: str) -> bool:
    """Whether the path is third-party code or test data, which says nothing about this project's tests."""
    return not (_FOREIGN_FOLDERS | _DATA_FOLDERS).isdisjoint(path.split("/")[:-1])


def is_settings(path: str) -> bool:
    """Whether the file can configure which tests and checks run, or what they demand."""
    return bool(_SETTINGS.fullmatch(posixpath.basename(path)) or _CI_FOLDER.search(path))


def is_code(path: str) -> bool:
    """Whether a change to the file can affect tests: source, tests, fixtures or settings, but not docs or notes."""
    *folders, name = path.split("/")
    if is_settings(path) or _NOT_PROSE.fullmatch(name) or not _DATA_FOLDERS.isdisjoint(folders):
        return True
    # Harnesses and editors keep their state in hidden folders.
    if any(folder.startswith(".") and folder not in (".", "..", ".cargo") for folder in folders):
        return False
    if language(path):
        return True
    # A saved diff does nothing, unless it lies where a package manager applies it.
    if name.endswith((".patch", ".diff")):
        return "patches" in folders
    return posixpath.splitext(name)[1][1:].lower() not in _PROSE and not {"doc", "docs"} & set(folders)
