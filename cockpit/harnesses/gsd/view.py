"""The overview of a phase."""

from ... import api
from .phases import PhaseDetail


def _draw(item: api.Item, sheet: api.Sheet) -> None:
    detail = PhaseDetail.of(item)
    if item.progress:
        sheet.field("plans", api.progress_line(item.progress, "have a summary"))
    verdict = detail.verdict.replace("-", " ")
    sheet.field("verifier", api.claimed(verdict) if verdict else api.unchecked("GSD's verifier has given no verdict"))
    sheet.findings(item.findings)
    if detail.plans:
        sheet.heading("Plans")
    false = {each.path for each in api.errors(item.findings)}
    for name, path, done in detail.plans:
        state = api.toned("done", api.Tone.GOOD) if done else api.toned("planned", api.Tone.WAITING)
        sheet.field(name, api.refuted("see its findings") if path in false else state, target=api.Place(path=path))
    sheet.notes(item.findings)


OVERVIEW = api.View("Overview", _draw)
