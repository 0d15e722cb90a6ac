"""The standard `replace` and `cached_property`, without the constructor and the lock that slow a replay."""

from typing import TYPE_CHECKING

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
