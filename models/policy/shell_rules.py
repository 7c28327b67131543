"""What a shell call would run, and the rule that only a person stages and commits."""

import re
from collections.abc import Iterator, Sequence

from ..transcripts.shell import ShellStep, git_call, steps_of, without_documents

_SHELLS = ("bash", "sh", "zsh", "dash", "ksh")
_WRAPPERS = ("xargs", "find", "watch", "flock", "setsid", "parallel", "doas", "ionice")
_GUARDED = ("git", "gradle", "gradlew", *_SHELLS)
_SINGLE_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*+"?)|'[^']*+'?|\\.""", re.DOTALL)
_SUBSTITUTED = re.compile(r"\$\(((?:[^()$]|\$(?!\())*+)|`([^`]*+)`")
_ALIAS = re.compile(r"alias\.([^=]+)=(?:!git )?(\S+)")
_MOST_DEPTH = 8

_STAGING = ("add", "stage", "rm", "mv", "update-index")
_COMMITTING = ("commit", "commit-tree", "merge", "cherry-pick", "revert", "rebase", "am")


def every_step(script: str, depth: int = 0) -> Iterator[ShellStep]:
    """Every step of a script, including those in substitutions or run by `eval`, `xargs` or another shell."""
    plain = without_documents(script)
    steps = steps_of(plain, None)
    yield from steps
    if depth == _MOST_DEPTH:  # what lies deeper could be anything
        yield ShellStep(("git", "$(nested too deeply to read)"), None, ";")
    else:
        unquoted = _SINGLE_QUOTED.sub(lambda match: match[1] or "", plain)
        inner = [first or second for first, second in _SUBSTITUTED.findall(unquoted)]
        inner += (each for step in steps for each in _scripts_in(step))
        if any(step.program in _SHELLS and set(step.words[1:]) <= {"-s", "-e", "-"} for step in steps):
            # A shell that reads its input runs what is echoed to it, or given as a document.
            yield from steps_of(script, None)
            inner += (" ".join(step.words[1:]) for step in steps if step.program in ("echo", "printf"))
        for each in dict.fromkeys(inner):
            yield from every_step(each, depth + 1)


def _scripts_in(step: ShellStep) -> Iterator[str]:
    words = step.words
    if step.program == "eval":
        yield " ".join(words[1:])
    elif step.program in _SHELLS:
        flag = next((index for index, word in enumerate(words) if re.fullmatch(r"-[a-z]*c[a-z]?", word)), len(words))
        yield from [word for word in words[flag + 1 :] if not word.startswith("-")][:1]
    elif step.program in _WRAPPERS:
        start = next((index for index, word in enumerate(words) if word.rpartition("/")[2] in _GUARDED), len(words))
        yield " ".join("'" + word.replace("'", "'\\''") + "'" for word in words[start:])


def _is_dry_run(arguments: Sequence[str]) -> bool:
    """Whether `--dry-run` comes first (later it could be a value) and no prefix of `--no-dry-run` cancels it."""
    return "--dry-run" in arguments[:1] and not any(each.startswith("--no-d") for each in arguments)


def _git_verb(step: ShellStep) -> str | None:
    words, _, settings = git_call(step)
    aliases = {alias[1]: alias[2] for each in settings if (alias := _ALIAS.match(each))}
    if not words or words[1:] in (("-h",), ("--help",)) or _is_dry_run(words[1:]):
        return None
    verb = aliases.get(words[0], words[0])
    stages = verb in _STAGING or (verb == "apply" and not {"--cached", "--index", "--3way", "-3"}.isdisjoint(words))
    # A verb that a variable hides could be any.
    return verb if stages or verb in _COMMITTING or verb[:1] in ("$", "`") else None


def human_only(script: str) -> str | None:
    """The first command in a script that stages or commits, such as `git add`."""
    verbs = (_git_verb(step) for step in every_step(script))
    return next((f"git {verb}" for verb in verbs if verb), None)
