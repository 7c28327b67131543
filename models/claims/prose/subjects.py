"""Reads the thing that is said to pass or fail: "all 12 cart tests", "the linter", a command."""

from typing import NamedTuple

from ...runners.commands import Role, purpose_of
from ...transcripts.shell import steps_of
from ..claim import ClaimKind
from .phrases import CODE, NUMBER, Phrase, number_of, word_set
from .sentences import Sentence

TEST, LINT, TYPES, BUILD, CHECKS = ClaimKind.TEST, ClaimKind.LINT, ClaimKind.TYPES, ClaimKind.BUILD, ClaimKind.CHECKS


class ClaimSubject(NamedTuple):
    # None for something that is not a check: an unknown command, a formatter.
    kind: ClaimKind | None
    count: int | None = None  # type: ignore[assignment]
    of_all: bool = False
    subset: tuple[str, ...] = ()
    command: str = ""
    remote: bool = False
    # "10 of 12 tests": the rest do not pass.
    falls_short: bool = False
    # "Verification": it may have been done by eye, so it is a claim only where nothing says how.
    vague: bool = False
    # "The tests": unlike "the suite", it may mean their code.
    of_code: bool = False
    # "All green".
    unnamed: bool = False


_TOOLS = {
    TEST: "pytest unittest jest vitest mocha rspec phpunit junit nextest playwright cypress tox",
    LINT: "ruff eslint clippy flake8 pylint biome rubocop golangci-lint shellcheck oxlint stylelint vet",
    TYPES: "mypy pyright tsc typescript pyre",
}
_NOUNS = {
    TEST: "test tests suite suites testsuite spec specs doctests e2e testcases unittests testing",
    LINT: "lint lints linter linters linting",
    TYPES: "types typecheck typechecks typechecking typechecker typing",
    BUILD: "build builds compilation compile compiler",
    CHECKS: "checks gates hook hooks pre-commit pre-push precommit everything verify verification validation",
    None: "format formatting formatter fmt prettier black gofmt rustfmt",
}
_HEADS = {word: kind for table in (_TOOLS, _NOUNS) for kind, words in table.items() for word in words.split()}
# "The jest tests" are all of them, but "the playwright tests" are not.
_RUNNERS = word_set(" ".join(_TOOLS.values())) - {"playwright", "cypress"}
_CI = word_set("ci ci/cd pipeline pipelines actions")
_REMOTE = _CI | word_set("pr github gitlab remote job jobs workflow")
# After a head these add nothing: "the test run", "the lint step".
_TRAILERS = word_set(
    "check checks run runs step steps job jobs suite suites case cases file files result results status command "
    "gate stage task target workflow hook hooks output summary count rerun re-run"
)
_LAST_WORDS = _CI | word_set("workflow jobs check checking checker type-check type-checks type-checking analysis")
_WHOLE = word_set("all every each full whole entire complete")
_DETERMINERS = word_set("all every each the both my our its their your these those this that a an")
# Words that do not narrow a subject.
_IDLE = word_set(
    "the my our its their your own existing current project project's repo repo's repository local automated final "
    "latest total overall test tests of same standard usual available workspace fresh last required configured"
)
_POINTERS = word_set("both these those this that a an")
# Only these kinds of "check" count: a health check or a null check is part of the program.
_OF_CHECKS = word_set("quality pre-commit pre-push precommit commit push git static relevant code other remaining")
_PREPOSITIONS = word_set("in for under from on across within covering via using i we that of at against after")
# No subject holds one of these. Most are verbs that take a check as their object: "make tests pass".
_NEVER = word_set(
    "no not none never neither nor or to is are was were be been has have had do does did it they you he she i we "
    "make makes making made keep keeps keeping get gets getting got ensure ensures verify verifies confirm confirms "
    "verifying checking confirming after before "
    "let lets help helps fix fixes fixing add adds adding write writes writing wrote see show shows say says "
    "assert asserts require requires need needs until if when once whether why how what which where who then than "
    "by as with without about only can could may cannot running skip remove delete update mark marks report reports "
    "some most many few several any almost nearly half fake mock sample example hypothetical bad weak good flaky"
)
_PARTICIPLES = word_set(
    "focused targeted related affected impacted selected scoped automated unrelated untouched speed embed seed feed "
    "shared generated parametrized parameterized advanced required"
)
_LAUNCHERS = word_set(
    "npm pnpm yarn bun npx bunx go cargo make just mise uv poetry python python3 node deno dotnet mvn gradle "
    "./gradlew ./mvnw bundle rake mix pytest ruff mypy tsc eslint vitest jest biome tox golangci-lint"
)
_TEST_NAME = Phrase(
    r"""(?!test_?data)(?:\S*/)?(?:test_\S+|Test[A-Z_]\w*(?:/\S+)?|[^\s/]+(?:_test|_spec|\.test|\.spec)\.\w+|\w+Tests?)
    |tests?/\S*"""
)
_SAME_WORDS = (
    (Phrase(r"\btype[ -]check"), "typecheck"),
    (Phrase(r"\b(?:the )?rest of the\b"), "the other"),
    (Phrase(r"\b(all|each|both|every one|100%) of\b"), "all"),
    (Phrase(r"\bpull request('s)?|\bpr's|\bpr #?[0-9]+"), "pr"),
    (Phrase(r"\bstatic analysis\b"), "lint"),
    (Phrase(r"\bevery single\b"), "every"),
    (Phrase(r"\b(tests?) that (?:was|were) (failing)$"), r"\2 \1"),
)
_RATIO = Phrase(rf"\b({NUMBER})(?: ?/ ?| (?:out )?of (?:the )?)({NUMBER})\b")
# Of the scripts that may run anything, `make deploy` is not meant as a check.
_MAY_CHECK = Phrase(r"^(?:make|just)$|\b(?:ci|all|qa|gates?|pre-?\w+|tox|nox)\b|check|verif|valid|test|lint|quality")
_CODE = Phrase(CODE)
_WORD = Phrase(rf"[\w#@.][\w.,/:'+*#-]*|{CODE}")
_WHOLE_PLACE = Phrase(
    r"(?:the |this |our )?(?:whole |entire |full )?(?:repo\w*|project|(?:test )?suite|codebase|total|workspace|branch)"
)
_PLACE_IS_REMOTE = Phrase(r"\b(?:ci|pr|github|actions)\b")


