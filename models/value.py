"""The base of every model value."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, GetPydanticSchema

T = TypeVar("T")
# A field that is passed along as it is. Building a validator for all that it holds would slow the first frame.
Unvalidated = Annotated[T, GetPydanticSchema(lambda _type, _handler: {"type": "any"})]


class Value(BaseModel):
    """The base of model values: a frozen pydantic model, safe to share between threads.

    Its validator is built on first use, which keeps start-up short.
    """

    model_config = ConfigDict(frozen=True, defer_build=True, extra="forbid")
