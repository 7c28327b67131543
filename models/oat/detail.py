"""What the board knows of a project: its files, with git's evidence."""

from ..board import Detail
from .evidence import Evidence, Proof
from .ladder import (
    Rung,
    finalization_blockers,
    is_reviewed,
    review_of,
)
from .markers import Sha
from .progress import Phase
from .project import Project
from .reviews import ReviewRow


class ProjectDetail(Detail):
    project: Project
    evidence: Evidence
    # The reviews that were received and are not superseded.
    awaiting: tuple[ReviewRow, ...]
    # Empty unless it is a brief or a goal.
    ladder: tuple[Rung, ...] = ()
    # The phases with a passed review that their own implementer wrote.
    self_approved: frozenset[str] = frozenset()
    idle_days: int | None = None

    def proof(self, digits: str) -> Proof:
        proof = self.evidence.proof(digits, finished=self.project.finished or self.project.state.merged)
        if proof is Proof.MISSING and digits in self.evidence.rewritten.get(self.project.home.folder, ()):
            return Proof.REWRITTEN
        if proof is Proof.MISSING and self.project.milestones:
            still_counts = any(digits in phase.named_commits for phase in self.project.undelivered_phases)
            return proof if still_counts else Proof.CANNOT_CHECK
        return proof

    def obstacles(self, phase: Phase) -> list[str]:
        """What accepting a phase would have to override."""
        anchors, found = dict(phase.anchors), []
        for label in ("Base", "Head"):
            if label not in anchors:
                found.append(f"no {label} is recorded")
            elif (proof := self.proof(anchors[label].digits)) is not Proof.CONFIRMED:
                found.append(
                    f"its {label} is no commit" if proof is Proof.MISSING else f"its {label} cannot be checked"
                )
        lines = {sha.line for sha in anchors.values()}
        found += (
            each.message for each in self.evidence.history.get(self.project.home.folder, ()) if each.line in lines
        )
        review = review_of(phase, self.project)
        if not is_reviewed(phase, self.project):
            found.append(f"its review is {review.status}" if review else "it has no review")
        if phase.id in self.self_approved:
            found.append("its implementer wrote the passed review itself")
        return found

    def _public_anchor(self, sha: Sha | None) -> dict[str, object] | None:
        if sha is None:
            return None
        return {"sha": self.evidence.commits.get(sha.digits) or sha.digits, "check": self.proof(sha.digits).value}

    def _public_phase(self, phase: Phase) -> dict[str, object]:
        entry = phase.entry
        return {
            "id": phase.id,
            "name": phase.heading.name,
            "status": self.project.standing_of(phase).value,
            "worktree": copy.worktree if (copy := self.project.copies.get(phase.id)) else None,
            "base": self._public_anchor(phase.base),
            "head": self._public_anchor(phase.head),
            "executor": entry and entry.executor,
            "extracted_to": entry and entry.extracted_to,
            "corrects": entry and entry.corrects,
            "milestone": phase.milestone,
            "tasks": [{"id": task.heading.id, "status": task.status} for task in phase.tasks],
        }

    def public(self) -> dict[str, object]:
        project = self.project
        return {
            "slug": project.home.slug,
            "scope": project.home.scope,
            "mode": project.mode.value if project.checked_out else None,
            "idle_days": self.idle_days,
            "current": project.current,
            "pointer": project.pointer,
            "strict_done": project.strict_done,
            "promoted_from": project.promoted_from,
            "pending_phases": list(project.pending_phases),
            "phases": [self._public_phase(phase) for phase in project.phases],
            "parallel_groups": project.groups,
            "milestones": [milestone.model_dump(exclude={"line"}) for milestone in project.milestones],
            "ladder": [{"step": rung.name, "state": rung.state} for rung in self.ladder],
            "blocks_finalization": finalization_blockers(project, self.ladder) if self.ladder else None,
            "blockers": [{"task_id": b.task, "reason": b.reason, "since": b.since} for b in project.blockers],
            "reviews": [
                review.model_dump(exclude={"place"}) | {"awaiting": review in self.awaiting}
                for review in project.reviews
            ],
        }
