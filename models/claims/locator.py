"""Finds which checkout of a repository holds a path from a transcript."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..burn import Dispatch
from ..scopes import is_under
from ..transcripts.places import WORKTREE
from .code.paths import is_code

# The agents' own settings and memory.
_NOT_WORK = (".git", ".claude", ".codex")


class Located(NamedTuple):
    checkout: str
    # Relative to the checkout; empty for the checkout itself.
    path: str


class Locator:
    def __init__(
        self,
        checkouts: Sequence[str],
        main: str,
        journals: Sequence[str] = (),
        real: Callable[[str], str] = lambda path: path,
        removed: Mapping[str, str] | None = None,
    ) -> None:
        """`main` is the main checkout. `journals` are paths that do not count as work. `real` resolves symlinks.

        `removed` has the branch of each worktree that is gone, by its folder.
        """
        self.removed = removed or {}
        self.checkouts, self.main, self.journals = tuple(checkouts), main, tuple(journals)
        self._longest_first, self._real = sorted((*checkouts, *self.removed), key=len, reverse=True), real
        self.locate = lru_cache(maxsize=50_000)(self._locate)

    @classmethod
    def of_transcripts(cls, agents: Iterable[Dispatch]) -> "Locator":
        """With no repository to ask, the folders in which the agents worked stand for its checkouts."""
        folders = [folder for agent in agents for folder in (agent.folder, agent.first_folder) if folder] or ["/"]
        return cls(list(dict.fromkeys(folders)), folders[0])

    def _locate(self, path: str) -> Located | None:
        """The checkout and relative path, or None if outside.

        A removed agent worktree is still named as the checkout.
        """
        if not path.startswith("/") or "\0" in path:
            return None
        for spelling in (follow(path) for follow in (str, self._real)):
            for checkout in self._longest_first:
                if f"{spelling}/".startswith(f"{checkout.rstrip('/')}/"):
                    rest = spelling.removeprefix(checkout)
                    gone = found[0] if (found := WORKTREE.match(rest)) else ""
                    return Located(checkout + gone, rest.removeprefix(gone).lstrip("/"))
        return None

    def work_file(self, path: str) -> Located | None:
        """Like `locate`, but also None for a journal, git's folder or an agent's own settings."""
        found = self.locate(path)
        return found if found and not is_under(found.path, (*_NOT_WORK, *self.journals)) else None

    def code_file(self, path: str) -> Located | None:
        found = self.work_file(path)
        return found if found and (is_code(found.path) or found.path.endswith("*")) else None

    def checkout_of(self, agents: Iterable[Dispatch]) -> str | None:
        """The checkout in which the agents edited the most files; failing that, their last working folder's."""
        agents = list(agents)
        files = (self.work_file(edit.path) for agent in agents for edit in agent.activity.edits)
        places = Counter(found.checkout for found in files if found)
        folders = (self.locate(folder) for a in agents for folder in (a.turn.cwd, a.folder) if folder)
        return max(places, key=places.__getitem__) if places else next((f.checkout for f in folders if f), None)
