"""The programs that run a check themselves, and those that never do."""

import re
from typing import NamedTuple

from .options import PYTEST_WITH_VALUE, Options
from .summary import Check

_TEST, _LINT, _TYPES, _BUILD = (Check.TEST,), (Check.LINT,), (Check.TYPES,), (Check.BUILD,)
_COMPILED, _COMPILED_TEST = (Check.BUILD, Check.TYPES), (Check.TEST, Check.BUILD, Check.TYPES)


class Tool(NamedTuple):
    name: str
    checks: tuple[Check, ...]
    language: str
    options: Options = Options()
    # What its operands are: "paths", "filters" (names of tests), or "" when they do not narrow.
    operands: str = "paths"
    # A formatter checks only when given one of these, and even then it is a part of linting.
    only_with: tuple[str, ...] = ()


_PYTEST = Options(
    selecting="-k -m --ignore-glob",
    narrowing="--sw --stepwise --testmon --picked",
    with_value=" ".join(PYTEST_WITH_VALUE) + " -r --cov --rootdir --basetemp --junitxml --cov-config --confcutdir",
    switches="-l --ff --nf --pdb",
    idle="--collectonly --fixtures --markers --setup-plan --setup-only -V",
)
_UNITTEST = Options(selecting="-k", with_value="-p --pattern -t --top-level-directory", switches="-s -b -f")
_DJANGO = Options(selecting="-k --tag --exclude-tag", with_value="-v --settings --parallel", switches="--keepdb")
_JEST = Options(
    selecting="-t --testPathPatterns --testPathIgnorePatterns --selectProjects --shard --changedSince",
    narrowing="-o --onlyChanged -f --onlyFailures --findRelatedTests --lastCommit",
    with_value="-c -w --maxWorkers --rootDir --collectCoverageFrom",
    switches="-i -u",
    idle="--clearCache",
)
_VITEST = Options("-t --project --shard --exclude --dir", "--changed", "-c -r --root --workspace", "-u -w")
_MOCHA = Options("-g -f --fgrep", with_value="-r -R -t -s -j --file", switches="-b --recursive --exit")
_NODE = Options("--test-skip-pattern --test-shard", "--test-only", "-r --loader --test-reporter", "--test")
_PLAYWRIGHT = Options("-g --grep-invert --project --shard", "--only-changed", "-c -j --workers --retries")
_GO = Options("-skip --run -test.run", "-short", "-C -p -o -tags -timeout -count -coverpkg -coverprofile", "", "-n")
_GO_TEST = _GO._replace(idle="-n -c -list")
_CARGO = Options(
    selecting="-p --package --bin --example --bench --exclude --skip -E --filterset --partition",
    narrowing="--lib --bins --doc --tests --examples --ignored",
    with_value="-j --jobs -F --features --target --profile -P --color --test-threads -D -W -A -Z",
    switches="--workspace --exact --show-output --include-ignored --frozen -r",
    idle="-V --explain",
)
_CARGO_BUILD = _CARGO._replace(narrowing="--lib --bins", switches=f"{_CARGO.switches} --tests")
_RSPEC = Options("-e --example -t --tag -P --pattern", "--only-failures --next-failure", "-f -r -I -o --seed")
_PHPUNIT = Options("--testsuite --group --exclude-group", with_value="-c -d --bootstrap", switches="--testdox")
_DOTNET = Options(with_value="-c --configuration -v --verbosity -l --logger -f --framework -o -r", idle="-t")
_LINTER = Options(
    with_value="-c --ignore --select --exclude --ext --max-warnings --ignore-pattern",
    idle="--print-config --show-settings --show-files --explain -V",
)
_CHECKING = ("--check", "--diff")