def ratio_in(words: str) -> tuple[int, int] | None:
    found = _RATIO.within(words)
    return (number_of(found[1]) or 0, number_of(found[2]) or 0) if found else None


def subjects_of(words: str, sentence: Sentence) -> list[ClaimSubject]:
    """The subjects that the words name; empty unless all the words fit. A chain of commands gives several."""
    if code := sentence.code(words.removeprefix("the ").removesuffix(" command").removesuffix(" run")):
        return _quoted(code, sentence)
    first, _, rest = words.partition(" ")
    if rest and first in _LAUNCHERS and (typed := _typed(words, sentence)):
        return typed
    if not rest and ("_" in first or "/" in first or "." in first) and _TEST_NAME.fills(first):
        return [ClaimSubject(TEST, subset=(first,))]
    if "/" in first and not rest and all(part in _HEADS for part in first.split("/")):
        return [ClaimSubject(_HEADS[part]) for part in first.split("/")]
    named = _named(words, sentence)
    return [named] if named else []


def commands_of(command: str) -> list[ClaimSubject]:
    found: list[ClaimSubject] = []
    for step in steps_of(command, "")[:8]:
        purpose = purpose_of(step)
        if purpose.role is Role.CHECKS and purpose.checks:
            subset = tuple(word.lower() for word in (*purpose.paths, *purpose.filters))
            found.append(ClaimSubject(ClaimKind(purpose.checks[0].value), subset=subset, command=command))
        elif purpose.role is Role.REMOTE:
            found.append(ClaimSubject(TEST, command=command, remote=True))
        elif purpose.role is Role.WRAPPER and _MAY_CHECK.within(" ".join(step.words)):
            found.append(ClaimSubject(CHECKS, command=command))
    return list(dict.fromkeys(found))


def _quoted(code: str, sentence: Sentence) -> list[ClaimSubject]:
    if _TEST_NAME.fills(code):
        return [ClaimSubject(TEST, subset=(code.lower(),))]
    if code.lower() in ("test", "tests", "lint", "build", "typecheck", "type-check"):
        return subjects_of(code.lower(), sentence)
    return commands_of(code) or [ClaimSubject(None)]


def _typed(words: str, sentence: Sentence) -> list[ClaimSubject]:
    """The subjects of a command written without back-ticks. It must be in lower case, unlike "Make tests pass"."""
    parts = words.split()
    if _CODE.within(words) or any(part in _NEVER or part in _DETERMINERS or part == "tests" for part in parts[1:]):
        return []
    at = sentence.folded.find(words, sentence.clauses[0].start, sentence.clauses[-1].end)
    if at < 0 or sentence.written[at].isupper() or (parts[0] in _HEADS and parts[1] in _TRAILERS - {"check", "run"}):
        return []
    return commands_of(sentence.written[at : at + len(words)])


