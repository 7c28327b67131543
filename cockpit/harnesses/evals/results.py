"""Finds judge files, and measures each scenario once for as long as its files stay the same."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ....models.evals.measurement import Measurement, ScenarioRun, measure
from ....models.evals.verdicts import JudgeVerdict, parse_judge_json, parse_replay
from ....models.wording import digest
from ...api import Files, Finding, counted, error, natural_order
from ...workspace.disk import Stamp
from ...workspace.files import cause_of
from ...workspace.writes import staging_path
from . import FAMILIES, RESULTS

_REJECTED, _VOTES = "_rejected", "majority_vote.yaml"
_REPLAY_FILE = re.compile(r"(?:score|judge_[0-9]+|majority_vote)\.yaml")
_JSON_FILE = re.compile(r"(?:run|judge)_([0-9]+)(?:_[0-9]+)?\.json")
# Raise it when a rule changes what the same files measure.
_CACHE_VERSION = 1
# YAML is slow to parse, and other evidence waits behind it.
MOST_FILES_AT_ONCE = 100


def scenario_folders(files: Files, results: str = RESULTS) -> tuple[str, ...]:
    found = (f"{results}/{family}/{name}" for family in FAMILIES for name in files.folders(f"{results}/{family}"))
    return tuple(folder for folder in found if not folder.rpartition("/")[2].startswith(_REJECTED))


def _is_result(name: str) -> bool:
    return bool(_REPLAY_FILE.fullmatch(name) or _JSON_FILE.fullmatch(name))


class Scenario:
    """One scenario's result files. Its folder is relative to `root`, or absolute."""

    def __init__(self, root: Path, folder: str, cache: Path) -> None:
        self._root, self.folder = root, folder
        self._problems: list[Finding] = []
        self.stamps = dict(sorted(self._walk(), key=lambda pair: natural_order(pair[0])))
        self._cached = cache / "judges" / f"{digest(f'{root}//{folder}')}.json"
        self._signature = digest(repr((_CACHE_VERSION, self.stamps, self._problems)))

    def _walk(self) -> Iterator[tuple[str, Stamp]]:
        def note(problem: OSError) -> None:
            self._problems.append(error("unreadable", cause_of(problem), str(problem.filename)))

        top = self._root / self.folder
        for folder, inner, names in os.walk(top, onerror=note):
            inner[:] = [name for name in inner if not name.startswith((_REJECTED, "."))]
            # A folder with a result's name is read too, so that it is reported.
            for name in filter(_is_result, (*names, *inner)):
                path = Path(folder, name)
                try:
                    yield str(self.folder / path.relative_to(top)), Stamp.of(path.stat())
                except OSError as problem:
                    note(problem)

    def remembered(self) -> Measurement | None:
        with suppress(OSError, ValueError):
            signature, _, saved = self._cached.read_bytes().partition(b"\n")
            if signature == self._signature.encode():
                return Measurement.model_validate_json(saved)
        return None

    def measure(self) -> Measurement:
        settled, findings = all(stamp.settled for stamp in self.stamps.values()), list(self._problems)
        measurement = measure(list(self._trials(findings)), findings)
        if settled:
            with suppress(OSError, ValueError):  # it can always be measured again
                self._cached.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                staging_path(self._cached).write_text(f"{self._signature}\n{measurement.model_dump_json()}", "utf-8")
                staging_path(self._cached).replace(self._cached)
        return measurement

    def _trials(self, findings: list[Finding]) -> Iterator[ScenarioRun]:
        files = Files(self._root)
        # For each run: the judges' own files, and the file that repeats or sums them up.
        runs: dict[tuple[str, str], tuple[list[JudgeVerdict], list[JudgeVerdict]]] = defaultdict(lambda: ([], []))
        for path in self.stamps:
            *folders, name = Path(path).relative_to(self.folder).parts
            numbered = _JSON_FILE.fullmatch(name)
            source = files.load(path, parse_judge_json if numbered else parse_replay)
            findings += source.value.findings if source.value else source.problems
            place = [*(each for each in folders if each != "runs"), f"run_{numbered[1]}"] if numbered else folders
            own, summed = runs["/".join(place[:-1]) or ".", place[-1] if place else "run"]
            is_summary = name == _VOTES or name.startswith("run_")
            (summed if is_summary else own).extend(source.value.verdicts if source.value else ())
        for (contestant, run), accounts in runs.items():
            if verdicts := max(accounts, key=len):
                yield ScenarioRun(contestant, run, tuple(verdicts))


def measured_for_the_board(root: Path, folders: Iterable[str], cache: Path) -> dict[str, Measurement | str]:
    """Each scenario's measurement, or a string that says why it was not measured."""
    found: dict[str, Measurement | str] = {}
    allowance = MOST_FILES_AT_ONCE
    for folder in folders:
        scenario = Scenario(root, folder, cache)
        measurement, size = scenario.remembered(), len(scenario.stamps)
        if measurement is None and size <= allowance:
            measurement, allowance = scenario.measure(), allowance - size
        found[folder] = measurement or f"{counted(size, 'file')} to read; `cockpit evals judges` measures them once"
    return found


def scenarios_under(root: Path, path: Path) -> Sequence[str]:
    """The scenario folders under `path`: a repository, its results, one family of them, or a folder in a family."""
    files = Files(root)
    folder = str(path.relative_to(root) if path.is_relative_to(root) else path)
    if path.name in FAMILIES:
        folders = tuple(
            each for each in scenario_folders(files, str(Path(folder).parent)) if Path(each).parent.name == path.name
        )
    else:
        folders = scenario_folders(files, f"{folder}/{RESULTS}") or scenario_folders(files, folder)
    return [str(Path(each)) for each in folders or [folder]]
