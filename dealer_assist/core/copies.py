"""`dataclasses.replace` without the constructor, which was a third of the time of a replay."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # So that the names and types of the changes are checked.
    from dataclasses import replace as replace
else:

    def replace(original, /, **changes):
        values, fields = original.__dict__ | changes, original.__dataclass_fields__
        if len(values) != len(fields):  # A copy must not inherit cached properties.
            values = {name: values[name] for name in fields}
        copy = object.__new__(type(original))
        object.__setattr__(copy, "__dict__", values)
        return copy
