"""The base of every value that is stored or sent."""

from collections.abc import Mapping
from functools import partial
from operator import eq
from typing import Any, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field

_Value = TypeVar("_Value")


class Model(BaseModel):
    # Inputs stay out of error texts because an input can be a face-down card or a PIN.
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True)

    def __eq__(self, other: object) -> bool:
        """As pydantic's, but quicker where they are equal, which `verify` asks of every result."""
        return (type(self) is type(other) and self.__dict__ == other.__dict__) or super().__eq__(other)


class CachingModel(Model):
    """For a model with cached properties, which a changed copy must not inherit."""

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        for name in copy.__dict__.keys() - type(self).model_fields.keys():
            del copy.__dict__[name]
        return copy


def added(default: _Value) -> _Value:
    """A field that came after its type was released. It is left out while it holds its default."""
    is_default = partial(eq, default)
    if isinstance(default, dict):  # Or pydantic would make a deep copy each time.
        shown: dict[str, Any] = {"default": default}
        return cast(
            _Value, Field(default_factory=default.copy, json_schema_extra=shown, exclude_if=is_default)
        )
    return Field(default=default, exclude_if=is_default)