_JS, _PY = "javascript", "python"
# A command's first words, and the tool that they start.
TOOLS: dict[str, Tool] = {
    **dict.fromkeys(("pytest", "py.test"), Tool("pytest", _TEST, _PY, _PYTEST)),
    **dict.fromkeys(("unittest", "unittest discover"), Tool("unittest", _TEST, _PY, _UNITTEST)),
    **dict.fromkeys(("manage.py test", "django-admin test", "django test"), Tool("unittest", _TEST, _PY, _DJANGO)),
    **dict.fromkeys(("jest", "react-scripts test"), Tool("jest", _TEST, _JS, _JEST)),
    **dict.fromkeys(("vitest", "vitest run", "vitest watch", "vitest related"), Tool("vitest", _TEST, _JS, _VITEST)),
    "mocha": Tool("mocha", _TEST, _JS, _MOCHA),
    "node --test": Tool("node:test", _TEST, _JS, _NODE),
    "bun test": Tool("bun", _TEST, _JS, Options("-t", "--only", "--preload --rerun-each")),
    "deno test": Tool("deno", _TEST, _JS, Options(switches="-A")),
    "playwright test": Tool("playwright", _TEST, _JS, _PLAYWRIGHT),
    "cypress run": Tool("cypress", _TEST, _JS, Options("--spec -s")),
    "go test": Tool("go test", _COMPILED_TEST, "go", _GO_TEST),
    "gotestsum": Tool("go test", _COMPILED_TEST, "go", _GO_TEST._replace(with_value=f"{_GO.with_value} -f")),
    **dict.fromkeys(("cargo test", "cargo t"), Tool("cargo test", _COMPILED_TEST, "rust", _CARGO, "filters")),
    "cargo nextest run": Tool("nextest", _COMPILED_TEST, "rust", _CARGO, "filters"),
    "rspec": Tool("rspec", _TEST, "ruby", _RSPEC),
    "rails test": Tool("minitest", _TEST, "ruby", Options("-n --name -i", with_value="--seed")),
    "dotnet test": Tool("dotnet test", _COMPILED_TEST, "dotnet", _DOTNET),
    **dict.fromkeys(("phpunit", "pest", "artisan test"), Tool("phpunit", _TEST, "php", _PHPUNIT)),
    "ctest": Tool("ctest", _TEST, "c", Options("-R -E -L", idle="-N"), ""),
    "swift test": Tool("swift test", _COMPILED_TEST, "swift", operands=""),
    "mix test": Tool("mix test", _TEST, "elixir", Options("--only", "--failed --stale")),
    **{f"{name} test": Tool(f"{name} test", _TEST, "dart", Options("--name")) for name in ("dart", "flutter")},
    "bats": Tool("bats", _TEST, "shell"),
    "ruff check": Tool("ruff", _LINT, _PY, _LINTER),
    **{name: Tool(name, _LINT, _PY, _LINTER) for name in ("flake8", "pylint")},
    **{name: Tool(name, _LINT, _JS, _LINTER) for name in ("eslint", "oxlint", "stylelint")},
    **{f"biome {verb}": Tool("biome", _LINT, _JS) for verb in ("check", "lint", "ci")},
    "next lint": Tool("eslint", _LINT, _JS, _LINTER),
    "cargo clippy": Tool("clippy", (Check.LINT, Check.TYPES, Check.BUILD), "rust", _CARGO_BUILD, ""),
    "golangci-lint run": Tool("golangci-lint", _LINT, "go", _LINTER),
    "go vet": Tool("go vet", (Check.LINT, Check.TYPES, Check.BUILD), "go", _GO),
    "staticcheck": Tool("staticcheck", _LINT, "go"),
    "rubocop": Tool("rubocop", _LINT, "ruby", _LINTER),
    "shellcheck": Tool("shellcheck", _LINT, "shell"),
    "ruff format": Tool("ruff format", _LINT, _PY, _LINTER, only_with=_CHECKING),
    **{name: Tool(name, _LINT, _PY, only_with=(*_CHECKING, "--check-only")) for name in ("black", "isort")},
    "prettier": Tool("prettier", _LINT, _JS, only_with=("--check", "-c")),
    "cargo fmt": Tool("cargo fmt", _LINT, "rust", operands="", only_with=_CHECKING),
    "mypy": Tool("mypy", _TYPES, _PY, Options("-p -m", with_value="--exclude --config-file")),
    **dict.fromkeys(("pyright", "basedpyright"), Tool("pyright", _TYPES, _PY, Options(with_value="-p --project"))),
    "ty check": Tool("ty", _TYPES, _PY),
    **dict.fromkeys(
        ("tsc", "vue-tsc", "tsgo"),
        Tool("tsc", (Check.TYPES, Check.BUILD), _JS, Options(with_value="-p --project", switches="-b", idle="-v")),
    ),
    "phpstan": Tool("phpstan", _TYPES, "php", operands=""),
    "cargo check": Tool("cargo", (Check.TYPES, Check.BUILD), "rust", _CARGO_BUILD, ""),
    **dict.fromkeys(("cargo build", "cargo b"), Tool("cargo", _COMPILED, "rust", _CARGO_BUILD, "")),
    "go build": Tool("go build", _COMPILED, "go", _GO),
    "dotnet build": Tool("dotnet build", _COMPILED, "dotnet", _DOTNET),
    "swift build": Tool("swift build", _COMPILED, "swift", operands=""),
    "next build": Tool("next", _COMPILED, _JS, operands=""),
    **{f"{name} build": Tool(name, _BUILD, _JS, operands="") for name in ("vite", "astro", "nuxt", "ng", "bun")},
    **{name: Tool(name, _BUILD, _JS, operands="") for name in ("webpack", "tsup", "rollup", "esbuild")},
    **dict.fromkeys(("build", "uv build", "poetry build", "hatch build"), Tool("build", _BUILD, _PY, operands="")),
    **{name: Tool(name.split()[0], _BUILD, "", operands="") for name in ("cmake --build", "docker build")},
}

