"""Earlier names of the classes in `change_set`. Adapters that import them keep working."""

from .change_set import ChangeSet, CommitRange, MarkedFile

__all__ = ["MarkedFile", "Stretch", "Subject"]

Subject, Stretch = ChangeSet, CommitRange