def _named(words: str, sentence: Sentence) -> ClaimSubject | None:
    if not any(
        word in _HEADS or word in _LAST_WORDS or sentence.code(word).lower() in _HEADS for word in words.split()
    ):
        return None
    for phrase, same in _SAME_WORDS:
        words = phrase.pattern.sub(same, words)
    ratio = ratio_in(words)
    parts = (_RATIO.pattern.sub(r"\1", words, 1) if ratio else words).split()
    cut = next((at for at, part in enumerate(parts) if at and part in _PREPOSITIONS), len(parts))
    parts, place = parts[:cut], parts[cut:]
    if not parts or len(parts) > 8 or len(place) > 8 or len(place) == 1 or not _NEVER.isdisjoint(place[1:]):
        return None
    subject = _headed([code if (code := sentence.code(part).lower()) in _HEADS else part for part in parts], sentence)
    if subject and ratio and ratio[0] < ratio[1]:
        subject = subject._replace(falls_short=True)
    return _placed(subject, place, sentence) if subject and place else subject


def _headed(parts: list[str], sentence: Sentence) -> ClaimSubject | None:
    """The subject of a phrase that ends in its noun."""
    remote, last = not _REMOTE.isdisjoint(parts), parts[-1]
    while len(parts) > 1 and parts[-1] in _TRAILERS and (parts[-2] in _HEADS or parts[-2] in _CI | _TRAILERS):
        parts = parts[:-1]
    *before, head = parts
    if (narrowing := _narrowing(before, sentence)) is None:
        return None
    if head in _CI or (remote and head in ("checks", "workflow", "jobs")):
        # Not a data pipeline, nor a cron job.
        is_ci = head in ("ci", "ci/cd", "checks") or not {"ci", "github", "gitlab"}.isdisjoint(before)
        return ClaimSubject(TEST, remote=True) if is_ci else None
    if head not in _HEADS:
        return None
    kind, whole = _HEADS[head], not _WHOLE.isdisjoint(before)
    if kind is CHECKS and not all(word in _OF_CHECKS or word in _HEADS or word in _POINTERS for word in narrowing):
        return None
    if not narrowing and (head == "spec" or (head in ("hook", "hooks", "validation") and before[-1:] == ["the"])):
        return None  # a document, or a part of the program
    if kind is not TEST or head not in ("test", "tests", "specs"):
        narrowing = tuple(word for word in narrowing if word not in _POINTERS and kind is not CHECKS)
    elif last in ("test", "case") and "the" in before and not narrowing:
        narrowing = ("the test",)
    numbers = [number for part in before if (number := number_of(part)) is not None]
    counts_tests = kind is TEST and last not in ("suite", "suites", "files", "runs")
    return ClaimSubject(
        kind,
        count=numbers[0] if numbers and counts_tests else None,
        of_all=kind is TEST and whole and not narrowing,
        subset=narrowing,
        remote=remote and (head != "tests" or not _CI.isdisjoint(before)),
        falls_short=numbers == [0],
        vague=head in ("verify", "verification", "validation", "testing"),
        of_code=last in ("test", "tests", "specs") and not whole,
    )


def _placed(subject: ClaimSubject, place: list[str], sentence: Sentence) -> ClaimSubject | None:
    """The subject, narrowed by the words after its noun: "in the cart module", "on the PR"."""
    where = " ".join(place[1:])
    if _PLACE_IS_REMOTE.within(where):
        return subject._replace(kind=TEST if subject.kind is CHECKS else subject.kind, remote=True)
    if place[0] in ("via", "using") and (run := commands_of(sentence.code(where))):
        return run[0]._replace(of_all=subject.of_all and not run[0].subset)
    if place[0] == "after" or _WHOLE_PLACE.fills(where):
        return subject
    if subject.kind is CHECKS and place[0] not in ("i", "we"):
        return None
    return subject._replace(
        of_all=False, subset=(*subject.subset, sentence.restored(where.removeprefix("the ")).lower())
    )


def _narrowing(before: list[str], sentence: Sentence) -> tuple[str, ...] | None:
    """The words before the noun that narrow it. None if they cannot be part of a subject."""
    narrowing: list[str] = []
    opened = False
    for at, part in enumerate(before):
        is_verb = not at and part.endswith("ed") and part not in _PARTICIPLES
        if part in _NEVER or part in _PREPOSITIONS or is_verb or not _WORD.fills(part):
            return None
        if opened and part in _DETERMINERS:
            return None
        is_number = number_of(part) is not None
        opened = opened or not (part in _DETERMINERS or is_number)
        if not (is_number or part in _IDLE or part in _WHOLE or part in _CI or part in _RUNNERS):
            narrowing.append(sentence.restored(part).lower())
    return tuple(word for word in narrowing if word not in _POINTERS) or tuple(narrowing)
