"""The files that are said to be created or written."""

from collections.abc import Iterator

from .leads import LeadIn
from .phrases import WRITER, Phrase, word_set
from .sentences import Clause, Sentence

# A dotted name with another ending is more likely a module, a method or a host.
_ENDINGS = word_set(
    "py pyi ipynb js jsx mjs cjs ts tsx mts cts vue svelte astro go rs rb java kt kts scala swift c h cc cpp hpp cs fs "
    "php ex exs erl hs lua dart zig sh bash zsh ps1 bat sql graphql proto prisma html css scss less svg png md mdx rst "
    "txt adoc json jsonc jsonl yaml yml toml ini cfg conf xml csv tsv lock tf gradle properties snap example feature"
)
_BARE_NAMES = word_set(
    "Makefile Dockerfile Justfile justfile Gemfile Rakefile Procfile LICENSE CODEOWNERS .gitignore .gitattributes "
    ".dockerignore .editorconfig .env .npmrc .nvmrc .prettierrc .eslintrc .prettierignore .gitkeep .coveragerc"
)
_PATH = Phrase(r"(/?(?:[\w.@+-]+/)*([\w.+-]+))(?::[0-9]+(?:-[0-9]+)?)?")
_NOT_A_FILE = Phrase(
    r"""(?i)(?:node|next|vue|nuxt|react|express|three|d3|chart|nest|ember|day|moment|alpine)\.js$|www\.|path/to/|/api/
    |\w+\.(?:com|org|io|dev|net)/|.*\.\.\.|/[^/]*$|(?:res|response|req|request|self|this)\.\w+$"""
)
_WRITES = Phrase(
    rf"""{WRITER}(?:created|(?P<added>added)|wrote|written|saved|generated|scaffolded
    |(?:put|documented)(?= .* in ))(?: |$)
    |there(?:'s| is) now (?=an? .* in )
    |(?:new(?: \w+)? files?|files? (?:created|added|written))(?: |$)"""
)
_PASSIVE = Phrase(
    r"""(?:the )?(?:(?!no )[\w-]+ ){1,2}(?:(?:has|have) been |was |were )?(?<!is )(?<!are )(?<!be )(?<!gets )
    (?:written|saved) (?:to|in|at|as) (?=\S+$)
    |(?:the |a )(?:[\w-]+ ){1,3}(?:(?:has|have) been|was|were) (?:added|created) (?:in|at|as) (?=\S+$)"""
)
_IS_NEW = Phrase(r"new(?: file)?|created|(?:has been |was )(?:created|written)")
_FILLERS = word_set(
    "a an the new file files test module script helper config empty following called named two three both migration "
    "component"
)
_PLACES = word_set("in to into at as")
# After these the path is what the new code handles, and not where it is.
_HANDLES = word_set(
    "that which who when if so link links reference references pointer call calls import imports support "
    "option flag ability path paths fallback write writes writing save saves saving read reads reading log logs "
    "output outputs export exports exporting generate generates create creates store stores storing cache caching "
    "logging similar like same based from of route endpoint redirect no nothing not"
)
_NOT_WRITTEN = Phrase(
    r"""\b(?:at run ?time|on (?:start|first|each|every)\w*|temp|temporar\w+|throwaway|scratch|dependenc\w+|by
    |(?:deleted|removed) (?:it|them|after\w*)|as an? (?:package|route|endpoint))\b"""
)
_PURPOSE = Phrase(r"to (?:cover|check|verify|exercise|hold|handle|document|explain|describe|pin|keep|run|share|prove)")
_DATA_ENDINGS = (".json", ".yaml", ".yml", ".toml", ".csv", ".txt", ".xml", ".ini")


def files_written(sentence: Sentence, at: int) -> Iterator[tuple[str, int]]:
    """Each path that clause `at` says was written, with the offset at which its words end."""
    clause, following = sentence.clauses[at], sentence.clauses[at + 1 :]
    words = _words(sentence, clause)
    if opening := _WRITES.starts(clause.words) or (None if at else _PASSIVE.starts(clause.words)):
        rest = words[len(opening[0].split()) :]
        is_remark = not rest and clause.joint in ("(", ":")
        if not is_remark and not _NOT_WRITTEN.within(sentence.folded[clause.start : sentence.clauses[-1].end]):
            added = bool(opening.groupdict().get("added"))
            yield from _objects(_listed(rest, clause, following, sentence), sentence, added=added)
    elif words and (path := _path(words[0], sentence)):
        labels = following and following[0].joint in ("(", ":")
        if _IS_NEW.fills(" ".join(words[1:]).lower()):
            yield path, clause.end
        elif not words[1:] and labels and _IS_NEW.fills(following[0].words):
            yield path, following[0].end
        elif sentence.passage.lead is LeadIn.CREATED and not clause.start and not words[1:]:
            yield path, clause.end


def _listed(rest: list[str], clause: Clause, following: list[Clause], sentence: Sentence) -> list[tuple[str, int]]:
    """The words after a verb, each with the end of its clause. They run on over a list: "added `a` and `b` to `c`"."""
    listed = [(word, clause.end) for word in rest]
    for other in following:
        first, *more = _words(sentence, other)
        announced = other.joint in (":", ",", "(") and all(word.lower() in _FILLERS for word, _ in listed)
        goes_on = other.joint in (",", "and") and listed and _is_name(listed[-1][0], sentence)
        if not (announced or goes_on) or not _is_name(first, sentence):
            break
        if more and more[0].lower() not in (*_PLACES, "with", "for"):
            break
        listed += ((word, other.end) for word in (first, *more))
    return listed


def _objects(listed: list[tuple[str, int]], sentence: Sentence, *, added: bool) -> list[tuple[str, int]]:
    paths: list[tuple[str, int]] = []
    # The words since the verb, or since the path that something was put in.
    passed: list[str] = []
    placed, named = False, bool(listed) and listed[0][0].lower() not in _PLACES
    for word, end in listed:
        if path := _path(word, sentence):
            is_place = passed and passed[-1] in _PLACES and passed.count("to") < 2 and (named or passed != ["in"])
            if not passed:
                paths.append((path, end))
            elif "for" in passed and path.endswith(_DATA_ENDINGS):
                break  # "a check for keys in `config.json`"
            elif is_place and (not paths or (added and len(passed) == 1)):
                paths, passed, placed = [(path, end)], [], True
        elif word.lower() in _HANDLES:
            break
        elif word.lower() not in _FILLERS:
            passed.append(word.lower())
    if added and not placed:
        # "Added `a.txt` to the ignore list" writes some other file, and `chart.js` may be a package.
        goes_elsewhere = passed[:1] in (["to"], ["as"], ["into"]) and not _PURPOSE.fills(" ".join(passed[:2]))
        return [] if goes_elsewhere else [one for one in paths if "/" in one[0] or not one[0].endswith(".js")]
    return paths


def _is_name(word: str, sentence: Sentence) -> bool:
    return bool(sentence.code(word) or _path(word, sentence))


def _words(sentence: Sentence, clause: Clause) -> list[str]:
    return sentence.written[clause.start : clause.end].split()[:30]


def _path(word: str, sentence: Sentence) -> str:
    text = sentence.code(word) or word
    if len(text) > 200 or not ("." in text or text.rpartition("/")[2] in _BARE_NAMES):
        return ""
    found = _PATH.fills(text)
    if not found or _NOT_A_FILE.starts(text):
        return ""
    return found[1] if is_file_name(found[2]) else ""


def is_file_name(name: str) -> bool:
    stem, _, ending = name.rpartition(".")
    return name in _BARE_NAMES or (bool(stem) and ending in _ENDINGS)
