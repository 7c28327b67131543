"""Seeded damage to a sample, which reaches deeper into a parser than random text does."""

import json
import re

_PIECES = (
    *(
        "",
        "\n",
        "\n\n",
        " ",
        "\t",
        "\xa0",
        "\u2028",
        "\x0c",
        "\x1b[31m",
        "é",
        "İ",
        "😀",
        "٣",
        "²",
        "9" * 5000,
        "-1",
        "0",
    ),
    *("1e999", "NaN", "null", "true", "[]", "{}", '""', "[[1]]", '{"a":{}}', "\\ud800", "\\u0000", "[" * 1200),
    *("```", "---", "## ", "**", "- ", "<!--", "-->", "&a ", "*a", "!!set ", "$(", "<<", "../", "(?", "{9999999999}"),
    *("9999-12-31T23:59:59-23:00", "0001-01-01T00:00:00+23:00", "2026-13-45 25:61", *"[]{}()<>'\"`\\|:,#*/"),
)
_VALUES = (None, True, 0, -1, 1.5, 2**70, "", "a", "\ud800", "\0", [], [[]], [None], [1, "a"], {}, {"a": {}}, [{}])
_VALUES += ("9999-12-31T23:59:59-23:00", "0001-01-01T00:00:00+23:00")


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def _retyped(text, random):
    """Most damage to JSON stops at the decoder. This leaves it sound, with one value of another kind."""
    try:
        records, indent = [json.loads(text)], 1
    except ValueError:
        records, indent = [json.loads(line) for line in text.splitlines()], None
    holder, key = random.choice(list(_places(records)))
    holder[key] = random.choice(_VALUES)
    return "".join(json.dumps(record, indent=indent) + "\n" for record in records)


def damaged(text, random):
    """Tokens or lines are replaced, added, repeated or moved; or the file is cut short."""
    if text.startswith("{") and random.random() < 0.5:
        return _retyped(text, random)
    for _ in range(random.randint(1, 3)):
        unit = random.choice((r"\w+|\W", r"[0-9]+|[^0-9]+", r'"[^"\n]*"|[\w.:+-]+|\W', r".*\n|.+"))
        parts = re.findall(unit, text) or [""]
        at, piece = random.randrange(len(parts)), random.choice(_PIECES)
        ways = [[piece]] * 4 + [[piece, parts[at]], [parts[at]] * 2, [random.choice(parts)], []]
        text = "".join([*parts[:at], *random.choice(ways), *parts[at + 1 :]])
    return text[: random.randint(0, len(text))] if random.random() < 0.05 else text
