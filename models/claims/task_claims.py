"""The files that a ticked task says were written. A task also names files that it only reads, runs or deletes."""

import re
from collections.abc import Iterable, Iterator

from ..tasklist import Box, TaskList
from ..wording import one_line
from .claim import Claim, ClaimKind
from .prose.files import is_file_name

_LONGEST = 1000
# Brackets and parentheses are part of a web framework's route folders: app/(shop)/[id]/page.tsx.
_WORD = re.compile(r"(?:[\w.@+~$*/\\…-]|\{[^{}\s]*\}|<[^<>\s]*>|\[[\w.\[\]-]+\](?=[/.])|\([\w.-]+\)(?=/))+")
_NOT_ONE_FILE = re.compile(
    r"[*{<…~$]|\.\./|^@|^/|^[\w-]+\.(?:com|org|io|dev|net)/|path/to/|(?i:xxx|yyyy|nnn|timestamp_)"
    r"|\]\.(?![jt]sx?$|vue|astro)"
    r"|(?:^|/)(?i:node|next|vue|nuxt|react|express|three|d3|chart|nest|day|moment|alpine|p5|pdf)\.js$"
    r"|^(?:res|response|req|request|process|self|this)\.\w+$"
)
_RARER_SOURCE = re.compile(r"\w\.(?:sol|vala|R|razor|cshtml|csproj|xaml|gd|ino|mm|erb|heex|twig|tex|bicep|jl|clj|elm)$")
_PLAN_FILE = re.compile(r"(?i)(?:spec|plan|tasks|research|data-model|quickstart|design|requirements|constitution)\.md")
_TAGS = re.compile(r"^(?:[\s*_:·—–-]|\[[^\]]{1,30}\](?![/.(]))+")
_WRITING = (
    "create|add|write|implement|update|modify|edit|extend|refactor|rewrite|build|define|fix|enhance|configure|scaffold"
)
_WRITES = re.compile(rf"(?i)(?:{_WRITING})\b|(?:files?|文件|ファイル)\W*[:：]")
_ONLY_LOOKS = re.compile(
    r"(?i)(?:manual(?:ly)? |re-?)?(?:verify|run|review|check|confirm|validate|ensure|test|read|audit|inspect"
    r"|investigate|analy[sz]e|identify|execute|locate|search|find|study|examine|evaluate|assess|compare|keep|preserve"
    r"|do not|don't)\b"
)
_REMOVES = re.compile(r"(?i)(?:delete|remove|drop|retire|deprecate|clean ?up|rename|move|migrate|convert|replace)\b")
_CALLED_OFF = re.compile(
    r"~~|\b(?:SKIP(?:PED)?|DEFERRED|CANCELL?ED|N/A)\b|(?i:[(\[—–:*-] ?(?:skipped|deferred|cancell?ed|dropped|obsolete"
    r"|superseded|merged|moved|covered|consolidated|replaced|already|existing|(?:done|implemented) (?:in|as|via|by))\b"
    r"|\b(?:not (?:needed|required|applicable)|no (?:code )?changes? (?:needed|required)"
    r"|already (?:exist|done|impl|pres)|instead\W*$))"
)
_IF_NEEDED = r"\b(?:if|as|where) (?:needed|necessary|required|applicable|missing|any|not)"
_CONDITION = re.compile(rf"(?i){_IF_NEEDED}")
_ALL_CONDITIONAL = re.compile(rf"(?i)(?:^|[.;] )\W*(?:only (?:if|when)\b|skip (?:this )?if\b|{_IF_NEEDED}\W*$)")
# A bullet that tells how the task went. The others say what to build, and may use the same words for that.
_REPORT = re.compile(
    r"(?i)\W*(?:\w+ )?(?:notes?|status|result|outcome|update|deviation|resolution|decision|done)\W*[:(—–]"
    r"|\W*(?:(?:this|the) (?:task|step|file|was|is)|n/a|not|no|already|(?:done|implemented) (?:in|as|via|by))\b"
    r"|\W*(?:skip(?:ped)?|deferred|cancell?ed|dropped|obsolete|superseded|merged|moved|covered|consolidated|replaced)"
    r"(?:\W*$|\** ?[:(—–,.;-]| (?:to|in|into|by|as|for|per|with|because|since|until)\b)"
)
_CODE = re.compile(r"`[^`]*`")
_COMMAND = re.compile(r"(?i)\b(run|running|execute):? `[^` ]* [^`]*`")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.;](?:\s|$)|[。；]")
_FILLER = r"(?: (?:an?|the|new|existing|root|files?|module|script|component))*"
_OBJECT = re.compile(rf"(?i)\b(?:{_WRITING}){_FILLER}$")
_PLACE = re.compile(rf"(?i)(?:\b(?:in|into|to|at){_FILLER}|\b(?:files?|文件|ファイル)[:：])$")
_SOURCE = re.compile(
    r"(?i)\b(?:per|see|from|us(?:e|es|ing)|like|follow\w*|against|e\.g\.?|mirror\w*|match\w*"
    r"|similar|according|based|defined|described|specified|documented|listed|patterns?|links?|references?"
    # After "for" these are nouns: "tests for log rotation in tests/test_log.py".
    r"|(?<!for )(?:imports?|calls?|reads?|loads?|outputs?|saves?|writes|exports?|generates|logs?))\b(?: [\w'-]+){0,2}$"
    r"|\b(?:for|of|with|via|by|or|not|than)$"
    r"|\bor \w+ (?:it )?(?:in|into|to)$|\b(?:per|follow\w*)\b.* conventions in$"
)
# spec-kit ends a task with its file, however many clauses come first.
_LAST_PLACE = re.compile(r"; (?!(?:verify|see|run|check)\b)[^;.]* in (\S+/\S+?)\.?(?: [—(].*)?$")
# What a program reads or writes when it runs. A task may name one without putting it in the repository.
_DATA = re.compile(r"\.(?:jsonl?|ndjson|[ct]sv|parquet|png|pdf|log|db|sqlite)$")
_SETTINGS = re.compile(r"(?i)package|config|settings|manifest|schema|fixture|locale|i18n|(?:^|/)(?:src/|\.)")
_HANDLER = re.compile(r"(?i)(?: and \S+)? (?:writer|reader|parser|loader|exporter|generator|output)s?\b")
_ROUTE = re.compile(r"(?<!\S)/\S*")
_AND = re.compile(r"(?:,|,? ?(?:and|\+|&)|、)")


