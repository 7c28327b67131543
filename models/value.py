"""The base of every model value."""

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """Frozen, so that threads can share it. Its validator is built on first use, which keeps start-up short."""

    model_config = ConfigDict(frozen=True, defer_build=True, extra="forbid")
