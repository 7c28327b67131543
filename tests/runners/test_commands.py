import pytest

from harness_cockpit.models.runners.commands import Role, purpose_of
from harness_cockpit.models.transcripts.shell import steps_of


def purpose(command):
    return purpose_of(steps_of(command, "/shop")[0])


def each(text):
    return [command.strip() for command in text.replace("\n", ";").split(";") if command.strip()]


WHOLE = {
    "test": """
        pytest; pytest tests/; pytest /shop/tests; pytest -q -x -n 4 --tb short -p no:cacheprovider -W error
        pytest --cov shop --cov-report term-missing --junitxml out/tests.xml; pytest --new-option value; pytest $ARGS
        pytest -m ''; python -m unittest discover -s tests -p 'test_*.py' -v; python manage.py test --parallel 4
        jest --ci -w 2 --config jest.config.js; vitest run --reporter dot; mocha -t 5000 'test/**/*.js'
        node --test --test-reporter spec; bun test --timeout 9000; playwright test --workers 2
        go test -race -count 1 -p 4 -tags integration -coverprofile c.out ./...; go test -run . ./...
        gotestsum --format dots -- ./...; cargo +nightly test --workspace -j 2 -- --test-threads 1; cargo nextest run
        bundle exec rspec -f d; bin/rails test; dotnet test Shop.sln -c Release; vendor/bin/phpunit -c phpunit.xml
        mvn -q clean verify; ./gradlew test --console plain; gradle build
        make test; make -j 4 test V=1; make lint test; make test test-e2e; just test; task test; mise run test:ci
        npm test; npm t; npm run test:coverage; npm test -- --run --reporter verbose; pnpm -r test; pnpm -w test
        pnpm vitest run; yarn test; bun run test; turbo run test --concurrency 2; nx run-many -t test
        tox -e py311,lint; nox -s tests; rake test; composer test; ./run_tests.sh; script/test; python run_tests.py
    """,
    "lint": """
        ruff check .; ruff check --ignore E501 src tests; flake8; eslint . --max-warnings 0; biome check --write
        cargo clippy --all-targets -- -D warnings; golangci-lint run ./...; go vet ./...; npm run lint:fix
        make lint; tox -e lint; gradle ktlintCheck
    """,
    "types": "mypy --strict src; pyright; tsc --noEmit -p tsconfig.json; cargo check; pnpm type-check; yarn test:types",
    "build": """
        cargo build --release; go build -o bin/shop ./...; vite build; dotnet build; npm run build
        mvn package -DskipTests; gradle build -x test
    """,
}


@pytest.mark.parametrize(("check", "command"), [(check, one) for check, text in WHOLE.items() for one in each(text)])
def test_a_whole_run_has_no_paths_and_no_filters(check, command):
    found = purpose(command)
    assert (found.role, found.checks[:1], found.paths, found.filters) == (Role.CHECKS, (check,), (), ())


@pytest.mark.parametrize(
    ("command", "paths", "filters"),
    [
        ("pytest -q tests/test_a.py::test_b", ("tests/test_a.py::test_b",), ()),
        ("pytest -x api", ("api",), ()),
        ("pytest --new-switch tests/test_a.py", ("tests/test_a.py",), ()),
        ("pytest -k cart --lf", (), ("-k cart", "--lf")),
        ("pytest -kcart", (), ("-kcart",)),
        ("python manage.py test shop.cart", ("shop.cart",), ()),
        ("python tests/test_x.py", ("tests/test_x.py",), ()),
        ("jest -t pays cart", ("cart",), ("-t pays",)),
        ("node --test test/a.js", ("test/a.js",), ()),
        ("go test -v ./cart/... -run TestA", ("./cart/...",), ("-run TestA",)),
        ("cargo test -p api cart", (), ("cart", "-p api")),
        ("dotnet test --filter Cart", (), ("--filter Cart",)),
        ("mvn test -Dtest=CartTest", (), ("-Dtest=CartTest",)),
        ("gradle :api:test --tests Cart", (), (":api:test", "--tests Cart")),
        ("npm run test:unit", (), ("test:unit",)),
        ("npm run test:server", (), ("test:server",)),
        ("npm test -w api", (), ("-w api",)),
        ("npm test -- -t pays src/a.test.ts", ("src/a.test.ts",), ("-t pays",)),
        ("pnpm --filter api test", (), ("--filter api",)),
        ("pnpm test --filter api", (), ("--filter api",)),
        ("yarn workspace api test", (), ("workspace api",)),
        ("nx test api", (), ("api",)),
        ("make test-e2e", (), ("test-e2e",)),
        ("make test TEST=cart", (), ("TEST=cart",)),
        ("ruff check shop/a.py", ("shop/a.py",), ()),
        ("ruff format --check", (), ("format",)),
        ("npm run format:check", (), ("format:check",)),
    ],
)
def test_a_selection_is_kept_as_typed(command, paths, filters):
    found = purpose(command)
    assert (found.role, found.paths, found.filters) == (Role.CHECKS, paths, filters)


ROLES = {
    Role.NONE: """
        ls; echo pytest; git commit -m test; test -f a; xargs grep x; pip install pytest; uv sync; npm ci; yarn
        pytest --collect-only; pytest --version; jest --listTests; vitest list; playwright test --list
        playwright install; go test -list . ./...; cargo test --no-run; cargo test -- --list; cargo nextest list
        npm test -- --help; make -n test; just --list; gradle test --dry-run; mvn clean; ruff format .; gofmt -w .
        prettier --write .; pnpm prettier --write .; make fmt; npm run generate:types; npm run dev; gh pr create
    """,
    Role.WRAPPER: """
        make; make ci; make all; just check; npm run verify; ./verify.sh; tox; docker compose run app
        pre-commit run -a; xargs pytest
    """,
    Role.REMOTE: "gh pr checks 3; gh run watch 1; gh run list; gh pr view --json statusCheckRollup",
    Role.UNKNOWN: """
        frobnicate; python seed.py; python -c 'import shop'; node /tmp/test.js; python build_index.py; go run .
        bun scripts/x.ts; pipx run frobnicate
    """,
}


@pytest.mark.parametrize(("role", "command"), [(role, one) for role, text in ROLES.items() for one in each(text)])
def test_what_is_not_known_to_run_a_check(role, command):
    assert purpose(command)[:2] == (role, ())


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("go test ./...", (("test", "build", "types"), "go test", "go")),
        ("tsc", (("types", "build"), "tsc", "javascript")),
        ("tsc --noEmit", (("types",), "tsc", "javascript")),
        ("yarn jest", (("test",), "jest", "javascript")),
        ("make lint test", (("test", "lint"), "", "")),
    ],
)
def test_what_a_pass_vouches_for(command, expected):
    assert purpose(command)[1:4] == expected


def test_a_command_that_starts_itself_without_end_is_no_check():
    assert purpose("pnpm " * 2000 + "test").role is Role.WRAPPER
