"""The standard `replace` and caches, without the constructor, the lock and the hashing that slow a replay."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")

if TYPE_CHECKING:  # So that the names and types of the changes are checked.
    from dataclasses import replace as replace
    from functools import cached_property as cached_property
else:

    def replace(original, /, **changes):
        values, fields = original.__dict__ | changes, len(original.__dataclass_fields__)
        while len(values) > fields:  # Cached properties come after the fields, and must not be inherited.
            values.popitem()
        copy = object.__new__(type(original))
        object.__setattr__(copy, "__dict__", values)
        return copy

    class cached_property:
        def __init__(self, compute):
            self._compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, instance, owner):
            if instance is None:
                return self
            value = instance.__dict__[self._compute.__name__] = self._compute(instance)
            return value


def keeping_the_last(compute: Callable[[*_Arguments], _Result]) -> Callable[[*_Arguments], _Result]:
    """As `lru_cache(1)`, but it compares the arguments, which nobody may change afterwards."""
    last: tuple[object, _Result] | None = None

    def call(*arguments: *_Arguments) -> _Result:
        nonlocal last
        kept = last  # Another thread may replace it.
        if kept is None or kept[0] != arguments:
            kept = last = arguments, compute(*arguments)
        return kept[1]

    return call
