"""The files that are said to be created or written."""

from collections.abc import Iterator

from harness_cockpit.models.claims.prose.leads import Lead
from harness_cockpit.models.claims.prose.phrases import WRITER, Phrase, word_set
from harness_cockpit.models.claims.prose.sentences import Clause, Sentence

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
    r"(?i)(?:node|next|vue|nuxt|react|express|three|d3|chart|nest|ember|day|moment|alpine)\.js$|www\.|\w+\.(?:com|org|io|dev|net)/|path/to/|.*\.\.\.|/[^/]*$|/api/|(?:res|response|req|request|self|this)\.\w+$"
)
_WRITES = Phrase(rf"{WRITER}(?P<verb>created|added|wrote|written|saved|generated|scaffolded)(?: |$)")
_LABEL = Phrase(
    r"(?:new(?: \w+)? files?|files? (?:created|added|written)|(?:created|added)(?: new)? files?|created)(?: |$)"
)
_PASSIVE = Phrase(
    r"(?:the )?(?:[\w-]+ ){1,2}(?:(?:has|have) been |was |were )?(?<!is )(?<!are )(?<!be )(?<!gets )(?:written|saved) (?:to|in|at|as) (?=\S+$)"
)
_IS_NEW = Phrase(r"new(?: file)?|created|(?:has been |was )created")
_FILLERS = word_set(
    "a an the new file files test module script helper config empty following called named two three both migration component"
)
_PLACES = word_set("in to into at as")
# After these the path is what the new code handles, and not where it is.
_HANDLES = word_set(
    "that which who when if so for_reading link links reference references pointer call calls import imports support "
    "option flag ability path paths fallback write writes writing save saves saving read reads reading log logs logging "
    "output outputs export exports exporting generate generates create creates store stores storing cache caching "
    "similar like same based from of route endpoint redirect no nothing not"
)
_NOT_WRITTEN = Phrase(
    r"\b(?:at run ?time|on (?:start|first|each|every)\w*|temp\w*|throwaway|scratch|(?:deleted|removed) (?:it|them|after)\w*|dependenc\w+|package|route|endpoint|by)\b"
)


def files_written(sentence: Sentence, at: int) -> Iterator[tuple[str, int]]:
    """Each path that the clause at this index tells of, with the offset at which its words end."""
    clause = sentence.clauses[at]
    following = sentence.clauses[at + 1 :]
    words = _words(sentence, clause)
    verb, label = _WRITES.starts(clause.words), _LABEL.starts(clause.words)
    passive = _PASSIVE.starts(clause.words) if not at else None
    if verb or label or passive:
        if _NOT_WRITTEN.within(sentence.folded[clause.start : sentence.clauses[-1].end]):
            return
        opening = verb or label or passive
        assert opening
        rest = words[len(opening[0].split()) :]
        if label and not verb and not rest and at and clause.joint in ("(", ":"):
            return
        yield from _objects(sentence, clause, rest, following, added=bool(verb and verb["verb"] == "added"))
    elif path := _path(words[0], sentence):
        remark = " ".join(words[1:]).lower() or (
            following[0].words if following and following[0].joint in ("(", ":") else ""
        )
        if _IS_NEW.fills(remark):
            yield path, clause.end if words[1:] else following[0].end
        elif sentence.passage.lead is Lead.CREATED and not at and not clause.start and not words[1:]:
            yield path, clause.end


def _objects(
    sentence: Sentence, clause: Clause, rest: list[str], following: list[Clause], *, added: bool
) -> Iterator[tuple[str, int]]:
    # A list of paths runs on over commas: "added `a` and `b` to `c`".
    pieces = [(rest, clause.end)]
    for other in following:
        words = _words(sentence, other)
        so_far = pieces[-1][0]
        ends_open = all(word.lower() in _FILLERS for word in so_far) and other.joint == ":"
        goes_on = other.joint in (",", "and") and so_far and (_path(so_far[-1], sentence) or sentence.code(so_far[-1]))
        if not (ends_open or goes_on) or not (_path(words[0], sentence) or sentence.code(words[0])):
            break
        if words[1:] and words[1].lower() not in _PLACES | {"with", "for"}:
            break
        pieces.append((words, other.end))
    direct: list[tuple[str, int]] = []
    placed = False
    passed: list[str] = []
    for words, end in pieces:
        for word in words:
            folded = word.lower()
            if path := _path(word, sentence):
                said = [one for one in passed if one not in _FILLERS]
                if not said:
                    direct.append((path, end))
                elif (
                    said[-1] in _PLACES
                    and (not direct or said == ["to"] or said == ["into"] or said == ["in"])
                    and said.count("to") < 2
                ):
                    if added or not direct:
                        direct = []
                    if added or not direct:
                        direct.append((path, end))
                        placed, passed = True, []
            elif folded in _HANDLES:
                break
            else:
                passed.append(folded)
    # "Added `a.txt` to the ignore list" writes some other file.
    elsewhere = (
        added and not placed and any(word in ("to", "as", "into") for word in passed[:1]) and not _is_purpose(passed)
    )
    package = added and not placed and all("/" not in path and path.endswith(".js") for path, _ in direct)
    if not elsewhere and not package:
        yield from direct


def _is_purpose(words: list[str]) -> bool:
    return (
        len(words) > 2
        and words[0] == "to"
        and words[1].isalpha()
        and words[1] not in _FILLERS | {"git", "my", "our", "your"}
    )


def _words(sentence: Sentence, clause: Clause) -> list[str]:
    return sentence.written[clause.start : clause.end].split()[:30]


def _path(word: str, sentence: Sentence) -> str:
    text = sentence.code(word) or word
    if len(text) > 200 or not ("." in text or text.rpartition("/")[2] in _BARE_NAMES):
        return ""
    found = _PATH.fills(text)
    if not found or _NOT_A_FILE.starts(text):
        return ""
    stem, _, ending = found[2].rpartition(".")
    return found[1] if found[2] in _BARE_NAMES or (stem and ending in _ENDINGS) else ""
