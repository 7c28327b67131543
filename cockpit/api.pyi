"""The public names. docs/reference/plugins.md shows them in use."""
# ruff: noqa: I001

# The harness and its adapter
from .core.harness import Harness as Harness
from .core.adapter import Adapter as Adapter, EvidenceContext as EvidenceContext, ItemContext as ItemContext
from .checklists import ChecklistAdapter as ChecklistAdapter

# Reading files
from .workspace.files import Files as Files
from .workspace.workspace import Workspace as Workspace
from ..models.document import (
    Document as Document,
    Source as Source,
    appending as appending,
    fence_findings as fence_findings,
    unreadable_item as unreadable_item,
)
from ..models.markdown import (
    Heading as Heading,
    Line as Line,
    Markdown as Markdown,
    Section as Section,
    field as field,
    fields as fields,
    is_bullet as is_bullet,
    plain as plain,
    table as table,
    without_bullet as without_bullet,
)
from ..models.frontmatter import read_frontmatter as read_frontmatter
from ..models.tasklist import Box as Box, TaskList as TaskList, read_task_list as read_task_list, ticked as ticked
from ..models.yaml_data import BadData as BadData, LocatedData as LocatedData, read_yaml as read_yaml
from ..models.json_data import read_json as read_json

# Items and findings
from ..models.board import (
    UNREADABLE as UNREADABLE,
    CurrentStep as CurrentStep,
    Detail as Detail,
    Item as Item,
    Journal as Journal,
    Key as Key,
    Need as Need,
    Progress as Progress,
    Tone as Tone,
    Urgency as Urgency,
)
from ..models.findings import (
    Finding as Finding,
    Place as Place,
    Severity as Severity,
    error as error,
    errors as errors,
    info as info,
    warning as warning,
)
from ..models.errors import BadInput as BadInput, Refused as Refused, Unreadable as Unreadable
from ..models.value import Value as Value

# Claims, and the agents that made them
from ..models.claims.work import EVER as EVER, Words as Words, Work as Work
from ..models.claims.task_claims import file_claim as file_claim
from .core.journal_history import JournalHistory as JournalHistory, journal_histories as journal_histories
from ..models.claims.claim import Claim as Claim, ClaimKind as ClaimKind
from ..models.burn import (
    AgentLedger as AgentLedger,
    Burn as Burn,
    Dispatch as Dispatch,
    burn_of as burn_of,
    lineages as lineages,
)

# Git and diffs
from .workspace.git import Git as Git, GitError as GitError
from .workspace.commits import (
    commits_between as commits_between,
    log_of as log_of,
    range_change_set as range_change_set,
    resolve_commits as resolve_commits,
)
from ..models.changes import Change as Change, ChangeKind as ChangeKind, Commit as Commit
from ..models.diff.change_set import ChangeSet as ChangeSet, CommitRange as CommitRange, MarkedFile as MarkedFile

# Actions
from .core.action import Action as Action, Request as Request, Shortcut as Shortcut, item_named as item_named
from ..models.edits import Edit as Edit, Plan as Plan
from ..models.forms import YES as YES, Fact as Fact, FieldKind as FieldKind, FormField as FormField
from ..models.log import ActionOutcome as ActionOutcome, LogEntry as LogEntry
from ..models.overwritten import Lost as Lost

# Commands of its own
from .opening import open_backend as open_backend
from .output import json_option as json_option, print_json as print_json, print_table as print_table, say as say

# Views
from ..widgets.sheet import Page as Page, Sheet as Sheet, View as View
from ..widgets.ink import (
    Ink as Ink,
    claimed as claimed,
    ink as ink,
    joined as joined,
    refuted as refuted,
    toned as toned,
    unchecked as unchecked,
    verified as verified,
)
from ..widgets.gauges import progress_line as progress_line
from ..widgets.review_sheets import draw_burn as draw_burn

# Wording
from ..models.wording import (
    age as age,
    counted as counted,
    listed as listed,
    natural_order as natural_order,
    one_line as one_line,
    stamp as stamp,
)

# A scene for the demo
from .demo.stage import DemoAgent as DemoAgent, Scene as Scene, Stage as Stage
from .demo.session import DemoSession as DemoSession, DemoTranscript as DemoTranscript
