"""Reads GSD's files. Their front matter is often not valid YAML, so it is read by lines, as GSD itself does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ... import api

_KEY = re.compile(r"(\s*)([\w-]+):(.*)")
_ENTRY = re.compile(r"""[\s"'`]*(?:path:[\s"']*)?([^\s"'`]+?)[,:]?(?:[\s"'`]|$)""")
_NOT_WRITTEN = re.compile(r"(?i)\b(?:deleted|removed|unchanged|no changes?|not (?:modified|committed)|verified)\b")
_COMMIT = re.compile(r"(?:`|\(|\| *|[-:–—,] +)([0-9a-f]{7,12}|[0-9a-f]{40})(?=[`),]| *\|| +[(-]|:|\s*$)")
_COMMITS = re.compile(r"(?i)(?:task |git )?commits\b")
_PHASE = re.compile(r"(?i)\W*phase ([0-9]+[a-z]?(?:\.[0-9]+)*)")


class Report(NamedTuple):
    """A plan, a summary, a verification or a record of acceptance tests."""

    status: str = ""
    text: str = ""
    claims: tuple[api.Claim, ...] = ()


def number_of(name: str) -> str:
    """The number that starts a name, without padding: GSD takes 4 and 04 for the same phase."""
    found = re.match(r"(?i)(?:[a-z]+-)?([0-9]+[a-z]?(?:\.[0-9]+)*)", name)
    return re.sub(r"\b0+(?=[0-9])", "", found[1].lower()) if found else ""


def _front_matter(page: api.Markdown) -> Iterator[tuple[int, str, str, str]]:
    """Each line's number, its top-level key, the key below that, and its value."""
    outer = inner = ""
    for number, line in enumerate(page.lines[1 : max(page.frontmatter_end - 1, 0)], 2):
        if key := _KEY.match(line):
            name = key[2].lower().replace("_", "-")
            outer, inner = (outer, name) if key[1] else (name, "")
        yield number, outer, inner, key[3].strip() if key else api.without_bullet(line)


def _page(document: api.Document) -> api.Markdown:
    return api.Markdown(document.text, frontmatter=True, loose=True)


def _files(page: api.Markdown) -> Iterator[api.Claim | None]:
    for line, outer, inner, value in _front_matter(page):
        if outer == "key-files" and inner in ("", "created", "modified"):
            for entry in value[1:-1].split(",") if value.startswith("[") else [value]:
                if (name := _ENTRY.match(entry)) and not _NOT_WRITTEN.search(entry[name.end() :]):
                    yield api.file_claim(name[1], f"{inner or 'wrote'} {name[1]}", line)


def _commits(page: api.Markdown) -> Iterator[api.Claim]:
    for section in (each for each in page.sections() if _COMMITS.match(api.plain(each.heading.title))):
        for line in page.body(section):
            for commit in _COMMIT.findall(line.text):
                yield api.Claim(api.ClaimKind.COMMIT, f"committed {commit}", line.number, name=commit, structured=True)


def read_summary(document: api.Document) -> Report:
    page = _page(document)
    return Report(text=document.text, claims=(*filter(None, _files(page)), *_commits(page)))


def read_status(document: api.Document) -> Report:
    page = _page(document)
    stated = (value for _, outer, inner, value in _front_matter(page) if (outer, inner) == ("status", ""))
    in_body = (each.value for each in api.fields(page.prose[:20]) if each.key == "status")
    word = re.search(r"[a-z]+(?:[_ -](?:found|needed))?", next(stated, next(in_body, "")).lower())
    return Report(re.sub("[ _]", "-", word[0]) if word else "")


def read_roadmap(document: api.Document) -> dict[str, bool]:
    """Whether each phase is ticked, by its number."""
    named = ((_PHASE.match(box.text), box.done) for box in api.read_task_list(document).boxes)
    return {number_of(phase[1]): done for phase, done in named if phase}
