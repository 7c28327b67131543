"""Reads the notes, makes a row of each, and offers one action."""

from collections.abc import Iterator, Sequence

from harness_cockpit.cockpit import api

SIGNED = "Signed off by"


class Note(api.Detail):
    text: str = ""
    progress: api.Progress | None = None

    @property
    def signed(self) -> bool:
        return SIGNED in self.text

    def public(self) -> dict[str, object]:
        return {"signed": self.signed}


def parse(document: api.Document) -> Note:
    return Note(text=document.text, progress=api.read_task_list(document).progress)


class SignOff(api.Action):
    name = "sign-off"
    title = "Sign off"
    help = "Append your sign-off to a note."
    argument = "JOB"
    acts_on = ("notes", "job")
    shortcuts = (api.Shortcut("sign-off", "O", "sign off", "Sign off the note"),)
    fields = (api.FormField(name="reason", label="Reason"),)

    def refusal(self, item: api.Item) -> api.Refused | None:
        return api.Refused("signed", f"{item.key.id} is signed off") if Note.of(item).signed else None

    def plan(self, request: api.Request) -> api.Plan:
        line = f"{SIGNED} {request.who}: {api.one_line(request.value('reason'))}\n"
        edit = api.appending(request.workspace.require(request.item.path), line)
        return api.Plan(summary=f"{request.item.key.id}: signed off", edits=(edit,))


def item_of(source: api.Source[Note], root: str) -> api.Item:
    if source.problem:
        return api.unreadable_item(root, "notes", "job", source.problem)
    note, job = source.value or Note(), source.path.removeprefix(".notes/").removesuffix(".md")
    return api.Item(
        key=api.Key(root, "notes", "job", job),
        title=job,
        path=source.path,
        state="signed" if note.signed else "open",
        tone=api.Tone.GOOD if note.signed else api.Tone.WAITING,
        need=None if note.signed else api.Need(urgency=api.Urgency.EVALUATION, reason="waiting for your sign-off"),
        finished=note.signed,
        detail=note,
        progress=note.progress,
        journals=source.journal("Note"),
        updated=source.modified,
        # The cockpit finds the session that wrote the note, and judges these words against what it ran.
        work=api.Work(words=(api.Words(source.path, note.text),)),
    )


class Notes(api.Adapter[list[api.Source[Note]], None]):
    def read(self, files: api.Files, previous: object) -> list[api.Source[Note]]:
        return [files.load(f".notes/{name}", parse) for name in files.names(".notes") if name.endswith(".md")]

    def items(self, journals: list[api.Source[Note]], evidence: None, context: api.ItemContext) -> Iterator[api.Item]:
        return (item_of(source, context.root) for source in journals)

    def actions(self) -> Sequence[api.Action]:
        return (SignOff(),)


ADAPTER = Notes()
