"""Checks Gradle's commands and build files against the registry. Gradle itself is never run."""

import posixpath
import re
from collections.abc import Iterator

from ..findings import Finding, error, info, warning
from ..transcripts.shell import ShellStep
from .registry import Module, Registry, within
from .shell_rules import every_step

_PROGRAMS = ("gradle", "gradlew", "gradlew.bat")
_WITH_VALUE = (
    *("--tests", "--args", "--console", "--configuration", "--dependency", "--warning-mode", "--max-workers"),
    *("-D", "-P", "-I", "--init-script", "-g", "--gradle-user-home", "--include-build", "--project-cache-dir"),
)
_COMMENT = re.compile(r"""("[^"\n]*+"|'[^'\n]*+')|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_INCLUDE = re.compile(r"(?<![\w'\"])include\b[ \t]*+(?:\((?P<call>[^()]*+)|(?P<bare>(?:,\s*+|[^\n;])*+))")
_LITERAL = re.compile(r"""["']([^"'$\n]++)["']""")
_DEPENDENCY = re.compile(r"""\bproject\s*+\(\s*+(?:path\s*+[:=]\s*+)?["'](:[^"'$]++)["']""")


def gradle_steps(script: str) -> list[ShellStep]:
    return [step for step in every_step(script) if step.program in _PROGRAMS]


def command_faults(registry: Registry, script: str) -> list[str]:
    """The faults in a script's Gradle commands. A task of the root, such as `check`, names no project."""
    return list(dict.fromkeys(fault for step in gradle_steps(script) for fault in _step_faults(registry, step)))


def _step_faults(registry: Registry, step: ShellStep) -> Iterator[str]:
    words, tasks, base = iter(step.words[1:]), [], ""
    for word in words:
        option, equals, value = word.partition("=")
        if option in ("-p", "--project-dir"):
            folder = posixpath.normpath(value if equals else next(words, "."))
            known = [m for m in registry.modules if folder == "." or within(m.path, folder, "/")]
            base = next((module.gradle_path for module in known if module.path == folder), "")
            if not known and not folder.startswith(("/", "..", "$")):
                yield f"{folder} is not the folder of a registered project"
        elif option == "--exclude-task" and equals:
            tasks.append(value)
        elif word in _WITH_VALUE:
            next(words, None)
        elif not word.startswith("-"):
            tasks.append(word)
    projects = [module.gradle_path for module in registry.modules if module.gradle_path]
    for task in tasks:
        project = task.rpartition(":")[0]
        if "$" in task or "`" in task:
            yield f"{task} hides which project it names"
        elif project and (project := project if task[0] == ":" else f"{base}:{project}") not in projects:
            if not projects:
                yield f"{project} is not a registered project; no module has a gradle_path"
                continue
            leaf = re.split(r"[:-]", project)[-1]
            near = [each for each in projects if each.endswith(f":{leaf}") or within(each, project, ":")]
            yield f"{project} is not a registered project" + (f"; there is {', '.join(near[:3])}" if near else "")


def _without_comments(text: str) -> str:
    return _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)


def settings_findings(registry: Registry, path: str, text: str, registry_path: str) -> Iterator[Finding]:
    code, computed, line, seen = _without_comments(text), False, 1, 0
    included: dict[str, int] = {}
    for match in _INCLUDE.finditer(code):
        line, seen = line + code.count("\n", seen, match.start()), match.start()
        arguments = match["call"] or match["bare"] or ""
        included |= {":" + name.removeprefix(":"): line for name in _LITERAL.findall(arguments)}
        computed |= bool(_LITERAL.sub("", arguments).strip(", \t\n}"))
    registered = {module.gradle_path: module for module in registry.modules if module.gradle_path}
    for project, line in included.items():
        if not any(within(each, project, ":") for each in registered):
            yield error("settings-mismatch", f"{project} is included, and is not in the registry", path, line)
    if posixpath.basename(registry_path) in code:
        yield info("settings-from-registry", f"{path} reads the registry, so its projects were not compared", path)
    elif computed:
        yield warning("cannot-verify", f"{path} computes its projects, so a missing one would not be seen", path)
    else:
        for project, module in registered.items():
            if project not in included:
                yield error("settings-mismatch", f"{project} is not included by {path}", registry_path, module.line)


def dependency_findings(registry: Registry, module: Module, path: str, text: str) -> Iterator[Finding]:
    allowed = {each.gradle_path for each in registry.modules if each.id in (module.id, *module.depends_on)}
    for number, line in enumerate(_without_comments(text).split("\n"), 1):
        for project in () if line.lstrip().startswith("test") else _DEPENDENCY.findall(line):
            if project not in allowed:
                message = f"{module.id} builds on {project}, which its depends_on does not allow"
                yield error("undeclared-dependency", message, path, number)