# The subcommands that run no check. A program's other subcommands are unknown.
IDLE_SUBCOMMANDS = {
    "go": "mod get install list env version doc fmt generate clean work",
    "cargo": "add remove install update fetch clean doc tree metadata new init search version nextest",
    "dotnet": "restore add remove new tool format clean list sln",
    "vitest": "list init",
    "playwright": "install install-deps show-report show-trace codegen",
    "biome": "format init migrate",
    "ruff": "rule version clean config linter",
    "golangci-lint": "version linters cache fmt config help",
    "coverage": "report html xml json erase combine",
    **dict.fromkeys(("uv", "poetry", "pipenv", "pdm"), "pip sync add remove lock venv install init update show tree"),
    "bundle": "install update add list",
    "pipx": "install upgrade list",
    **dict.fromkeys(("docker", "podman"), "ps images logs pull push inspect stop rm rmi kill cp info version"),
}

EVERYDAY = re.compile(
    r"ls|ll|cat|bat|echo|printf|pwd|head|tail|less|more|[ef]?grep|rg|ag|find|fd|sed|g?awk|cut|tr|sort|uniq|wc|nl|tee"
    r"|diff|cmp|comm|paste|column|jq|yq|tree|stat|file|du|df|mkdir|rmdir|rm|cp|mv|ln|touch|chmod|chown|mktemp|patch"
    r"|which|whereis|type|test|\[\[?|true|false|:|sleep|wait|date|export|unset|set|read|exit|return|for|case|esac"
    r"|break|continue|local|trap|basename|dirname|realpath|readlink|printenv|whoami|id|uname|hostname|ps|pgrep|kill"
    r"|pkill|lsof|curl|wget|tar|g?zip|g?unzip|base64|xxd|od|seq|(?:md5|sha\d*)(?:sum)?|open|clear|git|gh|pip[\d.]*"
    r"|apt|apt-get|brew|gem|rustup|nvm|venv|gofmt|gofumpt|goimports|rustfmt|shfmt|clang-format|json\.tool"
)
