"""The plug-ins that are installed, and those that failed."""

from collections.abc import Iterator

from ...core.failed_plugin import FailedPlugin
from ...core.plugins import harnesses
from ..table import name_clashes
from .check import Health, HealthCheck


def plugin_checks() -> Iterator[HealthCheck]:
    for harness in harnesses():
        if isinstance(harness.adapter, FailedPlugin):
            yield HealthCheck("plug-in", harness.adapter.problem, Health.PROBLEM, "upgrade it, or uninstall it")
        elif not harness.is_built_in:
            yield HealthCheck("plug-in", f"{harness.label}, from {harness.package}")
    for clash in name_clashes():
        yield HealthCheck("plug-in", clash, Health.PROBLEM, "rename the plug-in's command, or uninstall it")
