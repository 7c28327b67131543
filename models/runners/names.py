"""Which check a script, target, hook or CI job is named for."""

import re

from .summary import Check

_WORD = re.compile(r"[A-Z]?[a-z\d]+|[A-Z\d]+(?![a-z])")
_COMPOUND = re.compile(r"type[-_: ]?check(?:ing|s)?|check[-_: ]?types?|(?:es|swift|kt)lint|pytest|rspec|e2e", re.I)
_NAMES = {
    Check.TEST: "test tests spec specs runtests unittest unittests pytest jest vitest mocha rspec phpunit playwright "
    "cypress nextest e2e",
    Check.LINT: "lint lints linter linters linting eslint oxlint stylelint pylint swiftlint ktlint ruff flake8 clippy "
    "biome golangci vet rubocop shellcheck checkstyle",
    Check.TYPES: "typecheck typechecks typechecking checktype checktypes types type typing mypy pyright tsc phpstan",
    Check.BUILD: "build compile assemble",
}
_CHECKS = {word: check for check, words in _NAMES.items() for word in words.split()}
# They name tests only where nothing else is said: `coverage`, but not `deploy-integration`.
_KINDS_OF_TEST = re.compile(r"unit|integration|coverage|cov|(?:py|pypy)[\d.]*")
_CHORES = re.compile(r"gen|generate|codegen|install|setup|clean|prepare|seed|upload|naming|list|up|down")
# Beside a check these name a part of the project instead: `test:server`.
_CHORES_ALONE = re.compile(r"help|db|migrate|sync|start|stop|serve|server|dev|deps")
_FORMATTING = re.compile(r"fmt|format|formatting|prettier")
# They say how a check runs, and not what it covers.
_MANNERS = re.compile(
    r"run|ci|all|full|cov|coverage|fix|check|verbose|quiet|silent|race|watch|once|parallel|serial|debug|json|junit|xml"
    r"|html|strict|prod|production|release|local|no|cache|nocache|with|and|v|ui|update|report|dev|clean|(?:py|pypy)?\d*"
)


def words_of(name: str) -> list[str]:
    joined = _COMPOUND.sub(lambda found: f" {re.sub(r'[-_: ]', '', found[0]).lower()} ", name[:200])
    return [word.lower() for word in _WORD.findall(joined)]


def is_chore(name: str) -> bool:
    """Whether it prepares or tidies, as `test:setup`, `generate-types` and `fmt` do."""
    words = words_of(name)
    if any(word in ("and", "check", "ci", "verify") for word in words):
        return False
    if any(map(_CHORES.fullmatch, words)) or any(map(_FORMATTING.fullmatch, words)):
        return True
    return any(map(_CHORES_ALONE.fullmatch, words)) and not any(word in _CHECKS for word in words)


def checks_named(name: str) -> tuple[Check, ...]:
    words = words_of(name)
    if not words or (is_chore(name) and words[0] != "build"):
        return ()
    found = tuple(dict.fromkeys(_CHECKS[word] for word in words if word in _CHECKS))
    if not found:
        if "check" in words and any(map(_FORMATTING.fullmatch, words)):
            return (Check.LINT,)
        return (Check.TEST,) if _KINDS_OF_TEST.fullmatch(words[0]) else ()
    if "and" in words or "&" in name or found == (Check.BUILD, Check.TEST):
        return tuple(check for check in Check if check in found)
    # `test:types` checks types, and `lint:tests` lints.
    return found[1:2] if found[0] is Check.TEST and found[1:2] in ((Check.LINT,), (Check.TYPES,)) else found[:1]


def check_named(name: str) -> Check | None:
    return next(iter(checks_named(name)), None)


def names_a_part(name: str) -> bool:
    """True of `test:unit` and `test-e2e`, and not of `test:ci` or `lint:fix`."""
    return any(word == "e2e" or not (word in _CHECKS or _MANNERS.fullmatch(word)) for word in words_of(name))