def file_claim(name: str, text: str, line: int) -> Claim | None:
    """The claim that `name` was written, in the words `text`. None if it is not plainly one file of the repository."""
    name = name.replace("\\", "/").removeprefix("./")
    *folders, last = name.split("/")
    is_file = is_file_name(last) or (folders and _RARER_SOURCE.search(last))
    if not is_file or _NOT_ONE_FILE.search(name) or any(map(is_file_name, folders)):
        return None
    words = one_line(text.replace("`", "").replace("**", ""))
    return Claim(ClaimKind.FILE, words, line, name=name, structured=True)


def _is_run_time_data(name: str, lead: str, rest: str, *, is_title: bool) -> bool:
    """Whether a data file names the code that handles it, or stands in a title with no verb or place before it."""
    # A lone word is a verb, in whatever language.
    is_own = _SETTINGS.search(name) or len(lead.split()) == 1 or _OBJECT.search(lead) or _PLACE.search(lead)
    return bool(_DATA.search(name) and (_HANDLER.match(rest) or (is_title and not is_own)))


def _targets(text: str, line: int, *, is_title: bool) -> Iterator[str]:
    """The files that the first sentence writes. Later sentences explain, and name all sorts."""
    text = _TAGS.sub("", _COMMAND.sub(r"\1", one_line(text[:_LONGEST]))).replace("`", "").replace("**", "")
    sentence = _SENTENCE_END.split(text, maxsplit=1)[0]
    if _ONLY_LOOKS.match(sentence):
        return
    if is_title and _WRITES.match(text) and (last := _LAST_PLACE.search(text)) and "/" not in _ROUTE.sub("", sentence):
        yield last[1]
    words = [(word, word[0].rstrip(".")) for word in _WORD.finditer(sentence)]
    named = [(word, claim.name) for word, name in words if (claim := file_claim(name, "", line))]
    if not (is_title or _WRITES.match(sentence) or (named and named[0][0].start() == 0)):
        return
    has_path, removes = any("/" in name for _, name in named), _REMOVES.match(sentence)
    end, taken, is_first = 0, False, True
    for word, name in named:
        before, end = sentence[end : word.start()].strip(), word.end()
        lead, rest = before.rstrip("(（[\"' ,"), sentence[end:]
        is_data = _is_run_time_data(name, lead, rest, is_title=is_title)
        if not (is_first or lead) or _AND.fullmatch(before):
            pass  # the next of a list is what the one before it was
        elif rest.startswith((" or ", " (or ")) or _PLAN_FILE.fullmatch(name) or is_data:
            taken = False
        elif _OBJECT.search(lead) or not lead:
            taken = is_first or "/" in name
        elif _SOURCE.search(lead):
            taken = False
        elif _PLACE.search(lead):
            taken = "/" in name or not has_path
        else:
            # Other languages have other verbs, but the first path is still the task's own.
            taken = is_first and is_title and "/" in name and not removes
        is_first = False
        if taken:
            yield name


def _prose(text: str) -> str:
    return _CODE.sub("code", text[:_LONGEST])


def _is_optional(text: str) -> bool:
    """Whether a title or a bullet is called off, or sets a condition on its files."""
    prose = _prose(text)
    first = _SENTENCE_END.split(prose, maxsplit=1)[0]
    return bool(_CALLED_OFF.search(prose) or _CONDITION.search(first) or _ALL_CONDITIONAL.search(prose))


def _calls_off_its_task(bullet: str) -> bool:
    prose = _prose(bullet)
    return bool(_ALL_CONDITIONAL.match(prose) or (_REPORT.match(prose) and _CALLED_OFF.search(f"- {prose}")))


def _claims_of(box: Box) -> Iterator[Claim]:
    if _is_optional(box.text) or any(_calls_off_its_task(each.text) for each in box.details):
        return
    title = _TAGS.sub("", box.text)
    looks = _ONLY_LOOKS.match(title) or _REMOVES.match(title)
    parts = [(box.line, box.text), *(each for each in box.details if not (looks or _is_optional(each.text)))]
    names = {name: line for line, text in reversed(parts) for name in _targets(text, line, is_title=line == box.line)}
    words = f"{box.id} {title}" if box.id else title
    yield from filter(None, (file_claim(name, words, line) for name, line in names.items()))


def newly_claimed(tasks: TaskList, earlier: Iterable[TaskList]) -> tuple[Claim, ...]:
    """A claim for each file of each ticked task that no earlier list had ticked, under its id or its words."""
    before = [box for each in earlier for box in each.boxes]
    ticked = {box.text for box in before if box.done}
    # Ids start again in each section of some lists, so an id counts only if every box that had it was ticked.
    ids = {box.id for box in before if box.done} - {box.id for box in before if not box.done} - {None}
    new = (box for box in tasks.boxes if box.done and box.text not in ticked and box.id not in ids)
    return tuple(claim for box in new for claim in _claims_of(box))
